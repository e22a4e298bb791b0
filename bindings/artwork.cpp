#include "artwork/kernels.hpp"
#include "cells.hpp"
#include "module.hpp"
#include "planes.hpp"

namespace pixelcore::bindings {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

void prune(const CellsHandle& handle, Array<std::uint32_t>& plane, Array<bool>& tiles, bool adopt) {
  const Cells& cells = handle.cells;
  without_gil(artwork::prune, cells, without_border(cells, writable_view(plane)),
              checked_tiles(cells, writable_view(tiles)), adopt);
}

void show(const CellsHandle& handle, const Array<std::uint32_t>& plane, const Array<bool>& tiles,
          int x, int y, Array<std::uint8_t>& image) {
  const Cells& cells = handle.cells;
  require(image.ndim() == 3 && image.shape(2) == 4, "expected RGBA pixels");
  require(
      x >= 0 && y >= 0 && image.shape(1) <= cells.width - x && image.shape(0) <= cells.height - y,
      "the image reaches outside the window");
  const View2D<Rgba> pixels = {reinterpret_cast<Rgba*>(image.mutable_data()),
                               static_cast<int>(image.shape(1)), static_cast<int>(image.shape(0)),
                               image.shape(1)};
  without_gil(artwork::show, cells, without_border(cells, view(plane)),
              checked_tiles(cells, view(tiles)), Spot{x, y}, pixels);
}

const Submodule submodule("artwork", [](py::module_& module) {
  using py::arg;
  module.def("prune", prune, arg("cells"), arg("plane").noconvert(), arg("tiles").noconvert(),
             arg("adopt"));
  module.def("show", show, arg("cells"), arg("plane"), arg("tiles"), arg("x"), arg("y"),
             arg("image").noconvert());
});

}  // namespace
}  // namespace pixelcore::bindings
