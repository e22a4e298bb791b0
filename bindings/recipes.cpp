#include <cstring>

#include "body_cells.hpp"
#include "cells.hpp"
#include "module.hpp"
#include "planes.hpp"
#include "recipes/kernels.hpp"

namespace pixelcore::bindings {
namespace {

using recipes::Book;

// Reads a table whose rows are the fields of `Row`, in order.
template <class Row, class Field = std::int32_t>
std::vector<Row> rows_of(const py::handle& source, const char* name) {
  const auto array = source.attr(name).cast<Array<Field>>();
  require(array.ndim() >= 1 && (sizeof(Row) == sizeof(Field) ||
                                array.shape(array.ndim() - 1) * sizeof(Field) == sizeof(Row)),
          "a table of the book has the wrong width");
  std::vector<Row> rows(array.nbytes() / sizeof(Row));
  if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), array.data(), array.nbytes());
  return rows;
}

template <class Rows>
void require_range(int first, int end, const Rows& rows) {
  require(0 <= first && first <= end && end <= std::ssize(rows), "the book points outside itself");
}

void check_recipe(const Book& book, const recipes::Recipe& recipe) {
  for (const int group : {recipe.near, recipe.not_near}) {
    require(group >= recipes::kAny && group < std::ssize(book.groups) / book.count,
            "a recipe has an unknown group");
  }
  for (const recipes::Outcome& outcome : recipe.outcomes) {
    require_range(outcome.first_product, outcome.end_product, book.products);
    require(outcome.first_product < outcome.end_product, "a recipe has no product");
    require(outcome.memory_source >= recipes::kOwn && outcome.memory_source <= recipes::kSecondId,
            "a recipe has an unknown source of memory");
  }
}

Book make_book(const CellsHandle& handle, const py::object& source) {
  Book book;
  const auto new_memory = rows_of<std::uint8_t, std::uint8_t>(source, "new_memory");
  book.count = static_cast<int>(new_memory.size());
  require(book.count >= 1 && book.count <= kMaxMaterials, "expected 1 to 256 materials");
  std::ranges::copy(new_memory, book.new_memory.begin());
  book.recipes = rows_of<recipes::Recipe>(source, "recipes");
  book.products = rows_of<recipes::Product>(source, "products");
  book.entries = rows_of<recipes::Entry>(source, "entries");
  book.pairs = rows_of<recipes::Pair>(source, "pairs");
  book.sides = rows_of<std::uint8_t, std::uint8_t>(source, "sides");
  book.groups = rows_of<std::uint8_t, std::uint8_t>(source, "groups");
  require(
      std::ssize(book.pairs) == book.count * book.count && book.sides.size() == book.pairs.size(),
      "the pairs do not fit the materials");
  for (const auto [first, end] : book.pairs) require_range(first, end, book.entries);
  for (const auto& entry : book.entries)
    require_range(entry.recipe, entry.recipe + 1, book.recipes);
  for (const auto product : book.products) {
    require(product.material >= recipes::kRemembered, "a recipe has an unknown product");
  }
  for (const auto& recipe : book.recipes) check_recipe(book, recipe);
  recipes::add_short_cuts(book, handle.cells.rules);
  require(!book.agents.has[kAir], "air cannot be an agent");
  return book;
}

// Points at cell (0, 0) of a plane with its border, or is null for `None`.
template <class T>
T* added_plane(const Cells& cells, py::handle given) {
  if (given.is_none()) return nullptr;
  require(Array<T>::check_(given), "a plane has the wrong type or is not contiguous");
  auto array = py::reinterpret_borrow<Array<T>>(given);
  return without_border(cells, writable_view(array)).data;
}

// Findings, with what `apply` must check of the window that they were made in.
struct HeldFindings {
  recipes::Findings findings;
  const Book* book;
  int width, height;
};

py::object find(const CellsHandle& handle, py::handle bodies, const Book& book, py::handle memory,
                const Array<std::uint32_t>& pixel_memory, py::handle charge, std::int64_t tick) {
  const Cells& cells = handle.cells;
  require(book.count == cells.rules.count, "the book is of other materials");
  const auto words = view(pixel_memory);
  require(words.width == 2, "expected rows of a pixel and its word");
  const recipes::Senses senses{added_plane<std::uint16_t>(cells, memory),
                               {reinterpret_cast<const recipes::PixelWord*>(words.data),
                                static_cast<std::size_t>(words.height)},
                               added_plane<std::uint8_t>(cells, charge)};
  auto findings =
      without_gil(recipes::find, cells, checked_body_cells(cells, bodies), book, senses, tick);
  if (findings.waiting.empty()) return py::none();
  return py::cast(HeldFindings{std::move(findings), &book, cells.width, cells.height});
}

py::tuple apply(const CellsHandle& handle, py::handle bodies, const Book& book, HeldFindings& held,
                std::int64_t tick) {
  const Cells& cells = handle.cells;
  require(held.book == &book && held.width == cells.width && held.height == cells.height,
          "the findings are of another world");
  const auto results = without_gil(recipes::apply, cells, checked_body_cells(cells, bodies), book,
                                   held.findings, tick);
  py::list blasts;
  for (const auto [x, y, radius] : results.blasts) blasts.append(py::make_tuple(x, y, radius));
  return py::make_tuple(spots_to_array(results.cuts), spots_to_array(results.traded),
                        to_array(results.memories, 3), blasts);
}

void forget(const CellsHandle& handle, Array<std::uint16_t>& memory, Array<bool>& flags,
            bool adopt) {
  const Cells& cells = handle.cells;
  const auto tiles = checked_tiles(cells, writable_view(flags));
  without_gil(recipes::forget, cells, added_plane<std::uint16_t>(cells, memory), tiles, adopt);
}

const Submodule submodule("recipes", [](py::module_& module) {
  using py::arg;
  py::class_<Book>(module, "Book").def(py::init(&make_book), arg("cells"), arg("tables"));
  py::class_<HeldFindings>(module, "Findings");
  module.def("find", find, arg("cells"), arg("bodies"), arg("book"), arg("memory"),
             arg("pixel_memory"), arg("charge"), arg("tick"));
  module.def("apply", apply, arg("cells"), arg("bodies"), arg("book"), arg("findings"),
             arg("tick"));
  module.def("forget", forget, arg("cells"), arg("memory").noconvert(), arg("tiles").noconvert(),
             arg("adopt"));
});

}  // namespace
}  // namespace pixelcore::bindings
