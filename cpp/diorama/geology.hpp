// What the ground is made of, by height, slope and depth.
#pragma once

#include <cstdint>
#include <span>

#include "diorama/lattice.hpp"
#include "grid/view.hpp"

namespace pixelcore::diorama {

struct GeologyColumn {
  float surface;    // The height from which depth is measured.
  float levelness;  // The y of that surface's normal.
  float fold;       // How far the strata are shifted.
  float fray;       // A noise that roughens the borders between deposits.
};

struct Geology {
  View2D<const GeologyColumn> columns;   // At least two each way.
  std::span<const std::uint8_t> strata;  // The deposit in each cell of height.
  float sand_line, tree_line, snow_line;
  std::uint32_t seed;
};

// The deposit at each point, and how many bands lighter it is drawn. A normal with no y
// marks a cut through the ground, such as a wall. A zero normal marks an empty pixel.
void classify(const Geology& geology, std::span<const Vec3> points, std::span<const Vec3> normals,
              std::span<std::uint8_t> deposits, std::span<std::int8_t> shades);

}  // namespace pixelcore::diorama
