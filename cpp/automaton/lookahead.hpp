// A processor prefetches by itself only for a sweep that goes forward through memory. One that goes
// up or down a tile therefore prefetches, with each row, cells that it will need later.
#pragma once

#include "automaton/plane_copy.hpp"
#include "automaton/selection.hpp"

namespace pixelcore::automaton {

// Row n of a tile prefetches the cell `first + n * step`.
struct Lookahead {
  std::ptrdiff_t first, step;

  std::ptrdiff_t operator[](int n) const { return first + n * step; }
};

// What a tile should prefetch, in a sweep whose next band is `band + way`. If that band is mostly
// awake, each tile takes a share of it in memory order, which loads twice as fast as tile by tile.
// Otherwise it takes the tile two to its right.
inline Lookahead lookahead(const Cells& cells, const Selection& selection, int column, int band,
                           int way) {
  const int next = band + way, columns = cells.tiles.width;
  if (next < 0 || (next + 1) * kTile > cells.height || 2 * selection.size(next) <= columns) {
    return {cells.index(std::min(column + 2, columns) * kTile, band * kTile), cells.stride};
  }
  const std::ptrdiff_t step = cells.stride / columns;
  return {cells.index(-kBorderColumns, next * kTile) + cells.stride * kTile * column / columns,
          step};
}

}  // namespace pixelcore::automaton
