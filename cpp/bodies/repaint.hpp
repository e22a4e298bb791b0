// The inner loop of a blit: brings the cells of one row that a body keeps up to date.
#pragma once

#include "bodies/placement.hpp"

namespace pixelcore::bodies {

struct Repainted {
  std::size_t edges;
  bool replaced;  // whether any cell changed material or heat
};

// Every cell from `left` up to `right` must sample the body's grid. Lists in `edges`, from left to
// right, the columns that must change hands: those to be claimed, and those now showing no pixel.
Repainted repaint_row(const Cells& cells, const BodyArrays& arrays, const Body& body,
                      const Placement& to, int y, int left, int right, int* edges);

}  // namespace pixelcore::bodies
