#include <pybind11/stl.h>

#include "body_arrays.hpp"
#include "machines/belts.hpp"
#include "machines/network.hpp"
#include "module.hpp"
#include "records.hpp"

namespace pixelcore::bindings {
namespace {

using namespace machines;

// What these keep for each tile and cell fits a window of one size alone.
struct TilesHandle {
  MachineTiles tiles;
  int width, height;

  const Cells& checked(const CellsHandle& grid) const {
    require(grid.cells.width == width && grid.cells.height == height,
            "the tiles are of a window of another size");
    return grid.cells;
  }
};

struct NetworkHandle {
  const TilesHandle& window;
  Network network;
};

struct BeltsHandle {
  const TilesHandle& window;
  Belts belts;
};

NetworkHandle* make_network(TilesHandle& window, const Array<std::uint8_t>& roles,
                            const Array<std::uint8_t>& signals) {
  return new NetworkHandle{window, Network(window.tiles, checked_roles(roles, signals))};
}

bool finds_battery(NetworkHandle& self, const CellsHandle& grid, const ArraysHandle& bodies) {
  const Cells& cells = self.window.checked(grid);
  const auto& arrays = checked(grid, bodies);
  return without_gil([&] { return self.network.finds_battery(cells, arrays); });
}

ChargedControls update(NetworkHandle& self, const CellsHandle& grid, const ArraysHandle& bodies,
                       ChargedControls controls) {
  const Cells& cells = self.window.checked(grid);
  const auto& arrays = checked(grid, bodies);
  require(cells.charge, "the cells have no charge plane");
  for (auto& [body, pixels] : controls) std::ranges::sort(pixels);
  return without_gil([&] { return self.network.update(cells, arrays, controls); });
}

BeltsHandle* make_belts(TilesHandle& window, const Belts::Speeds& speeds) {
  return new BeltsHandle{window, Belts(window.tiles, checked_speeds(speeds))};
}

py::object convey(BeltsHandle& self, const CellsHandle& grid, std::int64_t tick) {
  const Cells& cells = self.window.checked(grid);
  const auto riders = without_gil([&] { return self.belts.convey(cells, tick); });
  return riders.empty() ? py::object(py::none()) : spots_to_array(riders);
}

const Submodule submodule("machines", [](py::module_& module) {
  using py::arg;
  py::class_<TilesHandle>(module, "MachineTiles")
      .def(py::init([](int width, int height) { return TilesHandle{{}, width, height}; }),
           arg("width"), arg("height"));
  py::class_<NetworkHandle>(module, "Network")
      .def(py::init(&make_network), arg("tiles"), arg("roles"), arg("signals"),
           py::keep_alive<1, 2>())
      .def("finds_battery", finds_battery, arg("cells"), arg("arrays"))
      .def("update", update, arg("cells"), arg("arrays"), arg("controls"))
      .def("forget", [](NetworkHandle& self) { self.network.forget(); });
  py::class_<BeltsHandle>(module, "Belts")
      .def(py::init(&make_belts), arg("tiles"), arg("speeds"), py::keep_alive<1, 2>())
      .def("convey", convey, arg("cells"), arg("tick"));
});

}  // namespace
}  // namespace pixelcore::bindings
