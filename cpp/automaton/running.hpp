// The rest of a sideways move through air, after the first cell that the flow sweep makes.
//
// A grain that slides hops on by up to three cells. One cell a tick could not carry a poured stream
// down a slope, and it would build a spire. A liquid runs as far as its speed takes it.
#pragma once

#include <algorithm>
#include <utility>

#include "grid/cells.hpp"

namespace pixelcore::automaton {

// The lowest bit of a liquid's shade says which way it is going.
constexpr std::uint8_t kHeadsRight = 1;

inline void run_on(const Cells& cells, const Dice& hops, int x, int y, int side) {
  constexpr int kLeastRunningSpeed = 8;
  Cell cell = cells.get(x, y);
  int reach;
  if (cell.motion & kFluid) {
    const int speed = cell.motion & kSpeed;
    reach = speed * cells.rules[cell.material].flow >> 11;
    cell.look = static_cast<std::uint8_t>((cell.look & ~kHeadsRight) | (side > 0));
    if (speed == 0) cell.motion |= kLeastRunningSpeed;
  } else {
    reach = hops.byte(x, y) & 3;
  }
  int end = x;
  while (reach-- > 0 && cells.is_air(cells.index(end + side, y))) end += side;
  if (end != x) cells.put(x, y, cells.get(end, y));
  cells.put(end, y, cell);
}

}  // namespace pixelcore::automaton
