#pragma once

#include "geometry/bit_rows.hpp"
#include "geometry/point.hpp"

namespace pixelcore::geometry {

// Keeps the in-circle test within 64 bits.
inline constexpr int kLargestMask = 4096;

// Triangles of positive area that tile the mask's simplified outline exactly.
Paths triangles(Mask mask);

// Strictly convex polygons of 3 to 8 vertices that cover it, each thick enough for Box2D.
Paths convex_pieces(Mask mask);

}  // namespace pixelcore::geometry
