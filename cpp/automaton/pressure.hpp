#pragma once

#include <vector>

#include "automaton/motion.hpp"

namespace pixelcore::automaton {

// Levels liquids: each pool against the air, and each layer under a lighter one.
void press(const Cells& cells, std::int64_t tick, Depths depths, std::vector<Grain>& thrown);

}  // namespace pixelcore::automaton
