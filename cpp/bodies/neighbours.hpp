// The steps from a cell to those around it. Their order decides ties, so the twins have the same.
#pragma once

#include "grid/cells.hpp"

namespace pixelcore::bodies {

constexpr Spot kSides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
// A stack tries the last first, and heading straight down finds the floor soonest.
constexpr Spot kAround[] = {{-1, -1}, {1, -1}, {0, -1}, {-1, 0}, {1, 0}, {-1, 1}, {1, 1}, {0, 1}};

inline Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
inline Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }

}  // namespace pixelcore::bodies
