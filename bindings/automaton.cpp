#include <pybind11/gil_safe_call_once.h>

#include "automaton/blast.hpp"
#include "automaton/chemistry.hpp"
#include "automaton/motion.hpp"
#include "automaton/particles.hpp"
#include "automaton/selection.hpp"
#include "body_cells.hpp"
#include "cells.hpp"
#include "module.hpp"
#include "records.hpp"

namespace pixelcore::bindings {
namespace {

using Spots = Array<std::int32_t>;

automaton::Blast checked_blast(std::int64_t x, std::int64_t y, std::int64_t radius) {
  constexpr std::int64_t kFar = std::int64_t{1} << 24;
  require(radius >= 1 && radius <= kFar / 2, "the radius is out of range");
  require(x >= -kFar && x <= kFar && y >= -kFar && y <= kFar, "the blast is too far away");
  return {x, y, radius};
}

// Most ticks have nothing to report, and making an array takes longer than a small world's pass.
// So all empty results of one type are the same array.
template <auto convert, class T>
auto converted(const std::vector<T>& values) {
  if (!values.empty()) return convert(values);
  static py::gil_safe_call_once_and_store<decltype(convert(values))> nothing;
  return nothing.call_once_and_store_result([&] { return convert(values); }).get_stored();
}

Array<Grain> grains_to_array(const std::vector<Grain>& grains) { return to_array(grains); }

bool any_marked(const CellsHandle& handle, int marks) {
  return automaton::any_marked(handle.cells, marks);
}

bool awake(const CellsHandle& handle) { return any_marked(handle, kAwake); }

Array<Grain> move(const CellsHandle& handle, std::int64_t tick, Array<std::uint8_t>& depths) {
  return converted<grains_to_array>(without_gil(
      automaton::move, handle.cells, tick, one_for_each_tile(handle.cells, writable_view(depths))));
}

py::tuple fly(const CellsHandle& handle, std::int64_t tick, const Array<Grain>& grains) {
  const auto flight =
      without_gil(automaton::fly, handle.cells, tick, checked_grains(handle.cells, grains));
  return py::make_tuple(to_array(flight.flying), converted<grains_to_array>(flight.stranded));
}

Array<Grain> settle(const CellsHandle& handle, std::int64_t tick, const Array<Grain>& grains,
                    automaton::FullPools& full, const Array<std::uint32_t>& changes, bool grew) {
  const auto counts = one_for_each_tile(handle.cells, view(changes));
  const bool opened = without_gil([&] { return full.follow_changes(handle.cells, counts); });
  if (!opened && !grew) return grains;
  const auto waiting = checked_grains(handle.cells, grains);
  return to_array(
      without_gil([&] { return automaton::settle(handle.cells, tick, waiting, full); }));
}

py::tuple react(const CellsHandle& handle, py::handle bodies, std::int64_t tick) {
  const auto result =
      without_gil(automaton::react, handle.cells, checked_body_cells(handle.cells, bodies), tick);
  return py::make_tuple(converted<spots_to_array>(result.cuts),
                        converted<spots_to_array>(result.traded));
}

py::tuple burn(const CellsHandle& handle, py::handle bodies, std::int64_t tick) {
  const auto burning =
      without_gil(automaton::burn, handle.cells, checked_body_cells(handle.cells, bodies), tick);
  return py::make_tuple(converted<spots_to_array>(burning.cuts),
                        converted<spots_to_array>(burning.fuses));
}

py::tuple detonate(const CellsHandle& handle, py::handle bodies, std::int64_t tick,
                   const Spots& fuses) {
  const auto result =
      without_gil(automaton::detonate, handle.cells, checked_body_cells(handle.cells, bodies), tick,
                  checked_spots(handle.cells, fuses));
  py::list blasts;
  for (const auto& blast : result.blasts)
    blasts.append(py::make_tuple(blast.x, blast.y, blast.radius));
  return py::make_tuple(blasts, spots_to_array(result.cuts));
}

py::object aim(const CellsHandle& handle, double x, double y, double radius) {
  const auto blast = automaton::aim(handle.cells, checked_explosion(x, y, radius));
  return blast ? py::object(py::make_tuple(blast->x, blast->y, blast->radius)) : py::none();
}

py::tuple shatter(const CellsHandle& handle, std::int64_t tick, std::int64_t x, std::int64_t y,
                  std::int64_t radius) {
  const auto result =
      without_gil(automaton::shatter, handle.cells, tick, checked_blast(x, y, radius));
  return py::make_tuple(spots_to_array(result.reached), spots_to_array(result.cuts));
}

Array<Grain> scatter(const CellsHandle& handle, std::int64_t tick, std::int64_t x, std::int64_t y,
                     std::int64_t radius, const Spots& reached) {
  return to_array(without_gil(automaton::scatter, handle.cells, tick, checked_blast(x, y, radius),
                              checked_spots(handle.cells, reached)));
}

const Submodule submodule("automaton", [](py::module_& module) {
  const py::arg cells("cells"), bodies("bodies"), tick("tick"), x("x"), y("y"), radius("radius");
  module.def("share_tiles_from", automaton::share_tiles_from, py::arg("tiles"));
  module.def("awake", awake, cells);
  module.def("any_marked", any_marked, cells, py::arg("marks"));
  module.def("move", move, cells, tick, py::arg("depths").noconvert());
  module.def("fly", fly, cells, tick, py::arg("grains"));
  py::class_<automaton::FullPools>(module, "FullPools").def(py::init());
  module.def("settle", settle, cells, tick, py::arg("grains"), py::arg("full"), py::arg("changes"),
             py::arg("grew"));
  module.def("react", react, cells, bodies, tick);
  module.def("burn", burn, cells, bodies, tick);
  module.def("detonate", detonate, cells, bodies, tick, py::arg("fuses"));
  module.def("aim", aim, cells, x, y, radius);
  module.def("shatter", shatter, cells, tick, x, y, radius);
  module.def("scatter", scatter, cells, tick, x, y, radius, py::arg("reached"));
});

}  // namespace
}  // namespace pixelcore::bindings
