// One SSE register, and what sse2.hpp and ssse3.hpp share. See lanes.hpp for what each operation
// means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

using Reg = __m128i;
constexpr int kWidth = 16;
constexpr bool kQuickSigns = true;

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
inline std::uint32_t signs(const Reg (&row)[2]) { return signs(row[0]) | signs(row[1]) << kWidth; }
inline bool any_sign(Reg a) { return signs(a) != 0; }
inline bool all_zero(Reg a) { return signs(equal8(a, _mm_setzero_si128())) == 0xFFFF; }

// Each lane is a mask of its own bit in the byte that it holds.
inline Reg own_bits(Reg bytes) {
  const Reg bit_of_lane = splat64(0x8040201008040201u);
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

inline Reg add64(Reg a, Reg b) { return _mm_add_epi64(a, b); }
inline Reg mix64(Reg a) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(a);
  return std::bit_cast<Reg>(std::array{mix(halves[0]), mix(halves[1])});
}

inline Reg deal(Reg a) { return a; }
inline Reg zip_first(Reg low, Reg high) { return _mm_unpacklo_epi8(low, high); }
inline Reg zip_second(Reg low, Reg high) { return _mm_unpackhi_epi8(low, high); }
inline Reg narrow(Reg first, Reg second) { return _mm_packs_epi16(first, second); }

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
