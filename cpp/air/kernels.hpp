// Wind, and the pressure of sealed gas.
#pragma once

#include <vector>

#include "air/bits.hpp"
#include "air/state.hpp"

namespace pixelcore::air {

struct Bodies {
  std::span<const Mover> movers;
  View2D<const std::uint32_t> owner;
};

// The cells of the block at (x, y) that the wind reaches, row by row as bits.
unsigned piece_at(const Cells& cells, Traits traits, int x, int y);

// Makes a tile lively, and wakes those round it.
void wake(const Wind& wind, Spot tile);

// Zeroes all planes in a tile, but not its timer.
void put_to_sleep(const Wind& wind, Spot tile);

// Wakes the tiles among `changed` that drive the air and those of fast bodies, and runs one tick of
// the wind. Gives the tiles that are then awake, in reading order.
std::vector<Spot> blow(const Cells& cells, Traits traits, const Wind& wind,
                       std::span<const Spot> changed, const Bodies& bodies);

// Moves the gas, powder and particles in some tiles with the wind. Gives the powder that it lifts.
std::vector<Grain> carry(const Cells& cells, Traits traits, const Wind& wind, std::int64_t tick,
                         std::span<const Spot> tiles, std::span<Grain> grains);

struct Pockets {
  std::vector<Pocket> pockets;  // in the order of their first cells
  std::vector<Run> runs;
};

// Follows the pockets through the changes in some tiles. Gives nothing if none is touched. What an
// edit adds to a pocket or takes from it leaves its air as dense as it was.
std::optional<Pockets> find_pockets(const Cells& cells, Traits traits, const Masks& masks,
                                    std::span<const Spot> changed, std::span<const Pocket> pockets,
                                    std::span<const Run> runs, bool edited, bool endless);

struct Balanced {
  std::vector<Spot> film;     // the gas that the rules of liquids must take for a wall
  std::vector<Spot> watched;  // the tiles on which the result depends
  bool moved = false;
};

// Moves liquid into and out of pockets, towards the level at which their pressure bears it. With
// `moving` false it only looks.
Balanced balance(const Cells& cells, const Masks& masks, std::span<Pocket> pockets,
                 std::span<const Run> runs, bool moving);

// Sums over the edge of a body. Moments are about its centre of mass, in half cells.
struct Load {
  std::int64_t wind_x, wind_y, wind_moment;     // of drag times a velocity squared
  std::int64_t press_x, press_y, press_moment;  // of pressure
  std::int64_t spring_x, spring_y;              // how much that push falls for a cell of travel
};

std::vector<Load> measure_loads(const Cells& cells, Traits traits, const Wind& wind,
                                std::span<const Pocket> pockets, std::span<const Run> runs,
                                const Bodies& bodies);

// The part of `wind - own` that lies between zero and `wind`: still air slows nothing down.
inline int shortfall(int wind, int own) {
  return std::clamp(wind - own, std::min(wind, 0), std::max(wind, 0));
}

// The velocity of a cell of a body, in the wind's units.
inline Velocity velocity_of(const Mover& mover, Spot at) {
  const Velocity own = fluids::velocity_of(mover, at);
  return {own.x / (fluids::kPace / kPace), own.y / (fluids::kPace / kPace)};
}

// Whether `test(column, row)` holds for a tile under a box of cells, or next to its edge.
template <class Test>
bool any_tile_near(const Cells& cells, int left, int top, int right, int bottom, Test test) {
  for (int row = std::max(top - 1, 0) / kTile; row <= std::min(bottom, cells.height - 1) / kTile;
       ++row) {
    for (int column = std::max(left - 1, 0) / kTile;
         column <= std::min(right, cells.width - 1) / kTile; ++column) {
      if (test(column, row)) return true;
    }
  }
  return false;
}

// The first run that ends after a cell, in reading order.
inline auto run_from(std::span<const Run> runs, Spot at) {
  return std::ranges::partition_point(
      runs, [&](const Run& run) { return run.y < at.y || (run.y == at.y && run.right <= at.x); });
}

constexpr int kOutside = -1;

inline int pocket_at(std::span<const Run> runs, Spot at) {
  const auto run = run_from(runs, at);
  return run != runs.end() && run->y == at.y && run->left <= at.x ? run->pocket : kOutside;
}

}  // namespace pixelcore::air
