// How loose matter moves by the simple rules, and how a user adds to that.
#pragma once

#include "fluids/tiles.hpp"
#include "grid/edits.hpp"

namespace pixelcore::fluids {

// In cells a second.
struct Pace {
  double x, y;
};

// Writes the pace that the simple rules give each cell of liquid, and zero for other cells. Each
// row of `flow` has an x and a y for each of its `width` cells.
void read_own_flow(const Cells& cells, Spot corner, View2D<float> flow);

// Speeds up the particles over a mask. The field, unless it is null, takes the push where it can.
// All other loose matter but gas becomes particles.
void push(const Cells& cells, Spot at, grid::Mask mask, Pace by, std::vector<Grain>& flying,
          Tiles* field);

}  // namespace pixelcore::fluids
