#include <pybind11/stl.h>

#include <optional>

#include "cells.hpp"
#include "module.hpp"
#include "rendering/draw.hpp"

namespace pixelcore::bindings {
namespace {

using rendering::Rgba;
using Bytes = Array<std::uint8_t>;

View2D<const Rgba> pixels(const Bytes& array) {
  require(array.ndim() == 3 && array.shape(2) == 4 && array.size() > 0, "expected RGBA pixels");
  return {reinterpret_cast<const Rgba*>(array.data()), static_cast<int>(array.shape(1)),
          static_cast<int>(array.shape(0)), array.shape(1)};
}

View2D<const Rgba> pixels(const Bytes& array, int width, int height) {
  const auto image = pixels(array);
  require(image.width == width && image.height == height, "pixels have the wrong shape");
  return image;
}

void draw(const CellsHandle& handle,
          const std::tuple<Bytes, Bytes, Bytes, Array<std::int32_t>, Bytes>& tables,
          const Bytes& scenery, std::int32_t scenery_top, const Array<Grain>& grains,
          const Array<bool>& wanted_array, int x, int y, Bytes& picture,
          const std::optional<Bytes>& props, const std::optional<Bytes>& own) {
  const Cells& cells = handle.cells;
  const auto& [colours, lights, plumes, finishes, embers] = tables;
  require(finishes.size() * sizeof(std::int32_t) == kMaxMaterials * sizeof(rendering::Finish),
          "expected a finish for each id");
  require(
      std::ranges::all_of(flat(finishes), [](int value) { return value >= 0 && value < 32768; }),
      "a finish is out of range");
  const rendering::Palette palette = {pixels(colours, 256, kMaxMaterials).data,
                                      pixels(lights, rendering::kAges, kMaxMaterials).data,
                                      pixels(plumes, rendering::kAges, kMaxMaterials).data,
                                      reinterpret_cast<const rendering::Finish*>(finishes.data()),
                                      pixels(embers, rendering::kEmbers, 1).data};
  const auto sheet = pixels(scenery);
  require(sheet.width % kTile == 0 && sheet.height >= rendering::kSceneryRepeat, "bad scenery");
  const auto wanted = view(wanted_array);
  require(wanted.width == cells.tiles.width && wanted.height == cells.tiles.height,
          "expected a flag for each tile");
  const auto [data, width, height, stride] = pixels(picture);
  require(x >= 0 && y >= 0 && width <= cells.width - x && height <= cells.height - y,
          "the picture reaches outside the window");
  rendering::Layers layers = {
      {x, y}, {reinterpret_cast<Rgba*>(picture.mutable_data()), width, height, stride}, {}, {}};
  if (props) layers.props = pixels(*props, width, height);
  if (own) layers.own = pixels(*own, width, height);
  without_gil(rendering::draw, cells, palette, rendering::Scenery{sheet, scenery_top},
              checked_grains(cells, grains), wanted, layers);
}

const Submodule submodule("rendering", [](py::module_& module) {
  using py::arg;
  module.def("draw", draw, arg("cells"), arg("palette"), arg("scenery"), arg("scenery_top"),
             arg("grains"), arg("wanted"), arg("x"), arg("y"), arg("picture").noconvert(),
             arg("props"), arg("own"));
});

}  // namespace
}  // namespace pixelcore::bindings
