// Sixteen bytes as the generic vectors of GCC and Clang, for a processor that has no lanes of
// its own here. See lanes.hpp for what each operation means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

static_assert(std::endian::native == std::endian::little);

constexpr int kWidth = 16;
constexpr bool kQuickSigns = false;
using Reg = std::uint8_t __attribute__((vector_size(kWidth)));
using Signed = std::int8_t __attribute__((vector_size(kWidth)));
using Shorts = std::int16_t __attribute__((vector_size(kWidth)));
using UnsignedShorts = std::uint16_t __attribute__((vector_size(kWidth)));
using Halves = std::uint64_t __attribute__((vector_size(kWidth)));

inline Reg load(const void* from) {
  Reg a;
  std::memcpy(&a, from, kWidth);
  return a;
}
inline void store(void* to, Reg a) { std::memcpy(to, &a, kWidth); }
inline Reg splat8(int value) { return Reg{} + static_cast<std::uint8_t>(value); }
inline Reg splat64(std::uint64_t value) { return Reg(Halves{value, value}); }
inline Reg splat16(int value) { return Reg(Shorts{} + static_cast<std::int16_t>(value)); }

inline Reg both(Reg a, Reg b) { return a & b; }
inline Reg either(Reg a, Reg b) { return a | b; }
inline Reg differ(Reg a, Reg b) { return a ^ b; }
inline Reg unless(Reg a, Reg b) { return a & ~b; }
inline Reg choose(Reg mask, Reg yes, Reg no) { return (yes & mask) | (no & ~mask); }

inline Reg equal8(Reg a, Reg b) { return Reg(a == b); }
inline Reg greater8(Reg a, Reg b) { return Reg(Signed(a) > Signed(b)); }
inline Reg min8(Reg a, Reg b) { return a < b ? a : b; }
inline Reg max8(Reg a, Reg b) { return a > b ? a : b; }
inline Reg add8(Reg a, Reg b) { return a + min8(b, ~a); }
inline Reg sub8(Reg a, Reg b) { return a - min8(a, b); }
inline Reg wrap8(Reg a, Reg b) { return a - b; }

inline std::uint32_t signs(Reg a) {
  // The product gathers the top bit of each byte in the highest byte.
  const auto gather = [](std::uint64_t eight) {
    return static_cast<std::uint32_t>((eight & 0x8080808080808080u) * 0x0002040810204081u >> 56);
  };
  return gather(Halves(a)[0]) | gather(Halves(a)[1]) << 8;
}

inline std::uint32_t signs(const Reg (&row)[2]) { return signs(row[0]) | signs(row[1]) << kWidth; }
inline bool any_sign(Reg a) { return (Halves(a)[0] | Halves(a)[1]) & 0x8080808080808080u; }
inline bool all_zero(Reg a) { return !(Halves(a)[0] | Halves(a)[1]); }

inline Reg spread(std::uint32_t bits, std::size_t part) {
  bits >>= part * kWidth;
  constexpr std::uint64_t kEachByte = 0x0101010101010101u, kOwnBit = 0x8040201008040201u;
  const Reg bit_of_lane = Reg(Halves{kOwnBit, kOwnBit});
  const Reg bytes = Reg(Halves{(bits & 255) * kEachByte, (bits >> 8 & 255) * kEachByte});
  return equal8(bytes & bit_of_lane, bit_of_lane);
}

inline Reg add16(Reg a, Reg b) { return Reg(UnsignedShorts(a) + UnsignedShorts(b)); }
inline Reg sub16(Reg a, Reg b) { return Reg(UnsignedShorts(a) - UnsignedShorts(b)); }
inline Reg min16(Reg a, Reg b) { return Reg(Shorts(a) < Shorts(b) ? Shorts(a) : Shorts(b)); }
inline Reg max16(Reg a, Reg b) { return Reg(Shorts(a) > Shorts(b) ? Shorts(a) : Shorts(b)); }
inline Reg greater16(Reg a, Reg b) { return Reg(Shorts(a) > Shorts(b)); }
inline Reg equal16(Reg a, Reg b) { return Reg(Shorts(a) == Shorts(b)); }
inline Reg left16(Reg a, int bits) { return Reg(UnsignedShorts(a) << bits); }
inline Reg right16(Reg a, int bits) { return Reg(Shorts(a) >> bits); }
inline Reg scale16(Reg a, Reg factor) {
  using Ints = std::uint32_t __attribute__((vector_size(2 * kWidth)));
  const Reg sign = right16(a, 15);
  const Ints product = __builtin_convertvector(UnsignedShorts(sub16(a ^ sign, sign)), Ints) *
                       __builtin_convertvector(UnsignedShorts(factor), Ints);
  return sub16(Reg(__builtin_convertvector(product >> 16, UnsignedShorts)) ^ sign, sign);
}

inline Reg add64(Reg a, Reg b) { return Reg(Halves(a) + Halves(b)); }
inline Reg mix64(Reg a) { return Reg(Halves{mix(Halves(a)[0]), mix(Halves(a)[1])}); }

// Older GCC has only its own spelling of a shuffle.
#ifdef __clang__
#define PIXELCORE_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PIXELCORE_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, Reg{__VA_ARGS__})
#endif

inline Reg deal(Reg a) { return a; }
inline Reg zip_first(Reg low, Reg high) {
  return PIXELCORE_SHUFFLE(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
inline Reg zip_second(Reg low, Reg high) {
  return PIXELCORE_SHUFFLE(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
inline Reg narrow(Reg first, Reg second) {
  const auto clamped = [](Reg a) { return min16(max16(a, splat16(-128)), splat16(127)); };
  return PIXELCORE_SHUFFLE(clamped(first), clamped(second), 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
                           22, 24, 26, 28, 30);
}

#undef PIXELCORE_SHUFFLE

inline Reg look_up(const Table& table, Reg ids) {
  return Reg(Halves{table.eight(Halves(ids)[0]), table.eight(Halves(ids)[1])});
}
inline Reg look_up_few(const Table& table, Reg ids) { return look_up(table, ids); }

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
