// How fire follows a line of fuel one cell wide, whose cells may touch only at their corners.
#pragma once

#include <span>

#include "grid/body_cells.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

// Two solid cells that touch at a corner stop fire, unless they are the sides of a buried fuse's
// channel. This says whether they are, for the cells `a` and `b` that lie across that corner.
bool is_buried_fuse(const Cells& cells, std::uint8_t fuel, Spot a, Spot b);

// A cell that has just burnt out.
struct Ember {
  Spot at;
  std::uint8_t fuel;
};

// Each cell of a line has only one other to catch from, so by chance alone a long line would go
// out. An ember therefore lights what is left of its own fuel around it, if that is little.
// It reads no heat and changes no material, so the order of the embers does not matter.
void pass_fire_on(const Cells& cells, const BodyCells& bodies, std::span<const Ember> embers);

}  // namespace pixelcore::automaton
