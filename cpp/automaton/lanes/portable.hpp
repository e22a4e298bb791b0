// Sixteen bytes in plain C++, in loops that compilers turn into NEON or whatever else there is.
// See lanes.hpp for what each operation means.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

constexpr int kWidth = 16;
using Reg = std::array<std::uint8_t, kWidth>;
using Shorts = std::array<std::int16_t, kWidth / 2>;

template <class Lane, class Operation>
inline Reg each(Reg a, Reg b, Operation operation) {
  using Lanes = std::array<Lane, kWidth / sizeof(Lane)>;
  auto first = std::bit_cast<Lanes>(a);
  const auto second = std::bit_cast<Lanes>(b);
  for (std::size_t n = 0; n < first.size(); ++n) {
    first[n] = static_cast<Lane>(operation(first[n], second[n]));
  }
  return std::bit_cast<Reg>(first);
}

using U8 = std::uint8_t;
using I16 = std::int16_t;

inline Reg load(const void* from) {
  Reg a;
  std::memcpy(a.data(), from, kWidth);
  return a;
}
inline void store(void* to, Reg a) { std::memcpy(to, a.data(), kWidth); }
inline Reg splat8(int value) {
  return each<U8>({}, {}, [=](int, int) { return value; });
}
inline Reg splat16(int value) {
  return each<I16>({}, {}, [=](int, int) { return value; });
}

inline Reg both(Reg a, Reg b) { return each<U8>(a, b, std::bit_and()); }
inline Reg either(Reg a, Reg b) { return each<U8>(a, b, std::bit_or()); }
inline Reg differ(Reg a, Reg b) { return each<U8>(a, b, std::bit_xor()); }
inline Reg unless(Reg a, Reg b) {
  return each<U8>(a, b, [](int x, int y) { return x & ~y; });
}
inline Reg choose(Reg mask, Reg yes, Reg no) { return either(both(yes, mask), unless(no, mask)); }

inline Reg equal8(Reg a, Reg b) {
  return each<U8>(a, b, [](U8 x, U8 y) { return x == y ? -1 : 0; });
}
inline Reg greater8(Reg a, Reg b) {
  return each<std::int8_t>(a, b, [](int x, int y) { return x > y ? -1 : 0; });
}
inline Reg min8(Reg a, Reg b) {
  return each<U8>(a, b, [](U8 x, U8 y) { return x < y ? x : y; });
}
inline Reg max8(Reg a, Reg b) {
  return each<U8>(a, b, [](U8 x, U8 y) { return x > y ? x : y; });
}
inline Reg add8(Reg a, Reg b) { return each<U8>(a, min8(b, differ(a, splat8(255))), std::plus()); }
inline Reg sub8(Reg a, Reg b) { return each<U8>(a, min8(a, b), std::minus()); }

inline std::uint32_t signs(Reg a) {
  static_assert(std::endian::native == std::endian::little);
  // The product gathers the top bit of each byte in the highest byte.
  const auto gather = [](std::uint64_t eight) {
    return static_cast<std::uint32_t>((eight & 0x8080808080808080u) * 0x0002040810204081u >> 56);
  };
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(a);
  return gather(halves[0]) | gather(halves[1]) << 8;
}

inline Reg spread(std::uint32_t bits) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101u, kOwnBit = 0x8040201008040201u;
  const auto bit_of_lane = std::bit_cast<Reg>(std::array{kOwnBit, kOwnBit});
  const std::array<std::uint64_t, 2> bytes{(bits & 255) * kEachByte, (bits >> 8 & 255) * kEachByte};
  return equal8(both(std::bit_cast<Reg>(bytes), bit_of_lane), bit_of_lane);
}

inline Reg add16(Reg a, Reg b) { return each<I16>(a, b, std::plus()); }
inline Reg sub16(Reg a, Reg b) { return each<I16>(a, b, std::minus()); }
inline Reg min16(Reg a, Reg b) {
  return each<I16>(a, b, [](I16 x, I16 y) { return x < y ? x : y; });
}
inline Reg max16(Reg a, Reg b) {
  return each<I16>(a, b, [](I16 x, I16 y) { return x > y ? x : y; });
}
inline Reg greater16(Reg a, Reg b) {
  return each<I16>(a, b, [](I16 x, I16 y) { return x > y ? -1 : 0; });
}
inline Reg equal16(Reg a, Reg b) {
  return each<I16>(a, b, [](I16 x, I16 y) { return x == y ? -1 : 0; });
}
inline Reg left16(Reg a, int bits) {
  return each<I16>(a, a, [=](int x, int) { return x << bits; });
}
inline Reg right16(Reg a, int bits) {
  return each<I16>(a, a, [=](int x, int) { return x >> bits; });
}
inline Reg scale16(Reg a, Reg factor) {
  return each<I16>(a, factor, [](int x, int y) { return x * (y & 0xFFFF) / 65536; });
}

inline Reg zip_from(int first, Reg low, Reg high) {
  Shorts words;
  for (int n = 0; n < kWidth / 2; ++n)
    words[n] = static_cast<I16>(low[first + n] | high[first + n] << 8);
  return std::bit_cast<Reg>(words);
}
inline Reg zip_first(Reg low, Reg high) { return zip_from(0, low, high); }
inline Reg zip_second(Reg low, Reg high) { return zip_from(kWidth / 2, low, high); }

inline Reg narrow(Reg first, Reg second) {
  const auto words = std::bit_cast<std::array<I16, kWidth>>(std::array{first, second});
  Reg a;
  for (int n = 0; n < kWidth; ++n) a[n] = static_cast<U8>(std::clamp<int>(words[n], -128, 127));
  return a;
}

inline Reg look_up(const Table& table, Reg ids) {
  return each<U8>(ids, ids, [&](U8 id, U8) { return table.entries[id]; });
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
