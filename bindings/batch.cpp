#include "batch/batch.hpp"

#include <pybind11/stl.h>

#include <cstring>

#include "module.hpp"
#include "records.hpp"

namespace pixelcore::bindings {
namespace {

using batch::Batch;
using batch::Box;
using batch::Chosen;
using batch::Rows;
using batch::Saved;
using Bytes = Array<std::uint8_t>;
using Numbers = Array<std::int32_t>;
using Seeds = std::optional<Array<std::uint64_t>>;

Batch* make_batch(const CellsHandle& handle, int count, std::uint64_t seed, int threads,
                  const recipes::Book* book,
                  const std::optional<std::pair<Bytes, Bytes>>& circuitry,
                  const std::optional<machines::Belts::Speeds>& speeds,
                  const std::optional<Array<air::Airborne>>& traits) {
  require(count >= 1 && threads >= 1, "expected at least one world and one thread");
  require(!book || book->count == handle.cells.rules.count, "the book is of other materials");
  batch::Kit kit;
  kit.cells = handle.cells;
  kit.layout = batch::Layout::for_storage(kit.cells);
  if (book) kit.book = *book;
  if (circuitry) kit.roles = checked_roles(circuitry->first, circuitry->second);
  if (speeds) kit.belt_speeds = checked_speeds(*speeds);
  if (traits) kit.traits = to_vector(checked_traits(*traits));
  return without_gil([&] { return new Batch(std::move(kit), count, seed, threads); });
}

Chosen any_of(const Batch& self, const Numbers& worlds) {
  for (const int n : flat(worlds)) require(n >= 0 && n < self.size(), "there is no such world");
  return flat(worlds);
}

Chosen distinct(const Batch& self, const Numbers& worlds) {
  require(!self.repeats(flat(worlds)), "a world is chosen twice");
  return any_of(self, worlds);
}

// A row is `length` values of `Row`, which is made of the array's values.
template <class Row, class Value>
Rows<Row> rows_of(std::span<const Value> values, std::size_t rows, std::size_t length = 1) {
  const std::size_t each = length * sizeof(Row) / sizeof(Value);
  require(values.size() == each || values.size() == rows * each,
          "expected one row, or one for each");
  return {reinterpret_cast<const Row*>(values.data()),
          static_cast<std::ptrdiff_t>(values.size() == each ? 0 : length)};
}

Rows<std::uint8_t> checked_ids(const Batch& self, const Bytes& ids, std::size_t rows,
                               std::size_t length = 1) {
  require(batch::highest_id(flat(ids)) < self.kit().cells.rules.count, "unknown material id");
  return rows_of<std::uint8_t>(flat(ids), rows, length);
}

Rows<Box> checked_boxes(const Batch& self, const Numbers& array, std::size_t rows) {
  const Cells& cells = self.kit().cells;
  const auto boxes = rows_of<Box>(flat(array), rows);
  for (std::size_t n = 0; n < rows; ++n) {
    const auto [x, y, width, height] = boxes[n];
    require((x | y | width | height) >= 0 && width <= cells.width - x && height <= cells.height - y,
            "a box reaches outside the window");
  }
  return boxes;
}

Rows<std::uint64_t> checked_seeds(const Seeds& seeds, std::size_t rows) {
  return seeds ? rows_of<std::uint64_t>(flat(*seeds), rows) : Rows<std::uint64_t>{};
}

std::size_t area_of(const Batch& self) {
  return static_cast<std::size_t>(self.kit().cells.width) * self.kit().cells.height;
}

template <class T>
T* checked_out(const Batch& self, Array<T>& out) {
  require(static_cast<std::size_t>(out.size()) == self.size() * area_of(self),
          "expected a value for each cell of each world");
  return out.mutable_data();
}

int count_busy(const Batch& self, const Numbers& worlds) {
  return self.count_busy(any_of(self, worlds));
}

void step(Batch& self, const Numbers& worlds, std::int64_t ticks) {
  require(ticks >= 0 && ticks <= std::int64_t{1} << 32, "the ticks are out of range");
  without_gil(std::mem_fn(&Batch::step), self, distinct(self, worlds), ticks);
}

void reset(Batch& self, const Numbers& worlds, const std::optional<Bytes>& ids,
           const Seeds& seeds) {
  without_gil(std::mem_fn(&Batch::reset), self, distinct(self, worlds),
              ids ? checked_ids(self, *ids, worlds.size(), area_of(self)) : Rows<std::uint8_t>{},
              checked_seeds(seeds, worlds.size()));
}

void restore(Batch& self, const Numbers& worlds, const std::vector<const Saved*>& states,
             const Seeds& seeds) {
  const Cells& cells = self.kit().cells;
  for (const Saved* saved : states) {
    require(saved && saved->width == cells.width && saved->height == cells.height &&
                saved->materials == cells.rules.count,
            "a state is of another kind of world");
    require(self.kit().is_dynamic() || saved->state.wind.empty() + saved->state.field.empty() == 2,
            "a state has dynamic fluids");
    require(self.kit().book || saved->state.planes[batch::kMemory].empty(), "a state has memories");
  }
  without_gil(std::mem_fn(&Batch::restore), self, distinct(self, worlds),
              rows_of<const Saved*>(std::span(states), worlds.size()),
              checked_seeds(seeds, worlds.size()));
}

std::vector<Saved> save(const Batch& self, const Numbers& worlds) {
  return without_gil(std::mem_fn(&Batch::save), self, any_of(self, worlds));
}

void fill(Batch& self, const Numbers& worlds, const Numbers& boxes, const Bytes& materials) {
  without_gil(std::mem_fn(&Batch::fill), self, any_of(self, worlds),
              checked_boxes(self, boxes, worlds.size()),
              checked_ids(self, materials, worlds.size()));
}

void push(Batch& self, const Numbers& worlds, const Numbers& boxes,
          const Array<double>& velocities) {
  for (const double speed : flat(velocities)) checked_pace(speed, 0);
  without_gil(std::mem_fn(&Batch::push), self, any_of(self, worlds),
              checked_boxes(self, boxes, worlds.size()),
              rows_of<fluids::Pace>(flat(velocities), worlds.size()));
}

void read(const Batch& self, Bytes& out) {
  without_gil(std::mem_fn(&Batch::read), self, checked_out(self, out));
}

void read_temperature(const Batch& self, Array<float>& out, float heat_per_degree, float room) {
  without_gil(std::mem_fn(&Batch::read_temperature), self, checked_out(self, out), heat_per_degree,
              room);
}

Array<std::int64_t> count(const Batch& self, const Bytes& materials,
                          const std::optional<Numbers>& boxes) {
  Array<std::int64_t> counts(self.size());
  without_gil(std::mem_fn(&Batch::count), self, checked_ids(self, materials, self.size()),
              boxes ? checked_boxes(self, *boxes, self.size()) : Rows<Box>{},
              counts.mutable_data());
  return counts;
}

// A state's arrays go by the names that the forms of a lone world's parts give them.

template <class Visit>
void for_each_plane(Visit visit) {
  visit("material", batch::kMaterial, std::uint8_t{});
  visit("look", batch::kLook, std::uint8_t{});
  visit("rank", batch::kRank, std::int8_t{});
  visit("motion", batch::kMotion, std::uint8_t{});
  visit("heat", batch::kHeat, std::int16_t{});
  visit("memory", batch::kMemory, std::uint16_t{});
  visit("charge", batch::kCharge, std::uint8_t{});
}

py::dict unpack(const Saved& saved) {
  using namespace py::literals;
  const batch::State& state = saved.state;
  py::dict grid("seed"_a = state.seed);
  for_each_plane([&]<class T>(const char* name, batch::Plane plane, T) {
    const T* const corner = saved.layout.corner<T>(state.planes, plane);
    if (!corner) return;
    const py::ssize_t rows =
        saved.layout.keeps_band(plane) ? saved.layout.band_rows(state.planes, plane) : saved.height;
    Array<T> whole({saved.height, saved.width});
    std::fill_n(whole.mutable_data(), whole.size(), T{});
    for (py::ssize_t y = 0; y < rows; ++y) {
      std::copy_n(corner + y * saved.layout.stride, saved.width,
                  whole.mutable_data(state.band_tops[plane] + y));
    }
    grid[name] = whole;
  });
  return py::dict("tick"_a = state.tick, "grid"_a = grid,
                  "grains"_a = py::dict("flying"_a = to_array(state.flying),
                                        "reserve"_a = to_array(state.reserve)),
                  "fluids"_a = py::dict("tiles"_a = to_array(state.field),
                                        "fractions"_a = to_array(state.fractions)),
                  "air"_a = py::dict("tiles"_a = to_array(state.wind),
                                     "pockets"_a = to_array(saved.sealed.pockets),
                                     "runs"_a = to_array(saved.sealed.runs)));
}

template <class T>
Array<T> records(const py::dict& tree, const char* part, const char* name) {
  if (!tree.contains(part) || !tree[part].contains(name)) return Array<T>(0);
  return tree[part][name].cast<Array<T>>();
}

Saved pack(const Batch& self, const py::dict& tree) {
  const batch::Kit& kit = self.kit();
  const Cells& cells = kit.cells;
  Saved saved{{}, {}, kit.layout, cells.width, cells.height, cells.rules.count};
  batch::State& state = saved.state;
  const py::dict grid = tree["grid"];
  state.tick = tree["tick"].cast<std::int64_t>();
  require(state.tick >= 0, "the tick is negative");
  state.seed = grid.contains("seed") ? grid["seed"].cast<std::uint64_t>() : 0;
  state.planes = batch::blank_planes(cells, kit.layout);
  for_each_plane([&]<class T>(const char* name, batch::Plane plane, T) {
    if (!grid.contains(name)) return;
    const auto array = grid[name].cast<Array<T>>();
    const auto rows = view(array);
    require(rows.width == cells.width && rows.height == cells.height,
            "a plane has the wrong shape");
    if (state.planes[plane].empty()) kit.layout.clear(state.planes, plane);
    for (int y = 0; y < rows.height; ++y) {
      std::memcpy(kit.layout.corner<T>(state.planes, plane) + y * kit.layout.stride, rows.row(y),
                  rows.width * sizeof(T));
    }
  });
  checked_ids(self, grid["material"].cast<Bytes>(), 1, area_of(self));
  state.flying = to_vector(checked_grains(cells, records<Grain>(tree, "grains", "flying")));
  state.reserve = to_vector(checked_grains(cells, records<Grain>(tree, "grains", "reserve")));
  state.field =
      to_vector(checked_field(cells, records<fluids::FieldTile>(tree, "fluids", "tiles")));
  state.fractions = to_vector(flat(records<fluids::Fraction>(tree, "fluids", "fractions")));
  state.wind = to_vector(flat(records<batch::WindTile>(tree, "air", "tiles")));
  for (const batch::WindTile& tile : state.wind) {
    require(cells.tiles.contains(tile.column, tile.row), "a tile is outside the window");
  }
  saved.sealed = checked_pockets(cells, records<air::Pocket>(tree, "air", "pockets"),
                                 records<air::Run>(tree, "air", "runs"));
  return saved;
}

const Submodule submodule("batch", [](py::module_& module) {
  using py::arg;
  PYBIND11_NUMPY_DTYPE(batch::WindTile, column, row, timer, blocks);
  const arg worlds("worlds"), seeds("seeds"), boxes("boxes"), materials("materials");
  const arg out = arg("out").noconvert();
  py::class_<Saved>(module, "Saved")
      .def_property_readonly("tick", [](const Saved& saved) { return saved.state.tick; })
      .def("unpack", unpack);
  py::class_<Batch>(module, "Batch")
      .def(py::init(&make_batch), arg("cells"), arg("count"), arg("seed"), arg("threads"),
           arg("book"), arg("circuitry"), arg("speeds"), arg("traits"))
      .def("count_busy", count_busy, worlds)
      .def("step", step, worlds, arg("ticks"))
      .def("reset", reset, worlds, arg("ids"), seeds)
      .def("restore", restore, worlds, arg("states"), seeds)
      .def("save", save, worlds)
      .def("pack", pack, arg("tree"))
      .def("fill", fill, worlds, boxes, materials)
      .def("push", push, worlds, boxes, arg("velocities"))
      .def("read", read, out)
      .def("read_temperature", read_temperature, out, arg("heat_per_degree"), arg("room"))
      .def("count", count, materials, boxes);
});

}  // namespace
}  // namespace pixelcore::bindings
