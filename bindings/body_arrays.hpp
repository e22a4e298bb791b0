// The handle through which Python hands the tables of all bodies to a kernel.
#pragma once

#include "bodies/body_arrays.hpp"
#include "cells.hpp"

namespace pixelcore::bindings {

struct ArraysHandle {
  bodies::BodyArrays arrays;
  py::tuple owners;                         // keeps the arrays alive
  std::size_t room = arrays.bodies.size();  // for rows
};

inline void check(const bodies::BodyArrays& arrays, const bodies::Body& body) {
  require(std::min(body.width, body.height) >= 1 &&
              std::max(body.width, body.height) <= bodies::kLargestBody && body.offset >= 1 &&
              body.offset <= std::ssize(arrays.pixels) - body.area(),
          "a body's pixels are outside the arena");
  for (const int side : body.box) {
    require(side > -(1 << 24) && side < 1 << 24, "a body's box is out of range");
  }
}

inline const bodies::BodyArrays& fitted(const CellsHandle& grid, const ArraysHandle& handle) {
  require(handle.arrays.owner.width == grid.cells.width &&
              handle.arrays.owner.height == grid.cells.height,
          "the owner plane does not fit the window");
  require(std::ssize(handle.arrays.surveyed) == grid.cells.tiles.stride * grid.cells.tiles.height,
          "the survey does not fit the window");
  return handle.arrays;
}

// Python writes to the rows between calls, so each call checks those that it uses.
inline const bodies::BodyArrays& checked(const CellsHandle& grid, const ArraysHandle& handle) {
  for (const bodies::Body& body : handle.arrays.bodies) check(handle.arrays, body);
  return fitted(grid, handle);
}

}  // namespace pixelcore::bindings
