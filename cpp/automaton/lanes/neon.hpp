// One NEON register of 64-bit ARM. See lanes.hpp for what each operation means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

using Reg = uint8x16_t;
constexpr int kWidth = 16;
constexpr bool kQuickSigns = false;

// The same bits as lanes of another type, and back.
inline int8x16_t s8(Reg a) { return vreinterpretq_s8_u8(a); }
inline int16x8_t s16(Reg a) { return vreinterpretq_s16_u8(a); }
inline uint16x8_t u16(Reg a) { return vreinterpretq_u16_u8(a); }
inline uint64x2_t u64(Reg a) { return vreinterpretq_u64_u8(a); }
inline Reg u8(int8x16_t a) { return vreinterpretq_u8_s8(a); }
inline Reg u8(int16x8_t a) { return vreinterpretq_u8_s16(a); }
inline Reg u8(uint16x8_t a) { return vreinterpretq_u8_u16(a); }
inline Reg u8(uint32x4_t a) { return vreinterpretq_u8_u32(a); }
inline Reg u8(uint64x2_t a) { return vreinterpretq_u8_u64(a); }

inline Reg load(const void* from) { return vld1q_u8(static_cast<const std::uint8_t*>(from)); }
inline void store(void* to, Reg a) { vst1q_u8(static_cast<std::uint8_t*>(to), a); }
inline Reg splat8(int value) { return vdupq_n_u8(static_cast<std::uint8_t>(value)); }
inline Reg splat64(std::uint64_t value) { return u8(vdupq_n_u64(value)); }
inline Reg splat16(int value) { return u8(vdupq_n_u16(static_cast<std::uint16_t>(value))); }

inline Reg both(Reg a, Reg b) { return vandq_u8(a, b); }
inline Reg either(Reg a, Reg b) { return vorrq_u8(a, b); }
inline Reg differ(Reg a, Reg b) { return veorq_u8(a, b); }
inline Reg unless(Reg a, Reg b) { return vbicq_u8(a, b); }
inline Reg choose(Reg mask, Reg yes, Reg no) { return vbslq_u8(mask, yes, no); }

inline Reg equal8(Reg a, Reg b) { return vceqq_u8(a, b); }
inline Reg greater8(Reg a, Reg b) { return vcgtq_s8(s8(a), s8(b)); }
inline Reg min8(Reg a, Reg b) { return vminq_u8(a, b); }
inline Reg max8(Reg a, Reg b) { return vmaxq_u8(a, b); }
inline Reg add8(Reg a, Reg b) { return vqaddq_u8(a, b); }
inline Reg sub8(Reg a, Reg b) { return vqsubq_u8(a, b); }
inline Reg wrap8(Reg a, Reg b) { return vsubq_u8(a, b); }

inline std::uint32_t signs(const Reg (&row)[2]) {
  return ::pixelcore::neon::bits_of(vcltzq_s8(s8(row[0])), vcltzq_s8(s8(row[1])));
}

// The larger of each two neighbours, so that all sixteen lanes can be tested as one integer.
inline std::uint64_t larger_halves(Reg a) { return vgetq_lane_u64(u64(vpmaxq_u8(a, a)), 0); }
inline bool any_sign(Reg a) { return larger_halves(a) & 0x8080808080808080u; }
inline bool all_zero(Reg a) { return larger_halves(a) == 0; }

inline Reg spread(std::uint32_t bits, std::size_t part) {
  const auto first = static_cast<std::uint8_t>(2 * part);
  const Reg byte_of_lane = vcombine_u8(vdup_n_u8(first), vdup_n_u8(first + 1));
  return vtstq_u8(vqtbl1q_u8(u8(vdupq_n_u32(bits)), byte_of_lane),
                  ::pixelcore::neon::bit_of_lane());
}

inline Reg add16(Reg a, Reg b) { return u8(vaddq_u16(u16(a), u16(b))); }
inline Reg sub16(Reg a, Reg b) { return u8(vsubq_u16(u16(a), u16(b))); }
inline Reg min16(Reg a, Reg b) { return u8(vminq_s16(s16(a), s16(b))); }
inline Reg max16(Reg a, Reg b) { return u8(vmaxq_s16(s16(a), s16(b))); }
inline Reg greater16(Reg a, Reg b) { return u8(vcgtq_s16(s16(a), s16(b))); }
inline Reg equal16(Reg a, Reg b) { return u8(vceqq_u16(u16(a), u16(b))); }
// The intrinsics that shift by a constant need a literal, and these operators do not.
inline Reg left16(Reg a, int bits) { return u8(u16(a) << bits); }
inline Reg right16(Reg a, int bits) { return u8(s16(a) >> bits); }
inline Reg scale16(Reg a, Reg factor) {
  const uint16x8_t size = u16(u8(vabsq_s16(s16(a))));
  const uint32x4_t first = vmull_u16(vget_low_u16(size), vget_low_u16(u16(factor)));
  const uint32x4_t second = vmull_high_u16(size, u16(factor));
  const Reg high_halves = u8(vuzp2q_u16(u16(u8(first)), u16(u8(second)))), sign = right16(a, 15);
  return sub16(differ(high_halves, sign), sign);
}

inline Reg add64(Reg a, Reg b) { return u8(vaddq_u64(u64(a), u64(b))); }
// NEON cannot multiply 64-bit lanes.
inline Reg mix64(Reg a) {
  return u8(vcombine_u64(vcreate_u64(mix(vgetq_lane_u64(u64(a), 0))),
                         vcreate_u64(mix(vgetq_lane_u64(u64(a), 1)))));
}

inline Reg deal(Reg a) { return a; }
inline Reg zip_first(Reg low, Reg high) { return vzip1q_u8(low, high); }
inline Reg zip_second(Reg low, Reg high) { return vzip2q_u8(low, high); }
inline Reg narrow(Reg first, Reg second) {
  return u8(vqmovn_high_s16(vqmovn_s16(s16(first)), s16(second)));
}

inline Reg look_up_few(const Table& table, Reg ids) {
  return vqtbl1q_u8(load(table.entries.data()), ids);
}

// One instruction reads 64 entries, and gives zero for an id beyond them.
inline Reg look_up(const Table& table, Reg ids) {
  constexpr int kAtOnce = 4 * kGroup;
  const auto from = [&](int first) {
    return vqtbl4q_u8(vld1q_u8_x4(&table.entries[first]), wrap8(ids, splat8(first)));
  };
  const int size = table.groups * kGroup;
  if (size <= kAtOnce) return from(0);
  const Reg lower = either(from(0), from(kAtOnce));
  return size <= 2 * kAtOnce ? lower : either(lower, either(from(2 * kAtOnce), from(3 * kAtOnce)));
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
