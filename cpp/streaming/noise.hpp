// Smooth noise in integers alone, so that a landscape is the same on every machine.
#pragma once

#include <cstdint>
#include <span>

#include "grid/dice.hpp"

namespace pixelcore::streaming {

constexpr int kOne = 4096;

enum class Salt : std::uint64_t {
  kRanges = 1,
  kHills,
  kKnolls,
  kBumps,
  kClimate,
  kFolds,
  kDrips,
  kTunnels,
  kShafts,
  kWidth,
  kBends,
  kRough,
  kLumps,
  kStrata,
  kCaverns,
  kTrees,
};

// Division that rounds down on both sides of zero, as it does in the Python twin.
constexpr std::int64_t floor_div(std::int64_t value, int divisor) {
  return (value < 0 ? value - (divisor - 1) : value) / divisor;
}

// The same for values of noise. They are small enough to be made positive first, which is quicker.
constexpr int floor_div(int value, int divisor) {
  return static_cast<int>(static_cast<unsigned>(value + 4 * kOne * divisor) /
                          static_cast<unsigned>(divisor)) -
         4 * kOne;
}

constexpr int smooth(int t) {
  return static_cast<int>(std::int64_t{t} * t * (3 * kOne - 2 * t) >> 24);
}

class Noise {
 public:
  explicit Noise(std::uint64_t seed) : key_(mix(seed)) {}

  // 63 random bits for each place on a lattice.
  std::int64_t draw(Salt salt, std::int64_t column, std::int64_t row) const {
    const auto place = (static_cast<std::uint64_t>(row) << 32) + static_cast<std::uint64_t>(column);
    return static_cast<std::int64_t>(mix(place + mix(key_ + static_cast<std::uint64_t>(salt))) >>
                                     1);
  }

  // Gradient noise within ±kOne for the cells from (x, y) rightwards, on a lattice of 2^across by
  // 2^down cells.
  void fill(Salt salt, std::int64_t x, std::int64_t y, int across, int down,
            std::span<int> values) const;

  int at(Salt salt, std::int64_t x, std::int64_t y, int across, int down) const {
    int value = 0;
    fill(salt, x, y, across, down, {&value, 1});
    return value;
  }

  int wave(Salt salt, std::int64_t x, int across) const { return at(salt, x, 0, across, 0); }

 private:
  std::uint64_t key_;
};

}  // namespace pixelcore::streaming
