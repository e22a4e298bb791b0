#include <cmath>

#include "body_arrays.hpp"
#include "module.hpp"
#include "queries/surveys.hpp"

namespace pixelcore::bindings {
namespace {

using Doubles = Array<double>;
using Int32s = Array<std::int32_t>;
using Int64s = Array<std::int64_t>;
using queries::Point;

Point checked_point(double x, double y) {
  require(std::abs(x) < 1e12 && std::abs(y) < 1e12, "a point is out of range");
  return {x, y};
}

View2D<const double> rows_of(const Doubles& array, int width, py::ssize_t count) {
  const auto rows = view(array);
  require(rows.width == width && rows.height == count, "an array has the wrong shape");
  return rows;
}

queries::Obstacles obstacles_of(const CellsHandle& grid, const ArraysHandle& arrays, int states,
                                const Int64s& ignored, const Doubles& boxes) {
  const auto owner = fitted(grid, arrays).owner;
  require(ignored.size() % 2 == 0 && boxes.size() % 4 == 0, "an array has the wrong shape");
  return {
      states, {owner.data, owner.width, owner.height, owner.stride}, flat(ignored), flat(boxes)};
}

py::object cast(const CellsHandle& grid, const ArraysHandle& arrays, int states,
                const Int64s& ignored, const Doubles& boxes, double x0, double y0, double x1,
                double y1) {
  // One ray takes less time than letting go of the GIL would.
  const auto met = queries::cast(grid.cells, obstacles_of(grid, arrays, states, ignored, boxes),
                                 checked_point(x0, y0), checked_point(x1, y1));
  if (met.material < 0 && met.box < 0) return py::none();
  return py::make_tuple(met.point[0], met.point[1], met.normal[0], met.normal[1], met.material,
                        met.pixel, met.box);
}

py::tuple cast_all(const CellsHandle& grid, const ArraysHandle& arrays, int states,
                   const Int64s& ignored, const Doubles& boxes, const Doubles& start_array,
                   const Doubles& end_array) {
  const py::ssize_t count = view(start_array).height;
  const auto starts = rows_of(start_array, 2, count), ends = rows_of(end_array, 2, count);
  const auto obstacles = obstacles_of(grid, arrays, states, ignored, boxes);
  Doubles points({count, py::ssize_t{2}}), normals({count, py::ssize_t{2}});
  Int64s materials(count), struck_boxes(count);
  Array<std::uint32_t> pixels(count);
  const auto point = writable_flat(points), normal = writable_flat(normals);
  const auto material = writable_flat(materials), box = writable_flat(struck_boxes);
  const auto pixel = writable_flat(pixels);
  without_gil([&] {
    for (int n = 0; n < count; ++n) {
      const Point start = checked_point(starts.at(0, n), starts.at(1, n));
      const Point end = checked_point(ends.at(0, n), ends.at(1, n));
      const auto met = queries::cast(grid.cells, obstacles, start, end);
      std::ranges::copy(met.point, &point[2 * n]);
      std::ranges::copy(met.normal, &normal[2 * n]);
      material[n] = met.material;
      pixel[n] = met.pixel;
      box[n] = met.box;
    }
  });
  return py::make_tuple(points, normals, materials, pixels, struck_boxes);
}

Array<std::uint16_t> count_tiles(const CellsHandle& grid, const Int64s& tile_array) {
  const Cells& cells = grid.cells;
  const auto tiles = flat(tile_array);
  for (const std::int64_t tile : tiles) {
    require(tile >= 0 && tile < cells.tiles.width * cells.tiles.height, "no such tile");
  }
  Array<std::uint16_t> array({std::ssize(tiles), py::ssize_t{cells.rules.count}});
  const auto rows = writable_view(array);
  without_gil([&] {
    for (int n = 0; n < rows.height; ++n) {
      const auto [row, column] = std::div(static_cast<int>(tiles[n]), cells.tiles.width);
      std::array<std::uint16_t, kMaxMaterials> counts{};
      queries::count_tile(cells, column, row, counts.data());
      std::copy_n(counts.begin(), rows.width, rows.row(n));
    }
  });
  return array;
}

Int64s count_shown(const CellsHandle& grid, int x, int y, const Array<bool>& mask) {
  std::array<std::int64_t, kMaxMaterials> counts{};
  without_gil(queries::count_shown, grid.cells, Spot{x, y}, checked_mask(grid.cells, x, y, mask),
              counts.data());
  return Int64s(grid.cells.rules.count, counts.data());
}

Int32s find_alight(const CellsHandle& grid, const Int32s& known) {
  return to_array(without_gil(queries::find_alight, grid.cells, flat(known)));
}

Int32s struck_materials(const CellsHandle& grid, const ArraysHandle& handle,
                        const Int64s& row_array, const Doubles& point_array) {
  const auto& arrays = fitted(grid, handle);
  const auto rows = flat(row_array);
  const auto points = rows_of(point_array, 2, std::ssize(rows));
  std::vector<std::int32_t> materials;
  for (int n = 0; n < points.height; ++n) {
    require(rows[n] < std::ssize(arrays.bodies), "no such body");
    const bodies::Body* body = rows[n] < 0 ? nullptr : &arrays.bodies[rows[n]];
    if (body) check(arrays, *body);
    const Point point{points.at(0, n), points.at(1, n)};
    require(std::abs(point[0]) < 1e9 && std::abs(point[1]) < 1e9, "a point is out of range");
    materials.push_back(queries::struck_material(grid.cells, arrays, body, point));
  }
  return to_array(materials);
}

const Submodule submodule("queries", [](py::module_& module) {
  using py::arg;
  const arg cells("cells"), arrays("arrays");
  module.def("cast", cast, cells, arrays, arg("states"), arg("ignored"), arg("boxes"), arg("x0"),
             arg("y0"), arg("x1"), arg("y1"));
  module.def("cast_all", cast_all, cells, arrays, arg("states"), arg("ignored"), arg("boxes"),
             arg("starts"), arg("ends"));
  module.def("count_tiles", count_tiles, cells, arg("tiles"));
  module.def("count_shown", count_shown, cells, arg("x"), arg("y"), arg("mask"));
  module.def("find_alight", find_alight, cells, arg("known"));
  module.def("struck_materials", struck_materials, cells, arrays, arg("rows"), arg("points"));
});

}  // namespace
}  // namespace pixelcore::bindings
