#include "streaming/noise.hpp"

#include <array>

namespace pixelcore::streaming {
namespace {

constexpr auto kSmooth = [] {
  std::array<std::int16_t, kOne> table{};
  for (int t = 0; t < kOne; ++t) table[t] = static_cast<std::int16_t>(smooth(t));
  return table;
}();

constexpr int blend(int a, int b, int t) { return a + ((b - a) * t >> 12); }

int fraction(std::int64_t position, int bits) {
  return static_cast<int>(position & ((1 << bits) - 1)) << (12 - bits);
}

// The noise where a row of cells crosses a column of the lattice.
struct Edge {
  int height, slope;
};

}  // namespace

void Noise::fill(Salt salt, std::int64_t x, std::int64_t y, int across, int down,
                 std::span<int> values) const {
  const int v = fraction(y, down);
  const auto edge = [&](std::int64_t column) {
    std::array<Edge, 2> ends{};
    for (int below = 0; below < 2; ++below) {
      const std::int64_t bits = draw(salt, column, (y >> down) + below);
      const auto field = [&](int shift, int mask) {
        return static_cast<int>(bits >> shift & mask);
      };
      const int rise = (field(13, 8191) - kOne) * (v - below * kOne) >> 12;
      ends[below] = {field(26, 2047) - 1024 + rise, field(0, 8191) - kOne};
    }
    return Edge{blend(ends[0].height, ends[1].height, kSmooth[v]),
                blend(ends[0].slope, ends[1].slope, kSmooth[v])};
  };
  const int step = kOne >> across;
  Edge right = edge(x >> across);
  for (std::size_t i = 0; i < values.size();) {
    const std::int64_t start = x + static_cast<std::int64_t>(i);
    const Edge left = right;
    right = edge((start >> across) + 1);
    for (int u = fraction(start, across); u < kOne && i < values.size(); u += step) {
      values[i++] = blend(left.height + (left.slope * u >> 12),
                          right.height + (right.slope * (u - kOne) >> 12), kSmooth[u]);
    }
  }
}

}  // namespace pixelcore::streaming
