#include "cells.hpp"
#include "emitters/sprinkle.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

int tiles_across(int first, int cells) { return tile_of(first + cells - 1) - tile_of(first) + 1; }

int sprinkle(const CellsHandle& handle, std::int64_t tick, int x, int y, const Array<bool>& array,
             Array<std::int16_t>& counts, std::uint8_t material, int count) {
  require(material < handle.cells.rules.count && count >= 0, "bad material or count");
  const auto mask = checked_mask(handle.cells, x, y, array);
  const auto room = writable_view(counts);
  require(mask.width > 0 && mask.height > 0 && room.width == tiles_across(x, mask.width) &&
              room.height == tiles_across(y, mask.height),
          "expected a count for each tile under the mask");
  return without_gil(emitters::sprinkle, handle.cells, tick, Spot{x, y}, mask, room, material,
                     count);
}

const Submodule submodule("emitters", [](py::module_& module) {
  using py::arg;
  module.def("sprinkle", sprinkle, arg("cells"), arg("tick"), arg("x"), arg("y"), arg("mask"),
             arg("room").noconvert(), arg("material"), arg("count"));
});

}  // namespace
}  // namespace pixelcore::bindings
