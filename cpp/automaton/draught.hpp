// The odds that a gas drifts right rather than left. They come in uneven waves across the world,
// which rise about as fast as a gas does and so gather flames into tongues and smoke into wisps.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grid/cells.hpp"

namespace pixelcore::automaton {

constexpr int kDraughtPeriod = 256;  // cells
constexpr int kEvenOdds = 128;
// A swell rises to half of this above or below even odds.
constexpr int kSwellSlope = 224;

// Each swell to the right is followed by an equal one to the left, so there is no net wind.
inline constexpr auto kDraught = [] {
  std::array<std::uint8_t, kDraughtPeriod + kTile> odds{};
  int next = 0;
  for (const int length : {7, 10, 5, 9, 6, 11, 8, 5, 10, 7, 9, 6, 11, 8, 7, 9}) {
    for (const int sign : {1, -1}) {
      for (int n = 0; n < length; ++n) {
        odds[next++] = static_cast<std::uint8_t>(
            kEvenOdds + sign * (kSwellSlope * std::min(n, length - n) / length));
      }
    }
  }
  std::copy_n(odds.begin(), kTile, odds.begin() + kDraughtPeriod);
  return odds;
}();

// Where in the waves a row starts, at the window's left edge.
inline std::uint8_t draught_phase(const Cells& cells, std::int64_t tick, int y) {
  const auto gust = static_cast<std::uint64_t>((cells.top + y + tick * 3 / 4) >> 3);
  return (mix(cells.seed + gust) + static_cast<std::uint64_t>(cells.left)) % kDraughtPeriod;
}

// The odds, out of 256, for the 32 cells from `x`.
inline const std::uint8_t* draught(int phase, int x) {
  return &kDraught[static_cast<unsigned>(phase + x) % kDraughtPeriod];
}

}  // namespace pixelcore::automaton
