// Reactions with conditions or effects. They share their marks with the plain reactions, whose pass
// clears them. So a tick calls `find` before that pass, and `apply` after it.
#pragma once

#include <span>
#include <vector>

#include "automaton/blast.hpp"
#include "grid/body_cells.hpp"
#include "recipes/book.hpp"

namespace pixelcore::recipes {

// A word of memory has the material in its high byte, and counts only for a cell of that material.
// A cell with no such word has the memory of a new cell.
constexpr int kMaterialShift = 8;

struct PixelWord {
  std::uint32_t pixel, word;
};

// What conditions read besides the cells. Each plane is indexed as those are, and may be null.
struct Senses {
  const std::uint16_t* memory = nullptr;    // of terrain
  std::span<const PixelWord> pixel_memory;  // in the order of the pixels
  const std::uint8_t* charge = nullptr;
};

struct Reactant {
  Spot at;
  std::uint8_t material, memory;
};

// A reaction whose conditions hold and whose chance has come up.
struct Firing {
  std::array<Reactant, 2> reactants;
  std::int32_t recipe, turn;
  std::uint64_t draw;
};

struct Findings {
  std::vector<Firing> firings;
  std::vector<Spot> waiting;  // the corners of the tiles in which the dice could change something
};

// It changes no cell and no mark.
Findings find(const Cells& cells, const BodyCells& bodies, const Book& book, const Senses& senses,
              std::int64_t tick);

struct Results {
  std::vector<Spot> cuts, traded;      // as for plain reactions
  std::vector<std::int32_t> memories;  // x, y and a word, or 0, for the caller to store
  std::vector<automaton::Explosion> blasts;
};

// Carries out each firing whose cells have not changed yet in this tick.
Results apply(const Cells& cells, const BodyCells& bodies, const Book& book, Findings& findings,
              std::int64_t tick);

// Drops stale memories, as `words::prune` does.
void forget(const Cells& cells, std::uint16_t* memory, View2D<bool> tiles, bool adopt);

// As `forget`, for one tile. It says whether a word remains.
bool forget_in(const Cells& cells, std::uint16_t* memory, Spot tile, bool adopt);

}  // namespace pixelcore::recipes
