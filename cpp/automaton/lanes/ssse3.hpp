// The rest of the operations with SSSE3, whose byte shuffle looks up 16 cells at once.
#pragma once

#include "automaton/lanes/sse.hpp"

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

inline Reg spread(std::uint32_t bits, std::size_t part) {
  const Reg byte_of_lane = part ? _mm_set_epi64x(0x0303030303030303, 0x0202020202020202)
                                : _mm_set_epi64x(0x0101010101010101, 0);
  return own_bits(_mm_shuffle_epi8(_mm_cvtsi32_si128(static_cast<int>(bits)), byte_of_lane));
}

inline Reg scale16(Reg a, Reg factor) {
  return _mm_sign_epi16(_mm_mulhi_epu16(_mm_abs_epi16(a), factor), a);
}

inline Reg shuffle(const std::uint8_t* group, Reg ids) {
  return _mm_shuffle_epi8(load(group), ids);
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
