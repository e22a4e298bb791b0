// Sums run left to right, as they do in the Python twins, so that both round alike.
#pragma once

#include "diorama/lattice.hpp"

namespace pixelcore::diorama {

inline float dot(Vec3 a, Vec3 b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vec3 unit(Vec3 v) {
  const float length = std::max(std::sqrt(dot(v, v)), 1e-20f);
  return {v[0] / length, v[1] / length, v[2] / length};
}

// Twice the triangle's area, along its normal.
inline Vec3 area_vector(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 u{b[0] - a[0], b[1] - a[1], b[2] - a[2]}, v{c[0] - a[0], c[1] - a[1], c[2] - a[2]};
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

// The whole part of `value`, kept within `low` and `high`. NaN gives `low`.
inline int floor_within(float value, int low, int high) {
  if (!(value > float(low))) return low;
  if (value >= float(high)) return high;
  const int whole = int(value);
  return whole - (float(whole) > value);
}

}  // namespace pixelcore::diorama
