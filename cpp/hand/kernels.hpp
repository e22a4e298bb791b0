// What a hand does to the grid, and what the grid does to a body that a hand moves.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grid/grain.hpp"

namespace pixelcore::hand {

// Takes up to `count` loose cells whose material is `wanted`, nearest first. It looks no further
// than `radius`, and never through terrain or a body, except for the one that it starts in.
std::vector<Grain> suck(const Cells& cells, Spot at, int radius, std::span<const bool> wanted,
                        int count);

// Turns up to `count` air cells, found as `suck` finds them, into loose cells. Gives how many.
int pour(const Cells& cells, std::int64_t tick, Spot at, int radius, std::uint8_t id, int count);

// A mask in the window. The place is its centre's, in 256ths of a cell, and the rotation is
// in 16.16 fixed point.
struct Placed {
  View2D<const bool> mask;
  int cos, sin;
  Spot at;
};

struct Slide {
  std::optional<Spot> end;
  std::vector<int> met;  // the obstacles that refused a step, in order
};

// Moves a shape towards a place, sliding along the ground and the obstacles that are in the way. A
// shape that starts in the ground is first eased out, or else has no end. One that starts in an
// obstacle goes no further in, unless it is so deep that it must be let out.
Slide slide(const Cells& cells, const Placed& shape, Spot to, std::span<const Placed> obstacles);

}  // namespace pixelcore::hand
