#include "arrays.hpp"
#include "geometry/coating.hpp"
#include "geometry/components.hpp"
#include "geometry/pieces.hpp"
#include "geometry/terrain.hpp"
#include "module.hpp"
#include "paths.hpp"

namespace pixelcore::bindings {
namespace {

using MaskArray = Array<std::uint8_t>;

geometry::Mask checked(const MaskArray& mask) {
  require(mask.ndim() == 2, "expected a two-dimensional array");
  require(std::max(mask.shape(0), mask.shape(1)) <= geometry::kLargestMask,
          "a mask may be at most 4096 cells wide and high");
  return view(mask);
}

py::tuple components(const MaskArray& mask) {
  const geometry::Mask cells = checked(mask);
  Array<std::int32_t> labels({mask.shape(0), mask.shape(1)});
  const auto found = without_gil(geometry::components, cells, writable_view(labels));
  return py::make_tuple(labels, to_array(found.boxes, 4), to_array(found.counts));
}

py::tuple triangles(const MaskArray& mask) {
  return in_cells(without_gil(geometry::triangles, checked(mask)));
}

py::tuple convex_pieces(const MaskArray& mask) {
  return in_cells(without_gil(geometry::convex_pieces, checked(mask)));
}

geometry::Mask checked_tile(const MaskArray& solid, int margin) {
  const geometry::Mask cells = checked(solid);
  require(margin >= geometry::kTerrainMargin, "the margin must be at least TERRAIN_MARGIN");
  require(cells.width == cells.height &&
              cells.width == geometry::kTerrainTile + 2 * std::int64_t{margin},
          "expected a 32×32 tile with its margin on every side");
  return cells;
}

py::tuple terrain_chains(const MaskArray& solid, int margin) {
  return in_cells(without_gil(geometry::terrain_chains, checked_tile(solid, margin), margin));
}

py::tuple coated_chains(const MaskArray& surfaces, int margin) {
  const auto chains = without_gil(geometry::coated_chains, checked_tile(surfaces, margin), margin);
  return py::make_tuple(to_array(chains.coordinates, 2), to_array(chains.starts),
                        to_array(chains.surfaces));
}

const Submodule submodule("geometry", [](py::module_& module) {
  module.attr("TERRAIN_MARGIN") = geometry::kTerrainMargin;
  module.def("components", components, py::arg("mask"));
  module.def("triangles", triangles, py::arg("mask"));
  module.def("convex_pieces", convex_pieces, py::arg("mask"));
  module.def("terrain_chains", terrain_chains, py::arg("solid"), py::arg("margin"));
  module.def("coated_chains", coated_chains, py::arg("surfaces"), py::arg("margin"));
});

}  // namespace
}  // namespace pixelcore::bindings
