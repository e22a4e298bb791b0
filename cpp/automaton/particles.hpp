// Matter outside the grid, on its way back in.
#pragma once

#include <span>
#include <vector>

#include "grid/grain.hpp"

namespace pixelcore::automaton {

struct Flight {
  std::vector<Grain> flying;
  std::vector<Grain> stranded;  // stopped in a cell that was not free
};

// One tick of ballistic flight. Particles pass through gas alone, and land as cells.
Flight fly(const Cells& cells, std::int64_t tick, std::span<const Grain> grains);

struct Waiting {
  std::vector<Grain> grains;
  // The cells that were searched in vain. Until one in or beside them changes, no room can open.
  Spot first{0, 0}, last{-1, -1};
};

// Puts each grain in the nearest air that it can reach without crossing a wall.
Waiting settle(const Cells& cells, std::int64_t tick, std::span<const Grain> grains);

}  // namespace pixelcore::automaton
