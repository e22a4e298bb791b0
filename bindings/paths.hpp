#pragma once

#include "arrays.hpp"
#include "geometry/point.hpp"

namespace pixelcore::bindings {

// The vertices and the starts.
inline py::tuple in_cells(const geometry::Paths& paths) {
  Array<float> vertices({static_cast<py::ssize_t>(paths.points.size()), py::ssize_t{2}});
  float* out = vertices.mutable_data();
  for (const geometry::Point point : paths.points) {
    *out++ = static_cast<float>(point.x) / geometry::kCell;
    *out++ = static_cast<float>(point.y) / geometry::kCell;
  }
  return py::make_tuple(vertices, to_array(paths.starts));
}

}  // namespace pixelcore::bindings
