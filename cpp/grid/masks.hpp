#pragma once

#include "grid/edits.hpp"

namespace pixelcore::grid {

// Calls `visit(x, y)` for each cell of the window that a mask covers, in reading order.
template <class Visit>
void for_each_masked(Spot at, Mask mask, Visit visit) {
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y)) visit(at.x + x, at.y + y);
    }
  }
}

}  // namespace pixelcore::grid
