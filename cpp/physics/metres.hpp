// Box2D is tuned for metres, and the rest of the engine counts cells.
#pragma once

#include <box2d/box2d.h>

#include "physics/records.hpp"

namespace pixelcore::physics {

// A power of two, so that converting is exact.
inline constexpr double kCellsPerMetre = 16;

inline float metres(double cells) { return static_cast<float>(cells / kCellsPerMetre); }
inline b2Vec2 metres(double x, double y) { return {metres(x), metres(y)}; }
inline double cells(float metres) { return metres * kCellsPerMetre; }

// For a torque or an inertia.
inline float square_metres(double square_cells) { return metres(square_cells / kCellsPerMetre); }

inline b2AABB widened(b2AABB box, double margin) {
  return {box.lowerBound - metres(margin, margin), box.upperBound + metres(margin, margin)};
}

}  // namespace pixelcore::physics
