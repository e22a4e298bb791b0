// The sweeps, for the registers that the including file has chosen.
#pragma once

#include "automaton/lanes/lanes.hpp"
// The rest builds on the lanes.
#include "automaton/sweeps/filling.hpp"
// These build on the filling.
#include "automaton/sweeps/contacts.hpp"
#include "automaton/sweeps/fall.hpp"
#include "automaton/sweeps/intent.hpp"
#include "automaton/sweeps/liquids.hpp"
#include "automaton/sweeps/surroundings.hpp"
// These build on the intents and the surroundings.
#include "automaton/sweeps/burning.hpp"
#include "automaton/sweeps/conduction.hpp"
#include "automaton/sweeps/flow.hpp"
// Heat builds on burning and conduction.
#include "automaton/sweeps/heat.hpp"

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr Passes kPasses{fall, flow, find_liquids, spread_heat, find_contacts};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
