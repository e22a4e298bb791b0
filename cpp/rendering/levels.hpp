// Turns the light that arrives at each block into the level at which the block is drawn.
#pragma once

#include "rendering/medium.hpp"

namespace pixelcore::rendering {

// The light of matter and of beacons, along each of the two courses, from the block `corner` on.
// The sheets have room for a value more on each side.
struct Arrivals {
  std::array<Sheets, 2> emitted, beamed;
  Spot corner;
};

// The arrivals must reach two blocks past the field, or to the window's edge. They are overwritten.
void find_levels(const Cells& cells, const Medium& medium, const Arrivals& arrivals, int strength,
                 const LightField& field, View2D<bool> changed);

}  // namespace pixelcore::rendering
