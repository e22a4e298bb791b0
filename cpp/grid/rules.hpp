// Materials, as the integer tables that core/materials/rules.py compiles them to.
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

// Declares integer fields and keeps their names, by which the bindings fill them from Python's
// table.
#define PIXELCORE_COLUMNS(...) \
  std::int32_t __VA_ARGS__;    \
  static constexpr const char* kColumnNames = #__VA_ARGS__

// Chances and yields are out of 256. Rates are 4096ths of an age step for each heat pass.
struct Rule {
  // clang-format off
  PIXELCORE_COLUMNS(
      state,
      rank,      // place in the order of density, while the cell is free to move
      density,   // kg/m³
      texture,   // a sheet of Rules::textures, or 0 for a random shade
      traits,
      hardness,  // 1000 never breaks
      anchor,
      flow,      // the chance to give way, or to move, in a tick
      // In 128ths, the share of rows steeper (above 0) or flatter than 45°. For a gas that lasts
      // long enough to pile up, the way it goes in y.
      slope,

      start_heat, rest_heat,
      heat_bias,       // added to the stored heat to give the temperature
      conductivity,    // 1024ths of a difference that cross an edge in a pass
      responsiveness,  // 256 over the heat capacity
      cooling,         // 2048ths of the way to `rest_heat` in a pass
      charged_heat,    // what it is held at while charged, or more than kMaxHeat
      hot_at, hot_into, cold_at, cold_into,

      ignites_at, flammability, burn_heat, burn_rate, flame, burns_into, burn_yield,
      fumes,  // what a burnt cell becomes when the yield fails
      blast,  // radius, in 16ths of a cell, over the root of the cells that go off
      critical_mass,
      decay_rate, decays_into, decay_yield,
      // Two cells can react only if the agent groups of one meet the partner groups of the other.
      agent_groups, partner_groups);
  // clang-format on
};

#undef PIXELCORE_COLUMNS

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
