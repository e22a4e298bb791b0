// What users and blasts do to the wind. Each says whether it woke a tile.
#pragma once

#include "air/kernels.hpp"
#include "automaton/blast.hpp"
#include "fluids/push.hpp"

namespace pixelcore::air {

// An open face gains in step with the share of its two blocks that the mask covers.
bool push(const Cells& cells, Traits traits, const Wind& wind, Spot at, grid::Mask mask,
          fluids::Pace by);

// The room that a blast has broken open swells with gas for some ticks.
bool swell(const Cells& cells, const Wind& wind, automaton::Explosion explosion);

}  // namespace pixelcore::air
