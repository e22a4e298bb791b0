// The neighbours of a cell, the order of cells, and the swap by which matter moves.
#pragma once

#include "grid/cells.hpp"

namespace pixelcore {

// In reading order. Searches visit the sides in this order, so results depend on it.
constexpr Spot kSides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};

// Reading order goes along each row, and from the top row down.
inline bool reads_before(Spot a, Spot b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

// Only for cells inside the window.
inline void swap_cells(const Cells& cells, Spot a, Spot b) {
  const Cell held = cells.get(a.x, a.y);
  cells.put(a.x, a.y, cells.get(b.x, b.y));
  cells.put(b.x, b.y, held);
}

}  // namespace pixelcore
