// What the field keeps between ticks, and what it is told of bodies.
#pragma once

#include <array>
#include <cstdint>

#include "grid/cells.hpp"
#include "grid/spots.hpp"

namespace pixelcore::fluids {

constexpr int kBlock = 4;                  // cells along a block's side
constexpr int kBlocks = kTile / kBlock;    // blocks along a tile's side
constexpr int kPace = 4096;                // the velocity of one cell a tick
constexpr int kTopSpeed = 15 * kPace / 2;  // along each axis
constexpr int kFull = 126;                 // the level of a cell that is all liquid
constexpr int kLeastFlow = 115;            // a thicker liquid only creeps, by the simple rules

// The field in one tile. Each block has the velocity through its left and top faces, and the
// pressure at its centre, which is zero exactly where the block is not liquid.
struct FieldTile {
  std::int16_t column, row;
  // tiles.hpp explains these three.
  std::int16_t timer;  // above zero while it is awake
  std::int16_t vigour;
  std::int32_t volume;  // below zero in its first tick
  std::array<std::int16_t, kBlocks * kBlocks> u, v;
  std::array<float, kBlocks * kBlocks> pressure;
};

// Cells are whole, but the surface lies between them. This is a cell's true level, less the level
// that it shows, so that slow motion adds up from tick to tick.
struct Fraction {
  std::int16_t x, y, excess;
};

struct Velocity {
  std::int32_t x, y;
};

// A body, as a moving wall. It shows in the cells whose owner is from `first_pixel` to `end_pixel`.
struct Mover {
  std::int32_t left, top, right, bottom;
  std::int32_t first_pixel, end_pixel;
  std::int32_t x, y;          // the cell of its centre of mass
  std::int32_t vx, vy, spin;  // of that centre; the spin is in `kSpinUnits` of a velocity a cell
};
constexpr int kSpinUnits = 16;

// Sums over samples of the flow round a body. Places count from its centre of mass.
struct Current {
  std::int64_t samples, x, y, vx, vy, moment, spread;
};

inline bool is_runny(const Rule& rule) { return rule.state == kLiquid && rule.flow >= kLeastFlow; }

}  // namespace pixelcore::fluids
