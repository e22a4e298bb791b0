#include "air/kernels.hpp"
#include "cells.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using air::Airborne;
using air::Load;
using air::Mover;
using air::Pocket;
using air::Run;
using Spots = Array<std::int32_t>;
using Words = Array<std::uint32_t>;

template <class T>
View2D<T> tile_plane(const Cells& cells, Array<T>& array) {
  const auto plane = writable_view(array);
  require(plane.width == cells.tiles.width && plane.height == cells.tiles.height,
          "expected a value for each tile");
  return plane;
}

air::Traits checked_traits(const Array<Airborne>& array) {
  require(array.size() == kMaxMaterials, "expected traits for every value of a byte");
  return flat(array);
}

air::Wind checked_wind(const Cells& cells, Array<float>& layers, Array<std::uint16_t>& pieces,
                       Array<std::uint8_t>& timers) {
  const auto blocks = writable_view(pieces);
  require(blocks.width == cells.tiles.width * air::kBlocks + 2 &&
              blocks.height == cells.tiles.height * air::kBlocks + 2 &&
              layers.size() == air::kLayers * pieces.size(),
          "the wind does not fit the window");
  return {layers.mutable_data(), blocks, tile_plane(cells, timers)};
}

air::Masks checked_masks(const Cells& cells, Words& array) {
  const int columns = cells.tiles.width, size = columns * cells.height;
  require(array.size() == 4 * size, "the masks do not fit the window");
  const auto mask = [&](int n) {
    return air::Bits{{array.mutable_data() + n * size, columns, cells.height, columns}};
  };
  return {mask(0), mask(1), mask(2), mask(3)};
}

std::vector<Spot> checked_tiles(const Cells& cells, const Spots& array) {
  auto tiles = checked_spots(cells, array);
  for (const Spot tile : tiles) {
    require(cells.tiles.contains(tile.x, tile.y), "a tile is outside the window");
  }
  return tiles;
}

std::span<const Run> checked_runs(const Cells& cells, const Array<Run>& runs,
                                  const Array<Pocket>& pockets) {
  for (const Run& run : flat(runs)) {
    require(cells.contains(run.left, run.y) && run.left < run.right && run.right <= cells.width &&
                run.pocket >= 0 && run.pocket < pockets.size() &&
                pockets.data()[run.pocket].volume > 0,
            "a run is outside the window, or in no pocket");
  }
  return flat(runs);
}

air::Bodies checked_bodies(const Cells& cells, const Array<Mover>& movers, const Words& owners) {
  auto owner = view(owners);
  require(!movers.size() || (owner.width >= cells.width && owner.height == cells.height),
          "the owners do not fit the window");
  owner.width = cells.width;
  for (const Mover& mover : flat(movers)) {
    require(mover.left >= 0 && mover.top >= 0 && mover.right <= cells.width &&
                mover.bottom <= cells.height,
            "a body's box reaches outside the window");
  }
  return {flat(movers), owner};
}

Spots find_changes(const CellsHandle& handle, Words& counts, Words& seen) {
  const Cells& cells = handle.cells;
  return spots_to_array(
      air::find_changes(cells, tile_plane(cells, counts), tile_plane(cells, seen)));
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
                                 checked_bodies(cells, movers, owners));
  const auto lifted =
      without_gil(air::carry, cells, table, wind, tick, tiles, writable_flat(grains));
  return py::make_tuple(!tiles.empty(), to_array(lifted));
}

py::object find_pockets(const CellsHandle& handle, const Array<Airborne>& traits, Words& masks,
                        const Spots& changed, const Array<Pocket>& pockets, const Array<Run>& runs,
                        bool edited, bool endless) {
  const Cells& cells = handle.cells;
  const auto found =
      without_gil(air::find_pockets, cells, checked_traits(traits), checked_masks(cells, masks),
                  checked_tiles(cells, changed), flat(pockets), checked_runs(cells, runs, pockets),
                  edited, endless);
  if (!found) return py::none();
  return py::make_tuple(to_array(found->pockets), to_array(found->runs));
}

py::tuple balance(const CellsHandle& handle, Words& masks, Array<Pocket>& pockets,
                  const Array<Run>& runs, bool moving) {
  const Cells& cells = handle.cells;
  const auto done = without_gil(air::balance, cells, checked_masks(cells, masks),
                                writable_flat(pockets), checked_runs(cells, runs, pockets), moving);
  return py::make_tuple(spots_to_array(done.film), spots_to_array(done.watched), done.moved);
}

Array<Load> measure_loads(const CellsHandle& handle, const Array<Airborne>& traits,
                          Array<float>& layers, Array<std::uint16_t>& pieces,
                          Array<std::uint8_t>& timers, const Array<Pocket>& pockets,
                          const Array<Run>& runs, const Array<Mover>& movers, const Words& owners) {
  const Cells& cells = handle.cells;
  return to_array(without_gil(air::measure_loads, cells, checked_traits(traits),
                              checked_wind(cells, layers, pieces, timers), flat(pockets),
                              checked_runs(cells, runs, pockets),
                              checked_bodies(cells, movers, owners)));
}

const Submodule submodule("air", [](py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Airborne, drag, lift, blows_x, blows_y, demand, condenses);
  PYBIND11_NUMPY_DTYPE(Pocket, air, vapour, demand, volume, lasting);
  PYBIND11_NUMPY_DTYPE(Run, y, left, right, pocket);
  PYBIND11_NUMPY_DTYPE(Load, wind_x, wind_y, wind_moment, press_x, press_y, press_moment, spring_x,
                       spring_y);
  const auto writable = [](const char* name) { return py::arg(name).noconvert(); };
  const py::arg cells("cells"), traits("traits"), changed("changed"), runs("runs");
  const py::arg movers("movers"), owners("owners"), pockets = writable("pockets");
  const py::arg layers = writable("layers"), pieces = writable("pieces");
  const py::arg timers = writable("timers"), masks = writable("masks");
  module.def("find_changes", find_changes, cells, writable("counts"), writable("seen"));
  module.def("find_pieces", find_pieces, cells, traits, py::arg("column"), py::arg("row"),
             py::arg("columns"), py::arg("rows"));
  module.def("blow", blow, cells, py::arg("tick"), traits, layers, pieces, timers, changed, movers,
             owners, writable("grains"));
  module.def("find_pockets", find_pockets, cells, traits, masks, changed, pockets, runs,
             py::arg("edited"), py::arg("endless"));
  module.def("balance", balance, cells, masks, pockets, runs, py::arg("moving"));
  module.def("measure_loads", measure_loads, cells, traits, layers, pieces, timers, pockets, runs,
             movers, owners);
});

}  // namespace
}  // namespace pixelcore::bindings
