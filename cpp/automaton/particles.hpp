// Matter outside the grid, on its way back in.
#pragma once

#include <span>
#include <vector>

#include "automaton/full_pools.hpp"
#include "grid/grain.hpp"

namespace pixelcore::automaton {

constexpr int kFastestFlight = 24 * kSubcells;  // along each axis, in subcells a tick

struct Flight {
  std::vector<Grain> flying;
  std::vector<Grain> stranded;  // stopped in a cell that was not free
};

// One tick of ballistic flight. Particles pass through gas alone, and land as cells.
Flight fly(const Cells& cells, std::int64_t tick, std::span<const Grain> grains);

// Puts each grain in air that it can reach without crossing a wall: close by, or else at the
// surface above. Gives those that still wait. `full` must have followed the latest changes.
std::vector<Grain> settle(const Cells& cells, std::int64_t tick, std::span<const Grain> grains,
                          FullPools& full);

}  // namespace pixelcore::automaton
