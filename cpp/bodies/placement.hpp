// Where a body's pixels fall on the grid, in 16.16 fixed point so that every build agrees.
#pragma once

#include <cmath>
#include <tuple>
#include <utility>

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

constexpr int kOne = 1 << 16;

inline std::int64_t fixed(double value) {
  return static_cast<std::int64_t>(std::floor(value * kOne + 0.5));
}

// Clamps to ±`limit`. NaN becomes `-limit`, so that the result is safe to cast to an integer.
inline double bounded(double value, double limit) {
  return value > -limit ? std::min(value, limit) : -limit;
}

// Keeps the arithmetic in range for a body that is far outside any window.
inline Pose bounded(const Pose& pose) {
  return {bounded(pose[0], 1e6), bounded(pose[1], 1e6), bounded(pose[2], 1), bounded(pose[3], 1)};
}

// In cells and radians a second.
struct Velocity {
  double x, y, spin;
};

inline Velocity velocity_of(const Body& body) {
  return {body.motion[4], body.motion[5], body.motion[6]};
}

struct Placement {
  int width, height;
  int x, y;  // a cell near the centre
  int u, v;  // where that cell's centre lies in the body's own grid
  int cos, sin;

  Placement(const Body& body, const Pose& pose) : width(body.width), height(body.height) {
    auto [px, py, c, s] = bounded(pose);
    // A body that is all but upright is shown upright, so that a resting one has no seam.
    const double slack = 0.5 / std::max({width, height, 16});
    const bool level = std::abs(s) < slack, upright = level || std::abs(c) < slack;
    if (upright) {
      c = level ? std::copysign(1.0, c) : 0.0;
      s = level ? 0.0 : std::copysign(1.0, s);
    }
    // Anything but a rotation would stretch the body beyond the buffers that callers size for it.
    if (std::abs(c * c + s * s - 1) > 0.01) std::tie(c, s) = std::pair{1.0, 0.0};
    x = static_cast<int>(std::floor(px));
    y = static_cast<int>(std::floor(py));
    // The nudge keeps a body that sits on a cell boundary from flickering across it.
    const double dx = x + (0.5 + 1.0 / 64) - px, dy = y + (0.5 + 1.0 / 64) - py;
    u = static_cast<int>(fixed(dx * c + dy * s + width / 2.0));
    v = static_cast<int>(fixed(dy * c - dx * s + height / 2.0));
    cos = static_cast<int>(fixed(c));
    sin = static_cast<int>(fixed(s));
    if (upright) {
      u = (u & -kOne) + kOne / 2;
      v = (v & -kOne) + kOne / 2;
    }
  }

  bool operator==(const Placement&) const = default;

  // Only for cells near the body.
  int u_at(int cx, int cy) const { return u + (cx - x) * cos + (cy - y) * sin; }
  int v_at(int cx, int cy) const { return v + (cy - y) * cos - (cx - x) * sin; }

  // The pixel under a cell's centre, or -1.
  int sample(int cx, int cy) const {
    const int column = u_at(cx, cy) >> 16, row = v_at(cx, cy) >> 16;
    return column >= 0 && row >= 0 && column < width && row < height ? row * width + column : -1;
  }

  // The cell under a pixel's centre.
  Spot cover(int column, int row) const {
    const std::int64_t du = column * kOne + kOne / 2 - u, dv = row * kOne + kOne / 2 - v;
    constexpr std::int64_t kHalf = std::int64_t{1} << 31;
    return {x + static_cast<int>((du * cos - dv * sin + kHalf) >> 32),
            y + static_cast<int>((du * sin + dv * cos + kHalf) >> 32)};
  }
  Spot cover(int pixel) const { return cover(pixel % width, pixel / width); }

  // Holds every cell that samples the body or covers one of its pixels.
  Box box() const { return box_of({0, 0, width, height}).joined(around(x, y)); }

  // The same for a part of its grid.
  Box box_of(Box part) const {
    const int left = part.left, top = part.top, right = part.right - 1, bottom = part.bottom - 1;
    const Spot first = cover(left, top);
    Box all = around(first.x, first.y);
    for (const Spot s : {cover(right, top), cover(left, bottom), cover(right, bottom)}) {
      all = all.joined(around(s.x, s.y));
    }
    return all;
  }

 private:
  Box around(int cx, int cy) const {
    const int margin = cos && sin;
    return Box{cx, cy, cx + 1, cy + 1}.grown(margin, margin);
  }
};

}  // namespace pixelcore::bodies
