// One SSE2 register. See lanes.hpp for what each operation means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

using Reg = __m128i;
constexpr int kWidth = 16;

inline Reg load(const void* from) { return _mm_loadu_si128(static_cast<const Reg*>(from)); }
inline void store(void* to, Reg a) { _mm_storeu_si128(static_cast<Reg*>(to), a); }
inline Reg splat8(int value) { return _mm_set1_epi8(static_cast<char>(value)); }
inline Reg splat64(std::uint64_t value) { return _mm_set1_epi64x(static_cast<long long>(value)); }
inline Reg splat16(int value) { return _mm_set1_epi16(static_cast<short>(value)); }

inline Reg both(Reg a, Reg b) { return _mm_and_si128(a, b); }
inline Reg either(Reg a, Reg b) { return _mm_or_si128(a, b); }
inline Reg differ(Reg a, Reg b) { return _mm_xor_si128(a, b); }
inline Reg unless(Reg a, Reg b) { return _mm_andnot_si128(b, a); }
inline Reg choose(Reg mask, Reg yes, Reg no) { return either(both(yes, mask), unless(no, mask)); }

inline Reg equal8(Reg a, Reg b) { return _mm_cmpeq_epi8(a, b); }
inline Reg greater8(Reg a, Reg b) { return _mm_cmpgt_epi8(a, b); }
inline Reg min8(Reg a, Reg b) { return _mm_min_epu8(a, b); }
inline Reg max8(Reg a, Reg b) { return _mm_max_epu8(a, b); }
inline Reg add8(Reg a, Reg b) { return _mm_adds_epu8(a, b); }
inline Reg sub8(Reg a, Reg b) { return _mm_subs_epu8(a, b); }
inline Reg wrap8(Reg a, Reg b) { return _mm_sub_epi8(a, b); }
inline std::uint32_t signs(Reg a) { return static_cast<std::uint32_t>(_mm_movemask_epi8(a)); }

inline Reg spread(std::uint32_t bits) {
  const Reg bit_of_lane = _mm_set1_epi64x(static_cast<long long>(0x8040201008040201u));
  const Reg bytes = _mm_unpacklo_epi64(splat8(bits & 255), splat8(bits >> 8 & 255));
  return equal8(both(bytes, bit_of_lane), bit_of_lane);
}

inline Reg add16(Reg a, Reg b) { return _mm_add_epi16(a, b); }
inline Reg sub16(Reg a, Reg b) { return _mm_sub_epi16(a, b); }
inline Reg min16(Reg a, Reg b) { return _mm_min_epi16(a, b); }
inline Reg max16(Reg a, Reg b) { return _mm_max_epi16(a, b); }
inline Reg greater16(Reg a, Reg b) { return _mm_cmpgt_epi16(a, b); }
inline Reg equal16(Reg a, Reg b) { return _mm_cmpeq_epi16(a, b); }
inline Reg left16(Reg a, int bits) { return _mm_slli_epi16(a, bits); }
inline Reg right16(Reg a, int bits) { return _mm_srai_epi16(a, bits); }
inline Reg scale16(Reg a, Reg factor) {
  const Reg sign = right16(a, 15);
  return sub16(differ(_mm_mulhi_epu16(sub16(differ(a, sign), sign), factor), sign), sign);
}

inline Reg add64(Reg a, Reg b) { return _mm_add_epi64(a, b); }
inline Reg mix64(Reg a) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(a);
  return std::bit_cast<Reg>(std::array{mix(halves[0]), mix(halves[1])});
}

inline Reg deal(Reg a) { return a; }
inline Reg zip_first(Reg low, Reg high) { return _mm_unpacklo_epi8(low, high); }
inline Reg zip_second(Reg low, Reg high) { return _mm_unpackhi_epi8(low, high); }
inline Reg narrow(Reg first, Reg second) { return _mm_packs_epi16(first, second); }

// SSE2 has no byte shuffle.
inline Reg look_up(const Table& table, Reg ids) {
  const auto low_half = [&](Reg from) {
    return static_cast<long long>(table.eight(static_cast<std::uint64_t>(_mm_cvtsi128_si64(from))));
  };
  return _mm_set_epi64x(low_half(_mm_unpackhi_epi64(ids, ids)), low_half(ids));
}
inline Reg look_up_few(const Table& table, Reg ids) { return look_up(table, ids); }

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
