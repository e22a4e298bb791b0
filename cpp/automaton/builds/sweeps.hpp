// The sweeps, for the registers that the including file has chosen.
#pragma once

#include "automaton/lanes/lanes.hpp"
// The rest builds on the lanes.
#include "automaton/sweeps/contacts.hpp"
#include "automaton/sweeps/fall.hpp"
#include "automaton/sweeps/heat.hpp"
#include "automaton/sweeps/intent.hpp"
#include "automaton/sweeps/liquids.hpp"
// Flow builds on the intents.
#include "automaton/sweeps/flow.hpp"

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr Passes kPasses{fall, flow, find_liquids, spread_heat, find_contacts};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
