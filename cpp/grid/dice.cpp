#include "grid/dice.hpp"

#include <utility>

namespace pixelcore {

const std::array<std::uint8_t, kNoiseRuns + 32> kNoise = [] {
  std::array<std::uint8_t, kNoiseRuns + 32> table{};
  for (std::size_t i = 0; i < kNoiseRuns; ++i) table[i] = static_cast<std::uint8_t>(i);
  for (std::size_t i = kNoiseRuns - 1; i > 0; --i) std::swap(table[i], table[mix(i) % (i + 1)]);
  for (std::size_t i = 0; i < 32; ++i) table[kNoiseRuns + i] = table[i];
  return table;
}();

}  // namespace pixelcore
