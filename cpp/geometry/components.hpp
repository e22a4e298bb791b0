#pragma once

#include <cstdint>
#include <vector>

#include "geometry/bit_rows.hpp"

namespace pixelcore::geometry {

struct Components {
  std::vector<std::int32_t> boxes;  // x, y, width and height of each
  std::vector<std::int32_t> counts;
};

// Numbers the 4-connected parts from 1, in raster order of their first cells. Open cells get 0.
Components components(Mask mask, View2D<std::int32_t> labels);

}  // namespace pixelcore::geometry
