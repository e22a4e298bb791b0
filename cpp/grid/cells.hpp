// The window's planes, and the few ways in which a kernel changes one cell.
//
// Whoever changes a cell marks its tile. Every rule reads only cells in its own and the eight
// neighbouring tiles, so a pass that visits the marked tiles and their neighbours misses nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "grid/dice.hpp"
#include "grid/rules.hpp"
#include "grid/view.hpp"

namespace pixelcore {

constexpr int kTile = 32;
// The planes have a border of wall, so that neighbours can be read without a bounds check.
constexpr int kBorderColumns = 32;
constexpr int kBorderRows = 8;

constexpr std::uint8_t kAir = 0;

// Ranks above those of anything that moves. A solid with its material's own rank is loose.
constexpr std::int8_t kTerrain = 126;
constexpr std::int8_t kBody = 127;

// The motion byte. A powder rests when its support reaches terrain; a liquid, on any firm support.
// Speed is in eighths of a cell a tick: downward while falling, sideways for a resting liquid, and
// for a gas the urge to wander that is left.
constexpr std::uint8_t kFluid = 0x80;
constexpr std::uint8_t kResting = 0x40;
constexpr std::uint8_t kSpeed = 0x3F;
constexpr int kSpeedUnits = 8;  // the speed of one cell a tick

// The look byte: a shade, and above it an age from 0 to 15 that burning and decay advance.
constexpr std::uint8_t kShade = 0x0F;
constexpr int kAgeShift = 4;

// A change sets all marks of kChanged, and each reader clears only its own.
enum Mark : std::uint16_t {
  kWakeFall = 1 << 0,
  kWakeFlow = 1 << 1,
  kWakePressure = 1 << 2,
  kWakeHeat = 1 << 3,
  kWakeReactions = 1 << 4,
  kForReadback = 1 << 6,
  kForColliders = 1 << 7,
  kForBuoyancy = 1 << 8,
  kUndrawn = 1 << 9,
  kUnsaved = 1 << 10,
  kForChangeLog = 1 << 11,
  kForMachines = 1 << 12,
  kForBlit = 1 << 13,
  kAwake = (1 << 5) - 1,
  kChanged = (1 << 14) - 1,
  kMoved = kChanged & ~kForReadback,  // for a change that leaves the cells of bodies alone
  kHeatChanged = kWakeHeat | kForReadback | kUndrawn | kUnsaved,
  // What a tile may hold. These may be set needlessly, but are never missing.
  kWarm = 1 << 14,    // heat, or a restless material
  kAgents = 1 << 15,  // a reaction's agent
  kContents = kWarm | kAgents,
};

// The marks of `kContents` that a cell of this material gives its tile, whatever its heat.
inline int contents_of(const Rule& rule) {
  return (rule.traits & kRestless ? kWarm : 0) | (rule.agent_groups ? kAgents : 0);
}

// Only for a column or a row inside the window.
constexpr int tile_of(int cell) { return static_cast<int>(static_cast<unsigned>(cell) / kTile); }

struct Cell {
  std::uint8_t material, look;
  std::int8_t rank;
  std::uint8_t motion;
  std::int16_t heat;
};

struct Spot {
  std::int32_t x, y;
};

enum class Vectors { kPortable, kBaseline, kAvx2 };

struct Cells {
  int width = 0, height = 0;
  std::ptrdiff_t stride = 0;
  // Each points at cell (0, 0), and is indexed by `index`.
  std::uint8_t* material = nullptr;
  std::uint8_t* look = nullptr;
  std::int8_t* rank = nullptr;
  std::uint8_t* motion = nullptr;
  std::int16_t* heat = nullptr;
  std::uint8_t* charge = nullptr;  // nonzero where charged, and null until a battery has been seen
  View2D<std::uint16_t> tiles;

  Rules rules;
  std::uint64_t seed = 0;
  std::int64_t left = 0, top = 0;  // the window's place in the world, in multiples of a tile
  int threads = 1;
  Vectors vectors = Vectors::kBaseline;

  std::ptrdiff_t index(int x, int y) const { return y * stride + x; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  Dice dice(std::int64_t tick, Purpose purpose) const { return {seed, tick, purpose, left, top}; }

  bool is_air(std::ptrdiff_t i) const { return rank[i] == rules.air_rank; }
  bool is_gas(std::ptrdiff_t i) const { return rank[i] <= rules.top_gas_rank; }
  bool is_liquid(std::ptrdiff_t i) const { return (motion[i] & kFluid) && !is_gas(i); }
  bool is_fixed(std::ptrdiff_t i) const { return rank[i] >= kTerrain; }

  Cell get(int x, int y) const {
    const auto i = index(x, y);
    return {material[i], look[i], rank[i], motion[i], heat[i]};
  }

  // Only for a cell inside the window.
  void put(int x, int y, Cell cell) const {
    const auto i = index(x, y);
    const int changed = rank[i] == kBody ? kChanged : kMoved;
    material[i] = cell.material;
    look[i] = cell.look;
    rank[i] = cell.rank;
    motion[i] = cell.motion;
    heat[i] = cell.heat;
    mark(x, y, changed | contents_of(rules[cell.material]) | (cell.heat ? kWarm : 0));
  }

  void mark(int x, int y, int marks) const {
    tiles.at(x / kTile, y / kTile) |= static_cast<std::uint16_t>(marks);
  }

  Cell air() const { return {kAir, 0, rules.air_rank, kFluid, 0}; }

  // A cell that is free to move: a solid comes out loose.
  Cell movable(std::uint8_t id, std::uint8_t cell_look, int cell_heat) const {
    const Rule& rule = rules[id];
    const int urge = rule.state == kGas && id != kAir ? kSpeed : 0;
    return {id, id == kAir ? std::uint8_t{0} : cell_look, static_cast<std::int8_t>(rule.rank),
            static_cast<std::uint8_t>(rule.state >= kLiquid ? kFluid | urge : 0),
            static_cast<std::int16_t>(cell_heat)};
  }

  // A new cell for (x, y) that is free to move.
  Cell released(std::uint8_t id, int x, int y, const Dice& shades) const {
    const Rule& rule = rules[id];
    const auto column = (left + x) & (kTextureSide - 1), row = (top + y) & (kTextureSide - 1);
    const int shade =
        rule.texture ? rules.textures[(rule.texture * kTextureSide + row) * kTextureSide + column]
                     : shades.byte(x, y);
    return movable(id, static_cast<std::uint8_t>(shade & kShade), rule.start_heat);
  }

  // A new cell as an edit places it: a solid comes out as terrain.
  Cell fresh(std::uint8_t id, int x, int y, const Dice& shades) const {
    Cell cell = released(id, x, y, shades);
    if (rules[id].state == kSolid) cell.rank = kTerrain;
    return cell;
  }
};

}  // namespace pixelcore
