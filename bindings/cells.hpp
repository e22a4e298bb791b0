// The handle through which Python hands the window's planes to a kernel.
#pragma once

#include "arrays.hpp"
#include "grid/cells.hpp"
#include "grid/grain.hpp"

namespace pixelcore::bindings {

struct CellsHandle {
  Cells cells;
  py::tuple owners;  // keeps the planes alive
};

inline Array<std::int32_t> spots_to_array(const std::vector<Spot>& spots) {
  Array<std::int32_t> array({static_cast<py::ssize_t>(spots.size()), py::ssize_t{2}});
  std::int32_t* out = array.mutable_data();
  for (const Spot spot : spots) {
    *out++ = spot.x;
    *out++ = spot.y;
  }
  return array;
}

inline std::vector<Spot> checked_spots(const Cells& cells, const Array<std::int32_t>& array) {
  const auto rows = view(array);
  require(rows.width == 2, "expected rows of x and y");
  std::vector<Spot> spots;
  for (int n = 0; n < rows.height; ++n) {
    require(cells.contains(rows.at(0, n), rows.at(1, n)), "a cell is outside the window");
    spots.push_back({rows.at(0, n), rows.at(1, n)});
  }
  return spots;
}

inline std::span<const Grain> checked_grains(const Cells& cells, const Array<Grain>& array) {
  const auto grains = flat(array);
  for (const Grain& grain : grains) {
    require(
        grain.x >= 0 && grain.y >= 0 && cells.contains(grain.x / kSubcells, grain.y / kSubcells),
        "a grain is outside the window");
    require(grain.material < cells.rules.count, "a grain has an unknown material");
  }
  return grains;
}

inline View2D<const bool> checked_mask(const Cells& cells, int x, int y, const Array<bool>& array) {
  const auto mask = view(array);
  require(x >= 0 && y >= 0 && mask.width <= cells.width - x && mask.height <= cells.height - y,
          "the mask reaches outside the window");
  return mask;
}

}  // namespace pixelcore::bindings
