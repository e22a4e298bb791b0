// NEON is part of every 64-bit ARM processor, so code that uses it needs no check at run time.
#pragma once

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define PIXELCORE_NEON 1

#include <arm_neon.h>

#include <cstdint>

// NEON has no instruction that gathers a bit from each lane. So each lane of a mask keeps only the
// bit of its own place, and sums of neighbours bring eight of them into a byte.
namespace pixelcore::neon {

inline uint8x16_t bit_of_lane() { return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)); }

inline uint8x16_t bit_pairs(uint8x16_t first, uint8x16_t second) {
  return vpaddq_u8(vandq_u8(first, bit_of_lane()), vandq_u8(second, bit_of_lane()));
}

// A bit for each lane of some masks, whose lanes are all ones or all zeros.
inline std::uint32_t bits_of(uint8x8_t mask) {
  return vaddv_u8(vand_u8(mask, vget_low_u8(bit_of_lane())));
}

inline std::uint32_t bits_of(uint8x16_t first, uint8x16_t second) {
  const uint8x16_t pairs = bit_pairs(first, second), fours = vpaddq_u8(pairs, pairs);
  return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)), 0);
}

inline std::uint16_t bits_of(uint8x16_t mask) {
  return static_cast<std::uint16_t>(bits_of(mask, mask));
}

inline std::uint64_t bits_of(uint8x16_t first, uint8x16_t second, uint8x16_t third,
                             uint8x16_t fourth) {
  const uint8x16_t fours = vpaddq_u8(bit_pairs(first, second), bit_pairs(third, fourth));
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

// The low half of each lane of two registers, which for masks loses nothing.
inline uint16x8_t narrowed(uint32x4_t first, uint32x4_t second) {
  return vuzp1q_u16(vreinterpretq_u16_u32(first), vreinterpretq_u16_u32(second));
}

inline uint8x16_t narrowed(uint16x8_t first, uint16x8_t second) {
  return vuzp1q_u8(vreinterpretq_u8_u16(first), vreinterpretq_u8_u16(second));
}

}  // namespace pixelcore::neon

#endif
