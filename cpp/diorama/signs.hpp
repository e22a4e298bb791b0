// The signs of a column of samples, packed with a bit set for each solid one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "grid/neon.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace pixelcore::diorama {

static_assert(std::endian::native == std::endian::little);

// How many rows are taken at once. A 64-bit word must hold them and the row above, and each run
// must start on a whole byte.
constexpr int kRun = 56;

// Also starts fetching the column `next`, since a pillar's columns are too far apart in memory for
// the processor to predict.
inline void pack_signs(const float* values, [[maybe_unused]] const float* next, std::size_t count,
                       std::uint8_t* signs) {
  std::size_t at = 0;
#if defined(__SSE2__) || defined(_M_X64)
  for (; at + 16 <= count; at += 16) {
    _mm_prefetch(reinterpret_cast<const char*>(next + at), _MM_HINT_T0);
    const auto four = [&](int first) {
      return _mm_castps_si128(_mm_cmplt_ps(_mm_loadu_ps(values + at + first), _mm_setzero_ps()));
    };
    const auto bits = std::uint16_t(_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(four(0), four(4)), _mm_packs_epi32(four(8), four(12)))));
    std::memcpy(signs + at / 8, &bits, sizeof bits);
  }
#elif defined(PIXELCORE_NEON)
  for (; at + 16 <= count; at += 16) {
    __builtin_prefetch(next + at);
    const auto eight = [&](const float* first) {
      return neon::narrowed(vcltzq_f32(vld1q_f32(first)), vcltzq_f32(vld1q_f32(first + 4)));
    };
    const auto bits = neon::bits_of(neon::narrowed(eight(values + at), eight(values + at + 8)));
    std::memcpy(signs + at / 8, &bits, sizeof bits);
  }
#endif
  for (; at < count; at += 8) {
    unsigned bits = 0;
    for (std::size_t bit = 0; bit < std::min<std::size_t>(8, count - at); ++bit) {
      bits |= unsigned{values[at + bit] < 0} << bit;
    }
    signs[at / 8] = std::uint8_t(bits);
  }
}

// `row` must be a multiple of eight.
inline std::uint64_t signs_from(const std::uint8_t* signs, int row) {
  std::uint64_t word;
  std::memcpy(&word, signs + (row >> 3), sizeof word);
  return word;
}

// Calls `visit` with each set bit of a run that begins `left` rows from the end.
template <class Visit>
void for_each_bit(std::uint64_t bits, int left, Visit visit) {
  bits &= (std::uint64_t{1} << std::min(left, kRun)) - 1;
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace pixelcore::diorama
