#pragma once

#include <vector>

#include "grid/grain.hpp"

namespace pixelcore::automaton {

// Levels liquids: each pool against the air, and each layer under a lighter one.
void press(const Cells& cells, std::int64_t tick, std::vector<Grain>& thrown);

}  // namespace pixelcore::automaton
