#include <algorithm>

#include "bodies/exits.hpp"
#include "bodies/kernels.hpp"
#include "bodies/powder.hpp"
#include "body_arrays.hpp"
#include "cells.hpp"
#include "module.hpp"
#include "paths.hpp"
#include "record_arrays.hpp"

namespace pixelcore::bindings {
namespace {

using bodies::Body;
using bodies::BodyArrays;
using bodies::Pixel;
using Ints = Array<std::int32_t>;

ArraysHandle make_arrays(Array<Body>& rows, Array<Pixel>& pixels, Array<std::uint32_t>& owner,
                         int width, Array<std::uint8_t>& surveyed) {
  auto cells = writable_view(owner);
  require(width >= 0 && width <= cells.width, "the owner plane is narrower than the window");
  cells.width = width;
  return {{writable_flat(rows), writable_flat(pixels), cells, writable_flat(surveyed)},
          py::make_tuple(rows, pixels, owner, surveyed)};
}

void use_rows(ArraysHandle& handle, std::size_t count) {
  require(count <= handle.room, "there is no room for so many rows");
  handle.arrays.bodies = {handle.arrays.bodies.data(), count};
}

const Body& checked_body(const BodyArrays& arrays, int row) {
  require(row >= 0 && row < std::ssize(arrays.bodies), "there is no such row");
  check(arrays, arrays.bodies[row]);
  return arrays.bodies[row];
}

std::vector<std::int32_t> checked_rows(const BodyArrays& arrays, const py::list& given) {
  std::vector<std::int32_t> rows;
  for (const py::handle row : given) checked_body(arrays, rows.emplace_back(row.cast<int>()));
  return rows;
}

// Making an array of records is slow, and most calls have none to give.
py::object grains_or_none(const std::vector<Grain>& grains) {
  return grains.empty() ? py::object(py::none()) : to_array(grains);
}

py::list to_list(const std::vector<std::int32_t>& values) {
  py::list list;
  for (const int value : values) list.append(value);
  return list;
}

py::object grains_if_changed(const std::vector<Grain>& grains, std::span<const Grain> before) {
  const bool same = std::ranges::equal(
      grains, before, [](const Grain& a, const Grain& b) { return a.x == b.x && a.y == b.y; });
  return same ? py::object(py::none()) : to_array(grains);
}

py::tuple blit(const CellsHandle& grid, const ArraysHandle& handle, std::int64_t tick,
               const py::array& waiting, const py::array& in_flight, int exact) {
  const auto reserve = records<Grain>(waiting), flying = records<Grain>(in_flight);
  const BodyArrays& arrays = checked(grid, handle);
  const auto held = checked_grains(grid.cells, reserve),
             thrown = checked_grains(grid.cells, flying);
  bodies::Spill spill{{held.begin(), held.end()}, {thrown.begin(), thrown.end()}};
  without_gil([&] { bodies::blit(grid.cells, arrays, tick, spill, exact); });
  return py::make_tuple(grains_if_changed(spill.held, held),
                        grains_if_changed(spill.thrown, thrown));
}

py::object show_new(const CellsHandle& grid, const ArraysHandle& handle, const py::list& given,
                    const py::array& waiting) {
  const auto reserve = records<Grain>(waiting);
  const auto held = checked_grains(grid.cells, reserve);
  const auto rows = checked_rows(handle.arrays, given);
  const BodyArrays& arrays = fitted(grid, handle);
  bodies::Spill spill{{held.begin(), held.end()}, {}};
  bodies::show_new(grid.cells, arrays, rows, spill);
  // Only this looks at the other rows.
  if (!spill.held.empty()) {
    without_gil(bodies::let_out_covered_grains, grid.cells, checked(grid, handle), spill.held);
  }
  return grains_if_changed(spill.held, held);
}

template <auto kernel>
void on_one_body(const CellsHandle& grid, const ArraysHandle& arrays, int row) {
  without_gil(kernel, grid.cells, fitted(grid, arrays), checked_body(arrays.arrays, row));
}

py::tuple read_back(const CellsHandle& grid, const ArraysHandle& arrays, const Ints& traded) {
  const auto changes = without_gil(bodies::read_back, grid.cells, checked(grid, arrays),
                                   checked_spots(grid.cells, traded));
  return py::make_tuple(to_list(changes.rows), grains_or_none(changes.held));
}

py::tuple crumble(const CellsHandle& grid, const ArraysHandle& arrays, const py::list& given,
                  bool spare_largest) {
  const auto rows = checked_rows(arrays.arrays, given);
  const auto changes =
      without_gil(bodies::crumble, grid.cells, fitted(grid, arrays), rows, spare_largest);
  return py::make_tuple(to_list(changes.rows), grains_or_none(changes.held));
}

py::list find_in(const CellsHandle& grid, const ArraysHandle& arrays, int x, int y,
                 const Array<bool>& mask) {
  return to_list(without_gil(bodies::find_in, grid.cells, checked(grid, arrays), Spot{x, y},
                             checked_mask(grid.cells, x, y, mask)));
}

py::tuple edit(const CellsHandle& grid, const ArraysHandle& arrays, int x, int y,
               const Array<bool>& array, int action, std::int16_t heat) {
  const auto mask = checked_mask(grid.cells, x, y, array);
  require(action >= 0 && action <= static_cast<int>(bodies::Edit::kShatter), "unknown action");
  const auto changes = without_gil(bodies::edit, grid.cells, checked(grid, arrays), Spot{x, y},
                                   mask, static_cast<bodies::Edit>(action), heat);
  return py::make_tuple(to_list(changes.rows), grains_or_none(changes.held));
}

py::tuple take(const CellsHandle& grid, const ArraysHandle& arrays, int x, int y,
               const Array<bool>& mask, const Array<bool>& chosen) {
  const auto changes = without_gil(bodies::take, grid.cells, checked(grid, arrays), Spot{x, y},
                                   checked_mask(grid.cells, x, y, mask), flat(chosen));
  return py::make_tuple(to_list(changes.rows), to_array(changes.held));
}

py::tuple weigh(const CellsHandle& grid, const ArraysHandle& arrays, int row) {
  const auto [mass, center, inertia, commonest] =
      without_gil(bodies::weigh, grid.cells, arrays.arrays, checked_body(arrays.arrays, row));
  return py::make_tuple(mass, py::make_tuple(center[0], center[1]), inertia, commonest);
}

void reweigh(const CellsHandle& grid, const ArraysHandle& arrays, const py::list& rows) {
  without_gil(bodies::reweigh, grid.cells, arrays.arrays, checked_rows(arrays.arrays, rows));
}

py::tuple call_roll(const CellsHandle& grid, const ArraysHandle& arrays, const py::list& rows,
                    const Array<double>& surfaces, double reach, const py::array& room) {
  auto entries = records<physics::Entry>(room);
  require(surfaces.size() == 2 * kMaxMaterials, "expected a surface for each of 256 materials");
  require(entries.is(room) && entries.size() >= std::ssize(rows),
          "expected room for an entry for each row");
  const std::span pairs(reinterpret_cast<const std::array<double, 2>*>(surfaces.data()),
                        kMaxMaterials);
  const auto roll =
      bodies::call_roll(grid.cells, arrays.arrays, checked_rows(arrays.arrays, rows), pairs, reach);
  std::ranges::copy(roll.entries, entries.mutable_data());
  py::list ids;
  for (const physics::Entry& entry : roll.entries) ids.append(entry.id);
  return py::make_tuple(ids, to_list(roll.far), to_list(roll.lids));
}

void take_motions(const ArraysHandle& arrays, const Array<std::int64_t>& ids,
                  const Array<double>& motions, const Array<bool>& awake) {
  require(motions.size() == 7 * ids.size() && awake.size() == ids.size(),
          "expected a motion and a flag for each id");
  bodies::take_motions(arrays.arrays, flat(ids), flat(motions), flat(awake));
}

py::tuple collider(const ArraysHandle& arrays, int row) {
  return in_cells(without_gil(bodies::collider, arrays.arrays, checked_body(arrays.arrays, row)));
}

void paint_colors(const ArraysHandle& handle, int x, int y, Array<std::uint8_t>& image) {
  require(image.ndim() == 3 && image.shape(2) == 4, "expected an RGBA image");
  require(std::max<py::ssize_t>({image.shape(0), image.shape(1), x, y}) < 1 << 24 &&
              std::min(x, y) > -(1 << 24),
          "the image is out of range");
  for (const Body& body : handle.arrays.bodies) check(handle.arrays, body);
  const View2D<std::array<std::uint8_t, 4>> colors{
      reinterpret_cast<std::array<std::uint8_t, 4>*>(image.mutable_data()),
      static_cast<int>(image.shape(1)), static_cast<int>(image.shape(0)), image.shape(1)};
  without_gil(bodies::paint_colors, handle.arrays, Spot{x, y}, colors);
}

Array<std::int64_t> measure_lift(const CellsHandle& grid, const ArraysHandle& arrays) {
  return to_array(without_gil(bodies::measure_lift, grid.cells, checked(grid, arrays)),
                  bodies::kLiftColumns);
}

py::tuple watch_ground(const CellsHandle& grid, const ArraysHandle& arrays,
                       Array<std::uint8_t>& watched, const Array<std::uint8_t>& surface_of,
                       Array<std::uint8_t>& surfaces, bool moved) {
  const auto tiles = py::ssize_t{grid.cells.tiles.width} * grid.cells.tiles.height;
  require(watched.size() == tiles &&
              surfaces.size() == tiles * bodies::kGroundSide * bodies::kGroundSide,
          "the ground's tables do not fit the window");
  require(surface_of.size() == 2 * kMaxMaterials,
          "expected two surfaces for each of 256 materials");
  const auto changes =
      without_gil(bodies::watch_ground, grid.cells, checked(grid, arrays), watched.mutable_data(),
                  surface_of.data(), surfaces.mutable_data(), moved);
  return py::make_tuple(to_list(changes.changed), to_list(changes.dropped),
                        to_list(changes.disturbed));
}

py::tuple tread_powder(const CellsHandle& grid, const ArraysHandle& arrays, std::int64_t tick) {
  const auto trodden = without_gil(bodies::tread_powder, grid.cells, checked(grid, arrays), tick);
  return py::make_tuple(to_array(trodden.resisted, bodies::kResistedColumns),
                        grains_or_none(trodden.thrown));
}

Ints find_buried(const CellsHandle& grid, const ArraysHandle& arrays) {
  return to_array(without_gil(bodies::find_buried, grid.cells, checked(grid, arrays)), 4);
}

py::tuple find_unsupported(const CellsHandle& grid, const ArraysHandle& arrays, const Ints& cuts) {
  const auto [spots, starts, grown] = without_gil(
      bodies::find_unsupported, grid.cells, fitted(grid, arrays), checked_spots(grid.cells, cuts));
  py::list pieces;
  for (std::size_t n = 0; n < starts.size(); ++n) {
    const auto end = n + 1 < starts.size() ? spots.begin() + starts[n + 1] : spots.end();
    pieces.append(spots_to_array({spots.begin() + starts[n], end}));
  }
  return py::make_tuple(pieces, to_list(grown));
}

const Submodule submodule("bodies", [](py::module_& module) {
  using py::arg;
  PYBIND11_NUMPY_DTYPE(Pixel, material, look, heat, color);
  PYBIND11_NUMPY_DTYPE(Body, id, motion, shown, mooring, center, mass, inertia, borne, lift, lulled,
                       seat, sheltered_until, box, sounded, offset, width, height, wear, calm, kind,
                       awake, buried, inert, lid, commonest, unplaced, grounded, hidden);
  py::class_<ArraysHandle>(module, "BodyArrays")
      .def(py::init(&make_arrays), arg("rows").noconvert(), arg("pixels").noconvert(),
           arg("owner").noconvert(), arg("width"), arg("surveyed").noconvert())
      .def("use_rows", use_rows, arg("count"));
  const arg cells("cells"), arrays("arrays");
  module.def("blit", blit, cells, arrays, arg("tick"), arg("reserve"), arg("flying"),
             arg("exact") = -1);
  module.def("show_new", show_new, cells, arrays, arg("rows"), arg("reserve"));
  module.def("refresh", on_one_body<bodies::refresh>, cells, arrays, arg("row"));
  module.def("unblit", on_one_body<bodies::unblit>, cells, arrays, arg("row"));
  module.def("read_back", read_back, cells, arrays, arg("traded"));
  module.def("crumble", crumble, cells, arrays, arg("rows"), arg("spare_largest"));
  module.def("find_in", find_in, cells, arrays, arg("x"), arg("y"), arg("mask"));
  module.def("edit", edit, cells, arrays, arg("x"), arg("y"), arg("mask"), arg("action"),
             arg("heat"));
  module.def("take", take, cells, arrays, arg("x"), arg("y"), arg("mask"), arg("chosen"));
  module.def("weigh", weigh, cells, arrays, arg("row"));
  module.def("reweigh", reweigh, cells, arrays, arg("rows"));
  module.def("call_roll", call_roll, cells, arrays, arg("rows"), arg("surfaces"), arg("reach"),
             arg("entries").noconvert());
  module.def("take_motions", take_motions, arrays, arg("ids"), arg("motions"), arg("awake"));
  module.def("collider", collider, arrays, arg("row"));
  module.def("paint_colors", paint_colors, arrays, arg("x"), arg("y"), arg("image").noconvert());
  module.def("measure_lift", measure_lift, cells, arrays);
  module.def("watch_ground", watch_ground, cells, arrays, arg("watched").noconvert(),
             arg("surface_of"), arg("surfaces").noconvert(), arg("moved"));
  module.def("tread_powder", tread_powder, cells, arrays, arg("tick"));
  module.def("find_buried", find_buried, cells, arrays);
  module.def("find_unsupported", find_unsupported, cells, arrays, arg("cuts"));
});

}  // namespace
}  // namespace pixelcore::bindings
