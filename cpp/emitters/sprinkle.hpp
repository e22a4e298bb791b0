// Puts an emitter's new matter into the free cells of its region.
#pragma once

#include "grid/cells.hpp"

namespace pixelcore::emitters {

// Stands in `room` for a tile that has to be counted afresh.
constexpr std::int16_t kUncounted = -1;

// Turns up to `count` air cells of the mask, picked at random, into the material. Gives how many.
// `room` holds the mask's air cells in each tile under it, from before this call. So the work
// follows the tiles that have changed and the cells that are made, and not the mask's area.
int sprinkle(const Cells& cells, std::int64_t tick, Spot at, View2D<const bool> mask,
             View2D<std::int16_t> room, std::uint8_t id, int count);

}  // namespace pixelcore::emitters
