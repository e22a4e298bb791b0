#include <pybind11/stl.h>

#include <bit>
#include <cstring>
#include <map>

#include "body_cells.hpp"
#include "cells.hpp"
#include "grid/edits.hpp"
#include "grid/vectors.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using Bytes = Array<std::uint8_t>;
using MaskArray = Array<bool>;

const std::map<std::string, Vectors> kVectorNames = {
    {"avx2", Vectors::kAvx2}, {"baseline", Vectors::kBaseline}, {"portable", Vectors::kPortable}};

std::vector<std::string> vector_builds() {
  std::vector<std::string> names;
  for (const auto& [name, vectors] : kVectorNames) {
    if (can_run(vectors)) names.push_back(name);
  }
  return names;
}

template <class T>
Array<T> exact(const py::handle& owner, const char* name) {
  const py::object array = owner.attr(name);
  require(Array<T>::check_(array), "an array has the wrong type or is not contiguous");
  return py::reinterpret_borrow<Array<T>>(array);
}

template <class T>
T* plane(const py::handle& planes, const char* name, const Cells& cells, py::list& owners) {
  auto array = exact<T>(planes, name);
  owners.append(array);
  const auto whole = writable_view(array);
  require(whole.width == cells.stride && whole.height == cells.height + 2 * kBorderRows,
          "a plane has the wrong shape");
  return &whole.at(kBorderColumns, kBorderRows);
}

// Matches columns by name, so the two languages need not agree on an order.
std::vector<Rule> rules_by_material(const py::array& table) {
  const py::list names = py::str(Rule::kColumnNames).attr("replace")(",", " ").attr("split")();
  const py::dict fields = table.dtype().attr("fields");
  require(py::set(names).equal(py::set(fields)),
          "the columns of rules.py are not those of rules.hpp");
  require(table.ndim() == 1, "expected a row for each material");
  using Row = std::array<std::int32_t, sizeof(Rule) / sizeof(std::int32_t)>;
  std::vector<Row> rows(table.size());
  const auto int32 = py::dtype::of<std::int32_t>();
  for (std::size_t column = 0; column < names.size(); ++column) {
    const py::tuple field = fields[names[column]];
    require(int32.equal(field[0]), "a column of the rules is not of int32");
    const char* value = static_cast<const char*>(table.data()) + field[1].cast<int>();
    const py::ssize_t stride = table.strides(0);
    for (Row& row : rows) {
      std::memcpy(&row[column], value, sizeof row[column]);
      value += stride;
    }
  }
  std::vector<Rule> rules;
  for (const Row& row : rows) rules.push_back(std::bit_cast<Rule>(row));
  return rules;
}

Rules checked_rules(const py::handle& source) {
  Rules rules;
  const auto table = rules_by_material(source.attr("materials"));
  require(table.size() >= 1 && table.size() <= kMaxMaterials, "expected 1 to 256 materials");
  rules.count = static_cast<int>(table.size());
  std::ranges::copy(table, rules.of.begin());
  const auto copy = [&]<class T>(const char* name, std::vector<T>& into) {
    const auto array = exact<T>(source, name);
    into.assign(array.data(), array.data() + array.size());
  };
  copy("chances", rules.chances);
  copy("products", rules.products);
  copy("textures", rules.textures);
  const auto pairs = static_cast<std::size_t>(rules.count * rules.count);
  require(rules.chances.size() == pairs && rules.products.size() == 2 * pairs,
          "the reaction tables do not fit the materials");
  rules.blast_flame = source.attr("blast_flame").cast<std::uint8_t>();
  rules.air_rank = rules.top_gas_rank = static_cast<std::int8_t>(rules[kAir].rank);
  const auto sheets = static_cast<int>(rules.textures.size()) / (kTextureSide * kTextureSide);
  for (const Rule& rule : table) {
    require(rule.texture >= 0 && rule.texture < sheets, "a material has an unknown texture");
    if (rule.state == kGas && rule.rank > rules.top_gas_rank) {
      rules.top_gas_rank = static_cast<std::int8_t>(rule.rank);
    }
  }
  return rules;
}

CellsHandle make_cells(const py::object& planes, const py::object& rules, std::uint64_t seed,
                       std::int64_t left, std::int64_t top, int threads,
                       const std::string& vectors) {
  Cells cells;
  cells.width = planes.attr("width").cast<int>();
  cells.height = planes.attr("height").cast<int>();
  require(cells.width > 0 && cells.height > 0 && cells.width <= 16384 && cells.height <= 16384,
          "the window has an impossible size");
  const int columns = (cells.width + kTile - 1) / kTile, rows = (cells.height + kTile - 1) / kTile;
  cells.stride = columns * kTile + 2 * kBorderColumns;
  py::list owners;
  cells.material = plane<std::uint8_t>(planes, "material", cells, owners);
  cells.look = plane<std::uint8_t>(planes, "look", cells, owners);
  cells.rank = plane<std::int8_t>(planes, "rank", cells, owners);
  cells.motion = plane<std::uint8_t>(planes, "motion", cells, owners);
  cells.heat = plane<std::int16_t>(planes, "heat", cells, owners);
  if (py::hasattr(planes, "charge")) {
    cells.charge = plane<std::uint8_t>(planes, "charge", cells, owners);
  }
  auto tiles = exact<std::uint16_t>(planes, "tiles");
  owners.append(tiles);
  cells.tiles = writable_view(tiles);
  require(cells.tiles.width == columns && cells.tiles.height == rows, "the tiles do not fit");
  require(left % kTile == 0 && top % kTile == 0, "the window must start on a tile");
  const auto build = kVectorNames.find(vectors);
  require(build != kVectorNames.end() && can_run(build->second), "these vectors cannot run here");
  cells.rules = checked_rules(rules);
  cells.seed = seed;
  cells.left = left;
  cells.top = top;
  cells.threads = std::max(threads, 1);
  cells.vectors = build->second;
  return {std::move(cells), py::tuple(owners)};
}

Array<std::int32_t> paint(const CellsHandle& handle, std::int64_t tick, int x, int y,
                          const MaskArray& mask_array, const Bytes& id_array) {
  const auto mask = checked_mask(handle.cells, x, y, mask_array);
  const auto ids = view(id_array);
  require(id_array.size() == 1 || (ids.width == mask.width && ids.height == mask.height),
          "expected one id, or one for each cell of the mask");
  require(id_array.size() == 0 || std::ranges::max(flat(id_array)) < handle.cells.rules.count,
          "unknown material id");
  return spots_to_array(without_gil(grid::paint, handle.cells, tick, Spot{x, y}, mask, ids));
}

void set_heat(const CellsHandle& handle, int x, int y, const MaskArray& mask, std::int16_t heat) {
  without_gil(grid::set_heat, handle.cells, Spot{x, y}, checked_mask(handle.cells, x, y, mask),
              heat);
}

void ignite(const CellsHandle& handle, py::handle bodies, int x, int y, const MaskArray& mask) {
  without_gil(grid::ignite, handle.cells, checked_body_cells(handle.cells, bodies), Spot{x, y},
              checked_mask(handle.cells, x, y, mask));
}

const Submodule submodule("grid", [](py::module_& module) {
  using py::arg;
  PYBIND11_NUMPY_DTYPE(Grain, x, y, vx, vy, heat, material, look);
  py::class_<CellsHandle>(module, "Cells")
      .def(py::init(&make_cells), arg("planes"), arg("rules"), arg("seed"), arg("left"), arg("top"),
           arg("threads"), arg("vectors"));
  module.def("vector_builds", vector_builds);
  module.def("paint", paint, arg("cells"), arg("tick"), arg("x"), arg("y"), arg("mask"),
             arg("ids"));
  module.def("set_heat", set_heat, arg("cells"), arg("x"), arg("y"), arg("mask"), arg("heat"));
  module.def("ignite", ignite, arg("cells"), arg("bodies"), arg("x"), arg("y"), arg("mask"));
});

}  // namespace
}  // namespace pixelcore::bindings
