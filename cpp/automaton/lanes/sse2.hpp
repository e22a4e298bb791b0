// The rest of the operations with SSE2 alone, which every x86-64 processor has.
#pragma once

#include "automaton/lanes/sse.hpp"

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

inline Reg spread(std::uint32_t bits, std::size_t part) {
  const Reg once = _mm_cvtsi32_si128(static_cast<int>(bits)), twice = _mm_unpacklo_epi8(once, once);
  const Reg fours = _mm_unpacklo_epi16(twice, twice);
  return own_bits(part ? _mm_unpackhi_epi32(fours, fours) : _mm_unpacklo_epi32(fours, fours));
}

inline Reg scale16(Reg a, Reg factor) {
  const Reg sign = right16(a, 15);
  return sub16(differ(_mm_mulhi_epu16(sub16(differ(a, sign), sign), factor), sign), sign);
}

// SSE2 has no byte shuffle.
inline Reg look_up(const Table& table, Reg ids) {
  const auto low_half = [&](Reg from) {
    return static_cast<long long>(table.eight(static_cast<std::uint64_t>(_mm_cvtsi128_si64(from))));
  };
  return _mm_set_epi64x(low_half(_mm_unpackhi_epi64(ids, ids)), low_half(ids));
}
inline Reg look_up_few(const Table& table, Reg ids) { return look_up(table, ids); }

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
