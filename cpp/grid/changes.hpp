// Reads the change log of core/grid/logs.py, which has a count of changes for each tile.
#pragma once

#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::grid {

// Brings the counts up to date. Gives the tiles whose counts differ from `seen`, in reading order,
// and makes them equal.
std::vector<Spot> find_changes(const Cells& cells, View2D<std::uint32_t> counts,
                               View2D<std::uint32_t> seen);

}  // namespace pixelcore::grid
