// Changes that come from outside the rules. Each mask lies inside the window, its corner at `at`.
#pragma once

#include <vector>

#include "grid/body_cells.hpp"
#include "grid/cells.hpp"

namespace pixelcore::grid {

using Mask = View2D<const bool>;

// Places fresh cells, and gives the cuts: where terrain went that still has terrain beside it.
// `ids` is one material for the whole mask (1×1), or one for each cell.
std::vector<Spot> paint(const Cells& cells, std::int64_t tick, Spot at, Mask mask,
                        View2D<const std::uint8_t> ids);

// `heat` is that of a material with no bias.
void set_heat(const Cells& cells, Spot at, Mask mask, int heat);

// Lights the fuel in the mask. Fuel that is cut off from air burns a track to the nearest surface.
void ignite(const Cells& cells, const BodyCells& bodies, Spot at, Mask mask);

// Drops the spots with no terrain beside them, since nothing can have hung on those.
void keep_cuts_beside_terrain(const Cells& cells, std::vector<Spot>& cuts);

}  // namespace pixelcore::grid
