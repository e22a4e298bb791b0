// Time and gravity. Cells, particles and bodies must fall alike, so core/units.py has the same two.
#pragma once

#include <cstdint>

namespace pixelcore {

constexpr int kTicksPerSecond = 60;
constexpr int kGravity = 360;  // cells a second, gained each second

enum class Rounding { kUp, kNearest };

// What gravity adds in this tick to a speed that counts `units` for one cell a tick. That is seldom
// a whole number, so the total over the ticks is what gets rounded, and no fraction is lost.
constexpr int gravity_gain(std::int64_t tick, int units, Rounding rounding) {
  constexpr int kDivisor = kTicksPerSecond * kTicksPerSecond;
  const int bias = rounding == Rounding::kUp ? kDivisor - 1 : kDivisor / 2;
  const auto total = [&](std::int64_t ticks) {
    return (ticks * kGravity * units + bias) / kDivisor;
  };
  return static_cast<int>(total(tick % kDivisor + 1) - total(tick % kDivisor));
}

}  // namespace pixelcore
