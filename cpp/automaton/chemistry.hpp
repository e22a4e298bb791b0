#pragma once

#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::automaton {

// One tick of reactions between touching cells. Gives the cuts: where terrain was removed.
std::vector<Spot> react(const Cells& cells, std::int64_t tick);

struct Burning {
  std::vector<Spot> cuts;
  std::vector<Spot> fuses;  // explosive cells that are alight
};

// One pass of conduction, fire, decay and changes of phase. It is meant for every second tick.
Burning burn(const Cells& cells, std::int64_t tick);

}  // namespace pixelcore::automaton
