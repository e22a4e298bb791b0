// The sweeps, for the registers that the including file has chosen.
#pragma once

// clang-format off: each builds on those before it.
#include "automaton/lanes/lanes.hpp"
#include "automaton/sweeps/filling.hpp"
#include "automaton/sweeps/sinking.hpp"
#include "automaton/sweeps/fall_rule.hpp"
#include "automaton/sweeps/rising.hpp"
#include "automaton/sweeps/fall.hpp"
#include "automaton/sweeps/intent.hpp"
#include "automaton/sweeps/flow.hpp"
#include "automaton/sweeps/liquids.hpp"
#include "automaton/sweeps/contacts.hpp"
#include "automaton/sweeps/surroundings.hpp"
#include "automaton/sweeps/conduction.hpp"
#include "automaton/sweeps/decay.hpp"
#include "automaton/sweeps/burning.hpp"
#include "automaton/sweeps/heat.hpp"
// clang-format on

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr Passes kPasses{fall, flow, find_liquids, spread_heat, find_contacts};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
