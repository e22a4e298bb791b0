#include <pybind11/stl.h>

#include "air/gusts.hpp"
#include "air/sealed.hpp"
#include "cells.hpp"
#include "grid/changes.hpp"
#include "module.hpp"
#include "records.hpp"

namespace pixelcore::bindings {
namespace {

using air::Airborne;
using air::Load;
using air::Mover;
using air::Pocket;
using air::Run;
using Spots = Array<std::int32_t>;
using Words = Array<std::uint32_t>;

air::Wind checked_wind(const Cells& cells, Array<float>& layers, Array<std::uint16_t>& pieces,
                       Array<std::uint8_t>& timers) {
  const auto blocks = writable_view(pieces);
  require(blocks.width == cells.tiles.width * air::kBlocks + 2 &&
              blocks.height == cells.tiles.height * air::kBlocks + 2 &&
              layers.size() == air::kLayers * pieces.size(),
          "the wind does not fit the window");
  return {layers.mutable_data(), blocks, one_for_each_tile(cells, writable_view(timers))};
}

std::vector<Spot> checked_tiles(const Cells& cells, const Spots& array) {
  auto tiles = checked_spots(cells, array);
  for (const Spot tile : tiles) {
    require(cells.tiles.contains(tile.x, tile.y), "a tile is outside the window");
  }
  return tiles;
}

Spots find_changes(const CellsHandle& handle, Words& counts, Words& seen) {
  const Cells& cells = handle.cells;
  return spots_to_array(grid::find_changes(cells, one_for_each_tile(cells, writable_view(counts)),
                                           one_for_each_tile(cells, writable_view(seen))));
}

Array<std::uint16_t> find_pieces(const CellsHandle& handle, const Array<Airborne>& traits,
                                 int column, int row, int columns, int rows) {
  const Cells& cells = handle.cells;
  const air::Traits table = checked_traits(traits);
  require(std::min({column, row, columns, rows}) >= 0 &&
              std::max(column, columns) <= cells.width + kTile &&
              std::max(row, rows) <= cells.height + kTile,
          "the blocks are outside the window");
  Array<std::uint16_t> array({rows, columns});
  const auto pieces = writable_view(array);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      pieces.at(x, y) = static_cast<std::uint16_t>(
          air::piece_at(cells, table, (column + x) * air::kBlock, (row + y) * air::kBlock));
    }
  }
  return array;
}

py::tuple blow(const CellsHandle& handle, std::int64_t tick, const Array<Airborne>& traits,
               Array<float>& layers, Array<std::uint16_t>& pieces, Array<std::uint8_t>& timers,
               const Spots& changed, const Array<Mover>& movers, const Words& owners,
               Array<Grain>& grains) {
  const Cells& cells = handle.cells;
  const air::Traits table = checked_traits(traits);
  const air::Wind wind = checked_wind(cells, layers, pieces, timers);
  checked_grains(cells, grains);
  const auto tiles = without_gil(air::blow, cells, table, wind, checked_tiles(cells, changed),
                                 checked_movers(cells, movers, owners));
  const auto lifted =
      without_gil(air::carry, cells, table, wind, tick, tiles, writable_flat(grains));
  return py::make_tuple(!tiles.empty(), to_array(lifted));
}

bool push(const CellsHandle& handle, const Array<Airborne>& traits, Array<float>& layers,
          Array<std::uint16_t>& pieces, Array<std::uint8_t>& timers, int x, int y,
          const Array<bool>& mask, std::array<double, 2> by) {
  const Cells& cells = handle.cells;
  return mask.size() && without_gil(air::push, cells, checked_traits(traits),
                                    checked_wind(cells, layers, pieces, timers), Spot{x, y},
                                    checked_mask(cells, x, y, mask), checked_pace(by[0], by[1]));
}

bool swell(const CellsHandle& handle, Array<float>& layers, Array<std::uint16_t>& pieces,
           Array<std::uint8_t>& timers, double x, double y, double radius) {
  return without_gil(air::swell, handle.cells, checked_wind(handle.cells, layers, pieces, timers),
                     checked_explosion(x, y, radius));
}

class SealedHandle {
 public:
  SealedHandle(const CellsHandle& handle, const Array<Airborne>& traits, const Words& counts,
               bool endless)
      : traits_(traits),
        counts_(counts),
        size_{handle.cells.width, handle.cells.height},
        sealed_(window(handle), endless) {}

  void load(const CellsHandle& handle, const Array<Pocket>& pockets, const Array<Run>& runs) {
    sealed_.load(window(handle), checked_pockets(handle.cells, pockets, runs));
  }
  bool follow(const CellsHandle& handle, bool edited) {
    return without_gil(std::mem_fn(&air::Sealed::follow), sealed_, window(handle), edited);
  }
  void blast(const CellsHandle& handle, double x, double y, double radius) {
    without_gil(std::mem_fn(&air::Sealed::blast), sealed_, window(handle),
                checked_explosion(x, y, radius));
  }
  bool balance(const CellsHandle& handle) {
    return without_gil(std::mem_fn(&air::Sealed::balance), sealed_, window(handle));
  }

  std::size_t count() const { return sealed_.state().pockets.size(); }
  Array<Pocket> pockets() const { return to_array(sealed_.state().pockets); }
  Array<Run> runs() const { return to_array(sealed_.state().runs); }
  Spots film() const { return spots_to_array(to_vector(sealed_.film())); }

  const air::Pockets& state(const CellsHandle& handle) {
    window(handle);
    return sealed_.state();
  }

 private:
  air::Sealed::Window window(const CellsHandle& handle) {
    const Cells& cells = handle.cells;
    require(cells.width == size_.x && cells.height == size_.y,
            "the pockets are of a window of another size");
    return {cells, checked_traits(traits_), one_for_each_tile(cells, writable_view(counts_))};
  }

  Array<Airborne> traits_;
  Words counts_;
  Spot size_;
  air::Sealed sealed_;
};

Array<Load> measure_loads(const CellsHandle& handle, const Array<Airborne>& traits,
                          Array<float>& layers, Array<std::uint16_t>& pieces,
                          Array<std::uint8_t>& timers, SealedHandle& sealed,
                          const Array<Mover>& movers, const Words& owners) {
  const Cells& cells = handle.cells;
  const air::Pockets& state = sealed.state(handle);
  return to_array(without_gil(air::measure_loads, cells, checked_traits(traits),
                              checked_wind(cells, layers, pieces, timers), state.pockets,
                              state.runs, checked_movers(cells, movers, owners)));
}

const Submodule submodule("air", [](py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Airborne, drag, lift, blows_x, blows_y, demand, condenses);
  PYBIND11_NUMPY_DTYPE(Pocket, air, vapour, demand, volume, lasting);
  PYBIND11_NUMPY_DTYPE(Run, y, left, right, pocket);
  PYBIND11_NUMPY_DTYPE(Load, wind_x, wind_y, wind_moment, press_x, press_y, press_moment, spring_x,
                       spring_y);
  const auto writable = [](const char* name) { return py::arg(name).noconvert(); };
  const py::arg cells("cells"), traits("traits"), changed("changed"), x("x"), y("y"),
      radius("radius");
  const py::arg movers("movers"), owners("owners");
  const py::arg layers = writable("layers"), pieces = writable("pieces");
  const py::arg timers = writable("timers");
  module.def("find_changes", find_changes, cells, writable("counts"), writable("seen"));
  module.def("find_pieces", find_pieces, cells, traits, py::arg("column"), py::arg("row"),
             py::arg("columns"), py::arg("rows"));
  module.def("blow", blow, cells, py::arg("tick"), traits, layers, pieces, timers, changed, movers,
             owners, writable("grains"));
  module.def("push", push, cells, traits, layers, pieces, timers, x, y, py::arg("mask"),
             py::arg("by"));
  module.def("swell", swell, cells, layers, pieces, timers, x, y, radius);
  py::class_<SealedHandle>(module, "Sealed")
      .def(py::init<const CellsHandle&, const Array<Airborne>&, const Words&, bool>(), cells,
           traits, writable("counts"), py::arg("endless"))
      .def("load", &SealedHandle::load, cells, py::arg("pockets"), py::arg("runs"))
      .def("follow", &SealedHandle::follow, cells, py::arg("edited"))
      .def("blast", &SealedHandle::blast, cells, x, y, radius)
      .def("balance", &SealedHandle::balance, cells)
      .def("__len__", &SealedHandle::count)
      .def_property_readonly("pockets", &SealedHandle::pockets)
      .def_property_readonly("runs", &SealedHandle::runs)
      .def_property_readonly("film", &SealedHandle::film);
  module.def("measure_loads", measure_loads, cells, traits, layers, pieces, timers,
             py::arg("sealed"), movers, owners);
});

}  // namespace
}  // namespace pixelcore::bindings
