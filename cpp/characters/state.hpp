// The records that the kernels of characters share with Python.
#pragma once

#include <array>
#include <cstdint>

#include "grid/units.hpp"

namespace pixelcore::characters {

// Lengths count these parts of a cell, and speeds the same for each tick. Whole speeds and
// accelerations in cells and seconds are then whole numbers too.
constexpr std::int64_t kCell = 57600;
constexpr std::int64_t kSpeedUnit = kCell / kTicksPerSecond;  // one cell a second
constexpr std::int64_t kFall = kGravity * kSpeedUnit / kTicksPerSecond;
constexpr std::int64_t kFastest = 1'000'000 * kSpeedUnit;
constexpr int kLargest = 256;

constexpr int kX = 0, kY = 1;
using Pair = std::array<std::int64_t, 2>;

// python/pixelcore/core/grid/characters.py explains each field.
struct Character {
  std::int64_t id;
  Pair corner, size, velocity, drift, perch;
  std::int64_t step_height, acceleration, pace;
  std::int64_t on_ground, carrier, stranded, press, effort, struck_by, struck_ticks, way_out;
  double mass, submerged;

  bool operator==(const Character&) const = default;
};

// What characters do to one body: a force and a torque for the next tick, and a change of its
// velocity and spin for now. The units are cells, seconds and kg.
struct Load {
  std::int64_t id;
  std::array<double, 3> force, kick;
};

// A body has hit a character. The point counts from the window's corner.
struct Strike {
  std::int64_t character, body;
  double x, y, speed;
};

}  // namespace pixelcore::characters
