#pragma once

#include <vector>

#include "grid/grain.hpp"

namespace pixelcore::automaton {

// One tick of falling, pressure and flow. Gives the splashes and jets that leave the grid.
std::vector<Grain> move(const Cells& cells, std::int64_t tick);

}  // namespace pixelcore::automaton
