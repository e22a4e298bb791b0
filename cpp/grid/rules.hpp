// Materials, as the integer tables that materials/rules.py compiles them to.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pixelcore {

enum State : std::int32_t { kSolid, kPowder, kLiquid, kGas };

enum Trait : std::uint8_t {
  kSource = 1,  // returns to `rest_heat`, not to the room's temperature
  kFuel = 2,
  kDecays = 4,
  kFeedsFire = 8,
  kQuenches = 16,
  kFlame = 32,
  kBurnsWithoutAir = 64,
  kRestless = 128,  // can change at zero heat
};

constexpr int kMaxMaterials = 256;
constexpr int kTextureSide = 128;
// Heat counts eighths of a degree above 20 °C. The whole span fits an int16, so differences do too.
constexpr int kMinHeat = -2345;
constexpr int kMaxHeat = 30240;

// Chances and yields are out of 256. Rates are 4096ths of an age step for each heat pass.
struct Rule {
  std::int32_t state;
  std::int32_t rank;     // place in the order of density, while the cell is free to move
  std::int32_t density;  // kg/m³
  std::int32_t texture;  // a sheet of Rules::textures, or 0 for a random shade
  std::int32_t traits;
  std::int32_t hardness;  // 1000 never breaks
  std::int32_t anchor;
  std::int32_t flow;  // the chance to give way, or to move, in a tick
  // In 128ths, the share of rows steeper (above 0) or flatter than 45°. For a gas that lasts long
  // enough to pile up, the way it goes in y.
  std::int32_t slope;

  std::int32_t start_heat, rest_heat;
  std::int32_t heat_bias;       // added to the stored heat to give the temperature
  std::int32_t conductivity;    // 1024ths of a difference that cross an edge in a pass
  std::int32_t responsiveness;  // 256 over the heat capacity
  std::int32_t cooling;         // 2048ths of the way to `rest_heat` in a pass
  std::int32_t hot_at, hot_into, cold_at, cold_into;

  std::int32_t ignites_at, flammability, burn_heat, burn_rate, flame, burns_into, burn_yield;
  std::int32_t fumes;  // what a burnt cell becomes when the yield fails
  std::int32_t blast;  // radius, in 16ths of a cell, over the root of the cells that go off
  std::int32_t critical_mass;
  std::int32_t decay_rate, decays_into, decay_yield;
  // Two cells can react only if the agent groups of one meet the partner groups of the other.
  std::int32_t agent_groups, partner_groups;
};

// Whether a product takes the temperature of what it was, for want of one of its own.
inline bool keeps_heat(const Rule& rule) { return rule.start_heat == 0 && rule.heat_bias == 0; }

struct Rules {
  // Always full, so that any byte is a safe index.
  std::array<Rule, kMaxMaterials> of{};
  int count = 0;
  std::int8_t air_rank = 0;
  std::int8_t top_gas_rank = 0;  // every rank up to this one is a gas
  std::uint8_t blast_flame = 0;
  std::vector<std::uint32_t> chances;  // [a][b], out of 2^24
  std::vector<std::uint8_t> products;  // [a][b][side]
  std::vector<std::uint8_t> textures;  // [texture][y][x]

  const Rule& operator[](int material) const { return of[material]; }
};

}  // namespace pixelcore
