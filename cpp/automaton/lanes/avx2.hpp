// One AVX2 register. See lanes.hpp for what each operation means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

using Reg = __m256i;
constexpr int kWidth = 32;
constexpr bool kQuickSigns = true;

inline Reg load(const void* from) { return _mm256_loadu_si256(static_cast<const Reg*>(from)); }
inline void store(void* to, Reg a) { _mm256_storeu_si256(static_cast<Reg*>(to), a); }
inline Reg splat8(int value) { return _mm256_set1_epi8(static_cast<char>(value)); }
inline Reg splat64(std::uint64_t value) {
  return _mm256_set1_epi64x(static_cast<long long>(value));
}
inline Reg splat16(int value) { return _mm256_set1_epi16(static_cast<short>(value)); }

inline Reg both(Reg a, Reg b) { return _mm256_and_si256(a, b); }
inline Reg either(Reg a, Reg b) { return _mm256_or_si256(a, b); }
inline Reg differ(Reg a, Reg b) { return _mm256_xor_si256(a, b); }
inline Reg unless(Reg a, Reg b) { return _mm256_andnot_si256(b, a); }
inline Reg choose(Reg mask, Reg yes, Reg no) { return _mm256_blendv_epi8(no, yes, mask); }

inline Reg equal8(Reg a, Reg b) { return _mm256_cmpeq_epi8(a, b); }
inline Reg greater8(Reg a, Reg b) { return _mm256_cmpgt_epi8(a, b); }
inline Reg min8(Reg a, Reg b) { return _mm256_min_epu8(a, b); }
inline Reg max8(Reg a, Reg b) { return _mm256_max_epu8(a, b); }
inline Reg add8(Reg a, Reg b) { return _mm256_adds_epu8(a, b); }
inline Reg sub8(Reg a, Reg b) { return _mm256_subs_epu8(a, b); }
inline Reg wrap8(Reg a, Reg b) { return _mm256_sub_epi8(a, b); }
inline std::uint32_t signs(Reg a) { return static_cast<std::uint32_t>(_mm256_movemask_epi8(a)); }
inline std::uint32_t signs(const Reg (&row)[1]) { return signs(row[0]); }
inline bool any_sign(Reg a) { return signs(a) != 0; }
inline bool all_zero(Reg a) { return signs(equal8(a, _mm256_setzero_si256())) == ~0u; }

inline Reg spread(std::uint32_t bits, std::size_t) {
  const Reg byte_of_lane =
      _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
  const Reg bit_of_lane = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201u));
  const Reg bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(bits)), byte_of_lane);
  return equal8(both(bytes, bit_of_lane), bit_of_lane);
}

inline Reg add16(Reg a, Reg b) { return _mm256_add_epi16(a, b); }
inline Reg sub16(Reg a, Reg b) { return _mm256_sub_epi16(a, b); }
inline Reg min16(Reg a, Reg b) { return _mm256_min_epi16(a, b); }
inline Reg max16(Reg a, Reg b) { return _mm256_max_epi16(a, b); }
inline Reg greater16(Reg a, Reg b) { return _mm256_cmpgt_epi16(a, b); }
inline Reg equal16(Reg a, Reg b) { return _mm256_cmpeq_epi16(a, b); }
inline Reg left16(Reg a, int bits) { return _mm256_slli_epi16(a, bits); }
inline Reg right16(Reg a, int bits) { return _mm256_srai_epi16(a, bits); }
inline Reg scale16(Reg a, Reg factor) {
  return _mm256_sign_epi16(_mm256_mulhi_epu16(_mm256_abs_epi16(a), factor), a);
}

inline Reg add64(Reg a, Reg b) { return _mm256_add_epi64(a, b); }
// AVX2 multiplies only the low halves.
inline Reg mix64(Reg a) {
  const Reg low = _mm256_set1_epi64x(kMixer & 0xFFFFFFFF), high = _mm256_set1_epi64x(kMixer >> 32);
  for (int round = 0; round < 2; ++round) {
    const Reg upper = _mm256_srli_epi64(a, 32), lower = differ(a, upper);
    const Reg crossed = add64(_mm256_mul_epu32(lower, high), _mm256_mul_epu32(upper, low));
    a = add64(_mm256_mul_epu32(lower, low), _mm256_slli_epi64(crossed, 32));
  }
  return differ(a, _mm256_srli_epi64(a, 32));
}

// These instructions work within 128-bit halves, so the quarters are put in order around them.
inline Reg deal(Reg a) { return _mm256_permute4x64_epi64(a, 0xD8); }
inline Reg zip_first(Reg low, Reg high) { return _mm256_unpacklo_epi8(low, high); }
inline Reg zip_second(Reg low, Reg high) { return _mm256_unpackhi_epi8(low, high); }
inline Reg narrow(Reg first, Reg second) { return deal(_mm256_packs_epi16(first, second)); }

inline Reg shuffle(const std::uint8_t* group, Reg ids) {
  const __m128i entries = _mm_loadu_si128(reinterpret_cast<const __m128i*>(group));
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), ids);
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
