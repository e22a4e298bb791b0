#pragma once

#include <vector>

#include "grid/grain.hpp"

namespace pixelcore::automaton {

// What pressure has learnt of each tile that has not changed since: whether it lies deep in a pool.
// It starts as zeros, and only saves time.
using Depths = View2D<std::uint8_t>;

// One tick of falling, pressure and flow. Gives the splashes and jets that leave the grid.
std::vector<Grain> move(const Cells& cells, std::int64_t tick, Depths depths);

}  // namespace pixelcore::automaton
