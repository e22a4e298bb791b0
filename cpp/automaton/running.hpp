// The rest of a sideways move through air, after the first cell that the flow sweep makes.
#pragma once

#include "grid/cells.hpp"

namespace pixelcore::automaton {

// In a motion byte, this speed only marks a cell that sinks, or is about to.
constexpr int kSinkingSpeed = 1;

// The lowest bit of a liquid's shade says which way it is going.
constexpr std::uint8_t kHeadsRight = 1;

inline std::uint8_t heading(std::uint8_t look, int side) {
  return static_cast<std::uint8_t>((look & ~kHeadsRight) | (side > 0));
}

// Rows whose threshold is below a powder's slope need a drop of two, and those whose threshold is
// below minus its slope allow a step of two. That gives angles of repose other than 45°.
inline int slope_threshold(const Cells& cells, int y) {
  // The step is about 128 over the golden ratio, so that nearby rows spread evenly over the range.
  constexpr int kThresholds = 128, kStep = 79;
  return static_cast<int>((cells.top + y) * kStep & (kThresholds - 1));
}

// A liquid runs along its row as far as its speed takes it.
void run_on(const Cells& cells, int x, int y, int side);

struct Roller {
  int x, y, side;
};

// A grain rolls on down the slope for some steps. At one cell a tick, a slope could not carry a
// poured stream away, and the stream would build a spire. A lasting gas does the same
// along whatever stops it rising or sinking.
void roll_on(const Cells& cells, const Dice& dice, Roller roller);

}  // namespace pixelcore::automaton
