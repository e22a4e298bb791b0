#include <pybind11/stl.h>

#include <optional>

#include "air/state.hpp"
#include "body_arrays.hpp"
#include "characters/kernels.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using characters::Character;
using characters::Load;
using characters::Strike;
using Numbers = Array<std::int64_t>;
using Field = Array<fluids::FieldTile>;

bool within(std::int64_t value, std::int64_t limit) { return value >= -limit && value <= limit; }

void check(const Character& character) {
  using namespace characters;
  constexpr std::int64_t kFarthest = std::int64_t{1} << 33;
  bool holds = character.mass > 0 && character.step_height >= 0 &&
               character.step_height <= kLargest && character.acceleration >= 0 &&
               character.acceleration <= 4 * kFastest && within(character.pace, kFastest) &&
               within(character.press, kFastest) && within(character.effort, kFastest) &&
               character.struck_ticks >= 0;
  for (const int axis : {kX, kY}) {
    holds &= character.size[axis] >= 1 && character.size[axis] <= kLargest &&
             within(character.corner[axis], kFarthest * kCell) &&
             within(character.perch[axis], kFarthest) &&
             within(character.velocity[axis], kFastest) &&
             within(character.drift[axis], 2 * kFastest);
  }
  require(holds, "a character is out of range");
}

characters::Scene scene_of(const CellsHandle& grid, const ArraysHandle& arrays,
                           const Numbers& belts) {
  require(belts.size() == kMaxMaterials &&
              std::ranges::all_of(flat(belts), [](auto speed) { return within(speed, 1 << 24); }),
          "expected a speed for each id");
  return {grid.cells, fitted(grid, arrays), flat(belts), {}, {}};
}

View2D<const float> layer_of(const Cells& cells, const Array<float>& wind, air::Layer layer) {
  const int width = cells.tiles.width * fluids::kBlocks + 2;
  const int height = cells.tiles.height * fluids::kBlocks + 2;
  require(wind.ndim() == 3 && wind.shape(0) == air::kLayers && wind.shape(1) == height &&
              wind.shape(2) == width,
          "the wind does not fit the window");
  return {wind.data(static_cast<int>(layer)), width, height, width};
}

py::object step(const CellsHandle& grid, const ArraysHandle& arrays, const Numbers& belts,
                const Field& field, const std::optional<Array<float>>& wind, Array<Character>& rows,
                Array<std::uint32_t>& changes, Numbers& stamps) {
  const Cells& cells = grid.cells;
  characters::Scene scene = scene_of(grid, arrays, belts);
  scene.field = flat(field);
  if (wind) scene.wind = {layer_of(cells, *wind, air::kU), layer_of(cells, *wind, air::kV)};
  const characters::Naps naps{writable_view(changes), writable_flat(stamps)};
  require(naps.changes.width == cells.tiles.width && naps.changes.height == cells.tiles.height &&
              stamps.size() == rows.size(),
          "expected a count for each tile and a stamp for each character");
  for (const Character& character : flat(rows)) check(character);
  const auto [loads, strikes] = without_gil(characters::step, scene, writable_flat(rows), naps);
  if (loads.empty() && strikes.empty()) return py::none();
  return py::make_tuple(to_array(loads), to_array(strikes));
}

void place(const CellsHandle& grid, const ArraysHandle& arrays, const Numbers& belts,
           Array<Character>& rows) {
  for (Character& character : writable_flat(rows)) {
    check(character);
    characters::place(scene_of(grid, arrays, belts), character);
  }
}

py::tuple touch(const CellsHandle& grid, std::array<int, 4> edges, const Array<Grain>& grains) {
  const auto box = bodies::Box{edges[0], edges[1], edges[2], edges[3]};
  const auto [amounts, hottest] = characters::touch(
      grid.cells, box.within(bodies::window(grid.cells)), checked_grains(grid.cells, grains));
  py::dict found;
  for (int material = 0; material < kMaxMaterials; ++material) {
    if (amounts[material]) found[py::int_(material)] = amounts[material];
  }
  return py::make_tuple(found, hottest);
}

const Submodule submodule("characters", [](py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Character, id, corner, size, velocity, drift, perch, step_height,
                       acceleration, pace, on_ground, carrier, stranded, press, effort, struck_by,
                       struck_ticks, way_out, mass, submerged);
  PYBIND11_NUMPY_DTYPE(Load, id, force, kick);
  PYBIND11_NUMPY_DTYPE(Strike, character, body, x, y, speed);
  const auto writable = [](const char* name) { return py::arg(name).noconvert(); };
  const py::arg cells("cells"), bodies("bodies"), belts("belts"), rows = writable("rows");
  module.def("step", step, cells, bodies, belts, py::arg("field"), py::arg("wind"), rows,
             writable("changes"), writable("stamps"));
  module.def("place", place, cells, bodies, belts, rows);
  module.def("touch", touch, cells, py::arg("box"), py::arg("grains"));
});

}  // namespace
}  // namespace pixelcore::bindings
