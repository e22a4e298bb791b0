// A processor foresees only a sweep that goes forward through memory. One that goes up a tile, or
// down it, asks with each row for cells that it will need later.
#pragma once

#include "automaton/plane_copy.hpp"
#include "automaton/selection.hpp"

namespace pixelcore::automaton {

// Row n of a tile asks for the cell `first + n * step`.
struct Lookahead {
  std::ptrdiff_t first, step;

  std::ptrdiff_t operator[](int n) const { return first + n * step; }
};

// For a tile of a sweep whose next band is `way` from this one. In a band that is mostly awake,
// the tiles share out the next band in the order of memory, which comes twice as fast as tiles do.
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
