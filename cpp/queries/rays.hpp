// What a straight line meets first. Places count from the window's corner.
#pragma once

#include <array>
#include <span>

#include "grid/cells.hpp"

namespace pixelcore::queries {

using Point = std::array<double, 2>;

// What stops a ray.
struct Obstacles {
  int states = 0;                         // a bit for each `State` of matter
  View2D<const std::uint32_t> owner;      // the pixel that each cell shows
  std::span<const std::int64_t> ignored;  // pairs: the first pixel of a body, and one past its last
  std::span<const double> boxes;          // fours: left, top, right and bottom
};

struct Meeting {
  Point point, normal;
  std::int32_t material = -1, box = -1;
  std::uint32_t pixel = 0;
};

// A ray that meets nothing gives its end, and no normal. It passes out of a box that it starts in.
Meeting cast(const Cells& cells, const Obstacles& obstacles, Point start, Point end);

}  // namespace pixelcore::queries
