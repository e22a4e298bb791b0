#include <utility>

#include "cells.hpp"
#include "fluids/kernels.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using fluids::Activity;
using fluids::Current;
using fluids::FieldTile;
using fluids::Fraction;
using fluids::Mover;
using Owners = Array<std::uint32_t>;

void check_tiles(const Cells& cells, std::span<const FieldTile> tiles) {
  int last = -1;
  for (const FieldTile& tile : tiles) {
    require(cells.tiles.contains(tile.column, tile.row), "a tile is outside the window");
    const int place = tile.row * cells.tiles.width + tile.column;
    require(std::exchange(last, place) < place, "the tiles are not in reading order");
  }
}

fluids::Stirrers checked_stirrers(const Cells& cells, const Array<Mover>& movers,
                                  const Owners& owners, const Array<Grain>& grains) {
  auto owner = view(owners);
  require(owner.width >= cells.width && owner.height == cells.height,
          "the owners do not fit the window");
  owner.width = cells.width;
  for (const Mover& mover : flat(movers)) {
    require(mover.left >= 0 && mover.top >= 0 && mover.right <= cells.width &&
                mover.bottom <= cells.height,
            "a body's box reaches outside the window");
  }
  return {flat(movers), owner, checked_grains(cells, grains)};
}

py::tuple find_uneven(const CellsHandle& handle, const Array<FieldTile>& tiles,
                      const Array<Mover>& movers, const Owners& owners,
                      const Array<Grain>& grains) {
  check_tiles(handle.cells, flat(tiles));
  const auto found = without_gil(fluids::find_uneven, handle.cells, flat(tiles),
                                 checked_stirrers(handle.cells, movers, owners, grains));
  return py::make_tuple(spots_to_array(found.waking), spots_to_array(found.levelling));
}

py::tuple step(const CellsHandle& handle, std::int64_t tick, Array<FieldTile>& tiles,
               const Array<Fraction>& fractions, const Array<Mover>& movers, const Owners& owners,
               const Array<Grain>& grains) {
  check_tiles(handle.cells, flat(tiles));
  const auto stepped =
      without_gil(fluids::step, handle.cells, tick, writable_flat(tiles), flat(fractions),
                  checked_stirrers(handle.cells, movers, owners, grains));
  return py::make_tuple(to_array(stepped.activity), to_array(stepped.fractions),
                        to_array(stepped.thrown), spots_to_array(stepped.skin),
                        to_array(stepped.currents));
}

Array<std::int32_t> read_flow(const CellsHandle& handle, const Array<FieldTile>& tiles, int x,
                              int y, int width, int height) {
  const Cells& cells = handle.cells;
  check_tiles(cells, flat(tiles));
  require(cells.contains(x, y) && width > 0 && height > 0 && width <= cells.width - x &&
              height <= cells.height - y,
          "the rect reaches outside the window");
  Array<std::int32_t> flow({height, width, 2});
  std::ranges::fill(writable_flat(flow), 0);
  const View2D<fluids::Velocity> velocities{
      reinterpret_cast<fluids::Velocity*>(flow.mutable_data()), width, height, width};
  without_gil(fluids::read_flow, cells, flat(tiles), Spot{x, y}, velocities);
  return flow;
}

const Submodule submodule("fluids", [](py::module_& module) {
  PYBIND11_NUMPY_DTYPE(FieldTile, column, row, timer, vigour, volume, u, v, pressure);
  PYBIND11_NUMPY_DTYPE(Fraction, x, y, excess);
  PYBIND11_NUMPY_DTYPE(Mover, left, top, right, bottom, first_pixel, end_pixel, x, y, vx, vy, spin);
  PYBIND11_NUMPY_DTYPE(Current, samples, x, y, vx, vy, moment, spread);
  PYBIND11_NUMPY_DTYPE(Activity, blocks, speed, volume);
  const py::arg cells("cells"), movers("movers"), owners("owners"), grains("grains");
  module.def("find_uneven", find_uneven, cells, py::arg("tiles"), movers, owners, grains);
  module.def("read_flow", read_flow, cells, py::arg("tiles"), py::arg("x"), py::arg("y"),
             py::arg("width"), py::arg("height"));
  module.def("step", step, cells, py::arg("tick"), py::arg("tiles").noconvert(),
             py::arg("fractions"), movers, owners, grains);
});

}  // namespace
}  // namespace pixelcore::bindings
