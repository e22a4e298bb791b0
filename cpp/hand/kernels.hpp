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

// Moves a shape from one place towards another, sliding along the ground where that is in the way.
// Places are those of the mask's centre, in 256ths of a cell, and the rotation is in 16.16 fixed
// point. A shape that starts in the ground is first eased out, or else gives nothing.
std::optional<Spot> slide(const Cells& cells, View2D<const bool> mask, int cos, int sin, Spot from,
                          Spot to);

}  // namespace pixelcore::hand
