#pragma once

#include <vector>

#include "grid/body_cells.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

struct Reactions {
  std::vector<Spot> cuts;    // where terrain was removed
  std::vector<Spot> traded;  // cells of bodies that changed, and whose partners changed too
};

// One tick of reactions between touching cells. A body's pixel changes at most once in it.
Reactions react(const Cells& cells, const BodyCells& bodies, std::int64_t tick);

struct Burning {
  std::vector<Spot> cuts;
  std::vector<Spot> fuses;  // explosive cells that are alight
};

// One pass of conduction, fire, decay and changes of phase. It is meant for every second tick.
Burning burn(const Cells& cells, const BodyCells& bodies, std::int64_t tick);

}  // namespace pixelcore::automaton
