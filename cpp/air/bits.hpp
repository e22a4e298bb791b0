// A bit for each cell, so that a search crosses open space a word at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "grid/neon.hpp"
#include "grid/vectors.hpp"

#ifdef PIXELCORE_X86
#include <emmintrin.h>
#endif

namespace pixelcore::air {

// Gathers 32 bytes that are each 0 or 1.
inline std::uint32_t packed(const std::uint8_t* flags) {
  std::uint32_t bits = 0;
#ifdef PIXELCORE_X86
  for (int n = 0; n < kTile; n += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + n));
    bits |= static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_slli_epi16(bytes, 7))) << n;
  }
#elif defined(PIXELCORE_NEON)
  const uint8x16_t first = vld1q_u8(flags), second = vld1q_u8(flags + 16);
  bits = neon::bits_of(vtstq_u8(first, first), vtstq_u8(second, second));
#else
  for (int n = 0; n < 4; ++n) {
    std::uint64_t word;
    std::memcpy(&word, flags + 8 * n, 8);
    bits |= static_cast<std::uint32_t>(word * 0x0102040810204080u >> 56) << 8 * n;
  }
#endif
  return bits;
}

// A word is one row of a tile.
struct Bits {
  View2D<std::uint32_t> words;

  std::uint32_t word(int column, int y) const {
    return words.contains(column, y) ? words.at(column, y) : 0;
  }
  bool has(int x, int y) const { return word(x >> 5, y) >> (x & 31) & 1; }

  // The first cell from `x` on that is set, or `end`.
  int next_set(int x, int y, int end) const {
    for (x = std::max(x, 0); x < end; x = (x | 31) + 1) {
      if (const auto rest = word(x >> 5, y) >> (x & 31)) {
        return std::min(x + std::countr_zero(rest), end);
      }
    }
    return end;
  }

  // The ends of the run of set cells that holds (x, y).
  int run_end(int x, int y) const {
    for (;; x = (x | 31) + 1) {
      if (const auto gaps = ~word(x >> 5, y) >> (x & 31)) return x + std::countr_zero(gaps);
    }
  }
  int run_start(int x, int y) const {
    for (;; x = (x & ~31) - 1) {
      if (const auto gaps = ~word(x >> 5, y) << (31 - (x & 31))) {
        return x + 1 - std::countl_zero(gaps);
      }
    }
  }

  void flip(int y, int left, int right) const {
    for (int x = left; x < right; x = (x | 31) + 1) {
      const int count = std::min((x | 31) + 1, right) - x;
      words.at(x >> 5, y) ^= ~0u >> (32 - count) << (x & 31);
    }
  }
};

// `gas` and `liquid` are copies of what the cells hold, and so are not state. A search notes in
// `seen` and `open` where it has been, and clears them when it ends.
struct Masks {
  Bits gas, liquid;  // the liquid leaves out what is falling
  Bits seen, open;
};

}  // namespace pixelcore::air
