// Randomness is a function of the seed, the tick, the purpose and the world position, so no order
// of work can change it. One hash serves a whole row of a tile: it picks two runs of a fixed table,
// and a cell's byte is the exclusive or of its place in each.
#pragma once

#include <array>
#include <cstdint>

namespace pixelcore {

enum class Purpose : std::uint64_t {
  kShade = 1,
  kSink,
  kSplash,
  kFlow,
  kSide,
  kRoll,
  kPressure,
  kCatch,
  kAge,
  kFlames,
  kYield,
  kReact,
  kBlast,
  kEmit,
  kDisplace,
};

constexpr std::uint64_t kMixer = 0xD6E8FEB86659FD93u;

constexpr std::uint64_t mix(std::uint64_t value) {
  value = (value ^ (value >> 32)) * kMixer;
  value = (value ^ (value >> 32)) * kMixer;
  return value ^ (value >> 32);
}

constexpr int kNoiseRuns = 2048;

// Each byte value comes equally often, so that chances are exact.
extern const std::array<std::uint8_t, kNoiseRuns + 32> kNoise;

class Dice {
 public:
  Dice(std::uint64_t seed, std::int64_t tick, Purpose purpose, std::int64_t left, std::int64_t top)
      : corner_(mix(mix(seed) + static_cast<std::uint64_t>(tick) * 64 +
                    static_cast<std::uint64_t>(purpose)) +
                place(left, top)) {}

  // 64 random bits for one cell of the window.
  std::uint64_t bits(int x, int y) const { return mix(unmixed(x, y)); }

  std::uint64_t unmixed(int x, int y) const { return corner_ + place(x, y); }

  // The two runs for the 32 cells from `x`, a multiple of 32.
  std::array<const std::uint8_t*, 2> runs(int x, int y) const {
    const std::uint64_t hash = bits(x, y);
    return {&kNoise[hash % kNoiseRuns], &kNoise[(hash >> 32) % kNoiseRuns]};
  }

  std::uint8_t byte(int x, int y) const {
    const auto [first, second] = runs(x & ~31, y);
    return first[x & 31] ^ second[x & 31];
  }

 private:
  static std::uint64_t place(std::int64_t x, std::int64_t y) {
    return (static_cast<std::uint64_t>(y) << 32) + static_cast<std::uint64_t>(x);
  }

  std::uint64_t corner_;
};

}  // namespace pixelcore
