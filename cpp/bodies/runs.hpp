// Short runs of cells, tested in plain loops that compilers turn into vector operations. A run may
// reach into the border of the planes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "grid/lanes.hpp"

namespace pixelcore::bodies {

constexpr int kRun = 16;

template <class T>
using Run = std::array<T, kRun>;

// Gives a copy, which the compiler knows that no store can change, so loops over it vectorise.
template <class T>
Run<T> run_at(const T* first) {
  Run<T> run;
  std::memcpy(run.data(), first, sizeof run);
  return run;
}

// Bit n says whether `test(n)` holds.
template <class Test>
std::uint32_t lanes_where(Test test) {
  static_assert(std::endian::native == std::endian::little);
  Run<std::uint8_t> flags;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
  for (int n = 0; n < kRun; ++n) flags[n] = test(n);
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(flags);
  // The product gathers the low bit of each byte in its top byte.
  constexpr std::uint64_t kGather = 0x0102040810204080u;
  return static_cast<std::uint32_t>(low * kGather >> 56 | (high * kGather >> 56) << 8);
}

inline std::uint32_t first_lanes(int count) { return count < kRun ? (1u << count) - 1 : ~0u; }

}  // namespace pixelcore::bodies
