// Light is carried from one row of blocks to the next, so that a whole row is worked on at once.
// What travels mostly sideways is swept in the same way, over a transposed copy of the medium.
#pragma once

#include <span>

#include "rendering/medium.hpp"

namespace pixelcore::rendering {

// A part of the medium, as light meets it that goes up or down the rows.
struct Course {
  Sheets emission, tint;
  Sheet straight, slant;  // the share that gets to the next row: in its own column, and beside it
  Span columns, rows;     // the blocks whose light is wanted
  std::int64_t top;       // the first row's place in the world, in blocks
};

// Adds one channel of the light that reaches each block from glowing matter.
void sweep_emission(const Course& course, Vectors vectors, int channel, const Sheet& light);

// A user's light counts in 16ths of a cell.
constexpr int kFineBlock = 16 * kBlock;

// A point light, seen along a course.
struct Beacon {
  Spot block;   // where its shadows start. It can lie outside the course, where all is clear
  Spot offset;  // of the light from that block's centre
  int radius;
  std::array<int, 3> colour;
};

// Adds the light that reaches each block above or below a beacon. Each course covers half of the
// circle, and only one of the two is to light the diagonals that they share.
void sweep_beacons(const Course& course, Vectors vectors, std::span<const Beacon> beacons,
                   bool with_diagonals, const Sheets& light);

}  // namespace pixelcore::rendering
