#pragma once

#include "geometry/bit_rows.hpp"
#include "geometry/point.hpp"

namespace pixelcore::geometry {

// Chains, end to end, with the surface of the edge that starts at each vertex.
struct CoatedChains {
  std::vector<float> coordinates;  // in cells, two for each vertex
  std::vector<std::int32_t> starts{0};
  std::vector<std::uint8_t> surfaces;
};

// As `terrain_chains`, for a mask whose solid cells hold the numbers of their surfaces. An edge is
// cut wherever the surface under it changes.
CoatedChains coated_chains(Mask surfaces, int margin);

}  // namespace pixelcore::geometry
