#pragma once

#include "geometry/bit_rows.hpp"
#include "geometry/point.hpp"

namespace pixelcore::geometry {

// Simple loops that never touch: positive round solid parts, negative round holes.
// Holes under three cells wide or high are filled.
Paths outlines(Mask mask);

}  // namespace pixelcore::geometry
