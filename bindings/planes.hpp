// Checks the arrays that have a value for each cell or each tile of the window.
#pragma once

#include "cells.hpp"

namespace pixelcore::bindings {

template <class T>
View2D<T> without_border(const Cells& cells, View2D<T> plane) {
  require(plane.width == cells.stride && plane.height == cells.height + 2 * kBorderRows,
          "expected a plane with its border");
  return {&plane.at(kBorderColumns, kBorderRows), cells.width, cells.height, plane.stride};
}

template <class T>
View2D<T> checked_tiles(const Cells& cells, View2D<T> tiles) {
  require(tiles.width == cells.tiles.width && tiles.height == cells.tiles.height,
          "expected a value for each tile");
  return tiles;
}

}  // namespace pixelcore::bindings
