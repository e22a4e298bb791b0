// Reads the `BodyCells` of core/grid/body_cells.py.
#pragma once

#include "cells.hpp"
#include "grid/body_cells.hpp"

namespace pixelcore::bindings {

// The result points into `given`, which must outlive it.
inline BodyCells checked_body_cells(const Cells& cells, py::handle given) {
  BodyCells bodies;
  const py::object plane = given.attr("owner");
  if (plane.is_none()) return bodies;
  require(py::array_t<std::uint32_t>::check_(plane), "the owner plane must be of uint32");
  const auto owner = py::reinterpret_borrow<py::array_t<std::uint32_t>>(plane);
  constexpr py::ssize_t kSize = sizeof(std::uint32_t);
  require(owner.ndim() == 2 && owner.shape(0) == cells.height && owner.shape(1) == cells.width &&
              (owner.strides(1) == kSize || cells.width == 1) && owner.strides(0) % kSize == 0,
          "the owner plane does not fit the window");
  bodies.owner = {owner.data(), cells.width, cells.height, owner.strides(0) / kSize};

  const py::object table = given.attr("inert");
  if (table.is_none()) return bodies;
  const auto array = table.cast<Array<std::int32_t>>();
  const auto rows = view(array);
  require(rows.width == 7, "expected a row of seven numbers for each inert body");
  for (int n = 0; n < rows.height; ++n) {
    const std::int32_t* row = rows.row(n);
    require(row[0] >= 1 && row[1] >= row[0], "an inert body's pixels are out of range");
    const InertBody body{static_cast<std::uint32_t>(row[0]),
                         static_cast<std::uint32_t>(row[1]),
                         std::max(row[2], 0),
                         std::max(row[3], 0),
                         std::min(row[4], cells.width),
                         std::min(row[5], cells.height),
                         row[6] != 0};
    if (body.left < body.right && body.top < body.bottom) bodies.inert.push_back(body);
  }
  std::ranges::sort(bodies.inert, {}, &InertBody::end);
  return bodies;
}

}  // namespace pixelcore::bindings
