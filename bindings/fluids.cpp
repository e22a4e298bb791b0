#include <pybind11/stl.h>

#include "cells.hpp"
#include "fluids/push.hpp"
#include "grid/walls.hpp"
#include "module.hpp"
#include "records.hpp"

namespace pixelcore::bindings {
namespace {

using fluids::Activity;
using fluids::Current;
using fluids::FieldTile;
using fluids::Fraction;
using fluids::Mover;
using Owners = Array<std::uint32_t>;

fluids::Stirrers checked_stirrers(const Cells& cells, const Array<Mover>& movers,
                                  const Owners& owners, const Array<Grain>& grains) {
  const auto bodies = checked_movers(cells, movers, owners);
  return {bodies.movers, bodies.owner, checked_grains(cells, grains)};
}

Array<FieldTile> wake_uneven(const CellsHandle& handle, const Array<FieldTile>& tiles,
                             const Array<Mover>& movers, const Owners& owners,
                             const Array<Grain>& grains) {
  fluids::Tiles field = to_vector(checked_field(handle.cells, tiles));
  without_gil(fluids::wake_uneven, handle.cells, field,
              checked_stirrers(handle.cells, movers, owners, grains));
  return to_array(field);
}

void review(const CellsHandle& handle, const Array<FieldTile>& tiles) {
  fluids::review(handle.cells, checked_field(handle.cells, tiles));
}

void renew_marks(const CellsHandle& handle) { fluids::renew_marks(handle.cells); }

Array<FieldTile> age(const CellsHandle& handle, const Array<FieldTile>& tiles,
                     const Array<Activity>& activity) {
  fluids::Tiles field = to_vector(checked_field(handle.cells, tiles));
  require(activity.size() == tiles.size(), "expected the activity of each tile");
  fluids::age(handle.cells, field, flat(activity));
  return to_array(field);
}

struct WallsHandle {
  const CellsHandle& handle;
  grid::Walls walls;
};

WallsHandle make_walls(const CellsHandle& handle, const Array<std::int32_t>& spots) {
  return {handle, grid::Walls(handle.cells, checked_spots(handle.cells, spots))};
}

py::tuple push(const CellsHandle& handle, int x, int y, const Array<bool>& mask,
               std::array<double, 2> by, const Array<Grain>& grains, const Array<FieldTile>& tiles,
               bool dynamic) {
  const Cells& cells = handle.cells;
  std::vector<Grain> flying = to_vector(checked_grains(cells, grains));
  fluids::Tiles field = to_vector(checked_field(cells, tiles));
  without_gil(fluids::push, cells, Spot{x, y}, checked_mask(cells, x, y, mask),
              checked_pace(by[0], by[1]), flying, dynamic ? &field : nullptr);
  return py::make_tuple(to_array(flying), to_array(field));
}

void check_rect(const Cells& cells, int x, int y, int width, int height) {
  require(cells.contains(x, y) && width > 0 && height > 0 && width <= cells.width - x &&
              height <= cells.height - y,
          "the rect reaches outside the window");
}

Array<float> read_own_flow(const CellsHandle& handle, int x, int y, int width, int height) {
  check_rect(handle.cells, x, y, width, height);
  Array<float> flow({height, width, 2});
  without_gil(fluids::read_own_flow, handle.cells, Spot{x, y},
              View2D<float>{flow.mutable_data(), width, height, 2 * width});
  return flow;
}

py::tuple step(const CellsHandle& handle, std::int64_t tick, Array<FieldTile>& tiles,
               const Array<Fraction>& fractions, const Array<Mover>& movers, const Owners& owners,
               const Array<Grain>& grains) {
  checked_field(handle.cells, tiles);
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
  checked_field(cells, tiles);
  check_rect(cells, x, y, width, height);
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
  const py::arg tiles("tiles"), x("x"), y("y"), width("width"), height("height");
  py::class_<WallsHandle>(module, "Walls")
      .def(py::init(&make_walls), cells, py::arg("spots"), py::keep_alive<1, 2>())
      .def("remove", [](WallsHandle& self) { self.walls.remove(self.handle.cells); });
  module.def("wake_uneven", wake_uneven, cells, tiles, movers, owners, grains);
  module.def("review", review, cells, tiles);
  module.def("renew_marks", renew_marks, cells);
  module.def("age", age, cells, tiles, py::arg("activity"));
  module.def("push", push, cells, x, y, py::arg("mask"), py::arg("by"), grains, tiles,
             py::arg("dynamic"));
  module.def("read_own_flow", read_own_flow, cells, x, y, width, height);
  module.def("read_flow", read_flow, cells, tiles, x, y, width, height);
  module.def("step", step, cells, py::arg("tick"), py::arg("tiles").noconvert(),
             py::arg("fractions"), movers, owners, grains);
});

}  // namespace
}  // namespace pixelcore::bindings
