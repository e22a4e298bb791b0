// One row of a tile, 32 cells, in as many registers as this build needs. A mask is a value whose
// lanes are all ones or all zeros.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr int kRegs = kTile / reg::kWidth;

template <int kCount>
struct Lanes {
  reg::Reg part[kCount];
};
using Bytes = Lanes<kRegs>;
using Words = Lanes<2 * kRegs>;

// GCC would keep a loop over a long expression, and pass its registers through memory.
#ifdef __GNUC__
#define PIXELCORE_UNROLLED _Pragma("GCC unroll 4")
#else
#define PIXELCORE_UNROLLED
#endif

#define PIXELCORE_EACH_PART(Type, expression)                                                    \
  Type result;                                                                                   \
  PIXELCORE_UNROLLED                                                                             \
  for (std::size_t n = 0; n < sizeof(Type) / sizeof(reg::Reg); ++n) result.part[n] = expression; \
  return result

#define PIXELCORE_BINARY(Type, name, operation)                      \
  inline Type name(Type a, Type b) {                                 \
    PIXELCORE_EACH_PART(Type, reg::operation(a.part[n], b.part[n])); \
  }

#define PIXELCORE_BITWISE(Type)                                                    \
  PIXELCORE_BINARY(Type, operator&, both)                                          \
  PIXELCORE_BINARY(Type, operator|, either)                                        \
  PIXELCORE_BINARY(Type, operator^, differ)                                        \
  PIXELCORE_BINARY(Type, unless, unless)                                           \
  inline Type choose(Type mask, Type yes, Type no) {                               \
    PIXELCORE_EACH_PART(Type, reg::choose(mask.part[n], yes.part[n], no.part[n])); \
  }

// `unless(a, b)` is a & ~b.
PIXELCORE_BITWISE(Bytes)
PIXELCORE_BITWISE(Words)

// Comparisons are signed. The arithmetic of bytes is unsigned and saturates.
PIXELCORE_BINARY(Bytes, equal, equal8)
PIXELCORE_BINARY(Bytes, greater, greater8)
PIXELCORE_BINARY(Bytes, min, min8)
PIXELCORE_BINARY(Bytes, max, max8)
PIXELCORE_BINARY(Bytes, operator+, add8)
PIXELCORE_BINARY(Bytes, operator-, sub8)
PIXELCORE_BINARY(Bytes, wrapped_difference, wrap8)

PIXELCORE_BINARY(Words, equal, equal16)
PIXELCORE_BINARY(Words, greater, greater16)
PIXELCORE_BINARY(Words, min, min16)
PIXELCORE_BINARY(Words, max, max16)
PIXELCORE_BINARY(Words, operator+, add16)
PIXELCORE_BINARY(Words, operator-, sub16)
// a × b / 65536, rounded toward zero, with b unsigned.
PIXELCORE_BINARY(Words, scale, scale16)

inline Bytes bytes(int value) { PIXELCORE_EACH_PART(Bytes, reg::splat8(value)); }
inline Words words(int value) { PIXELCORE_EACH_PART(Words, reg::splat16(value)); }
inline Words operator<<(Words a, int bits) {
  PIXELCORE_EACH_PART(Words, reg::left16(a.part[n], bits));
}
inline Words operator>>(Words a, int bits) {
  PIXELCORE_EACH_PART(Words, reg::right16(a.part[n], bits));
}

inline Bytes shifted_parts(Bytes a, int bits) {
  PIXELCORE_EACH_PART(Bytes, reg::right16(a.part[n], bits));
}
inline Bytes operator>>(Bytes a, int bits) { return shifted_parts(a, bits) & bytes(255 >> bits); }

inline Bytes load(const std::uint8_t* from) {
  PIXELCORE_EACH_PART(Bytes, reg::load(from + n * reg::kWidth));
}
inline Bytes load(const std::int8_t* from) {
  return load(reinterpret_cast<const std::uint8_t*>(from));
}
inline Words load(const std::int16_t* from) {
  PIXELCORE_EACH_PART(Words, reg::load(from + n * reg::kWidth / 2));
}

template <class T, int kCount>
inline void store(T* to, Lanes<kCount> a) {
  static_assert(sizeof(T) * kTile == sizeof(a));
  for (int n = 0; n < kCount; ++n) reg::store(to + n * reg::kWidth / sizeof(T), a.part[n]);
}

// The top bit of each lane, and the mask that such bits stand for.
inline std::uint32_t bits(Bytes mask) { return reg::signs(mask.part); }
inline Bytes mask_of(std::uint32_t lanes) { PIXELCORE_EACH_PART(Bytes, reg::spread(lanes, n)); }

// The bitwise or of a row's registers, so that a test of the whole row leaves the vectors once.
template <int kCount>
inline reg::Reg folded(Lanes<kCount> a) {
  reg::Reg all = a.part[0];
  for (int n = 1; n < kCount; ++n) all = reg::either(all, a.part[n]);
  return all;
}
// Like `bits`, this reads only the top bit of each lane.
inline bool any(Bytes mask) { return reg::any_sign(folded(mask)); }
inline bool any_negative(Words a) { return reg::any_sign(reg::right16(folded(a), 8)); }
inline bool all_zero(Bytes a) { return reg::all_zero(folded(a)); }
inline bool all_zero(Words a) { return reg::all_zero(folded(a)); }

inline Bytes look_up(const Table& table, Bytes ids) {
  PIXELCORE_EACH_PART(Bytes, reg::look_up(table, ids.part[n]));
}
// Quicker than `look_up`, but right only in the lanes whose ids are below `kGroup`.
inline Bytes look_up_few(const Table& table, Bytes ids) {
  PIXELCORE_EACH_PART(Bytes, reg::look_up_few(table, ids.part[n]));
}

// Right only in the lanes that hold gas. `kByRank` says whether the table was built by rank.
template <bool kByRank>
Bytes look_up_gas(const GasTable& gases, Bytes rank, const std::uint8_t* materials) {
  if (kByRank) return look_up_few(gases.table, rank & bytes(kGroup - 1));
  return look_up(gases.table, load(materials));
}

// Puts lanes in the order in which `zip` takes them.
inline Bytes deal(Bytes a) { PIXELCORE_EACH_PART(Bytes, reg::deal(a.part[n])); }
// Words from their low and high bytes, and back again with signed saturation.
inline Words zip(Bytes low, Bytes high) {
  PIXELCORE_EACH_PART(Words, n % 2 ? reg::zip_second(low.part[n / 2], high.part[n / 2])
                                   : reg::zip_first(low.part[n / 2], high.part[n / 2]));
}
inline Bytes narrow(Words a) {
  PIXELCORE_EACH_PART(Bytes, reg::narrow(a.part[2 * n], a.part[2 * n + 1]));
}

#undef PIXELCORE_BITWISE
#undef PIXELCORE_BINARY
#undef PIXELCORE_EACH_PART
#undef PIXELCORE_UNROLLED

inline Words widen(Bytes mask) { return zip(deal(mask), deal(mask)); }

inline Bytes is_zero(Bytes a) { return equal(a, bytes(0)); }
inline Bytes has(Bytes a, int flags) { return equal(a & bytes(flags), bytes(flags)); }

// A mask with one bit for each lane takes the same operations, so a rule can be written for both.
inline std::uint32_t unless(std::uint32_t a, std::uint32_t b) { return a & ~b; }
inline std::uint32_t bits(std::uint32_t mask) { return mask; }
inline bool any(std::uint32_t mask) { return mask != 0; }

// The top bits of a row, in the form that is quickest to combine and to test many times. That is
// an integer where one instruction gathers them, and elsewhere the vectors themselves.
template <bool kAsBits = reg::kQuickSigns>
inline auto quick_mask(Bytes lanes) {
  if constexpr (kAsBits) {
    return bits(lanes);
  } else {
    return lanes;
  }
}
using QuickMask = decltype(quick_mask(Bytes{}));

inline Bytes roll(const Dice& dice, int x, int y) {
  const auto [first, second] = dice.runs(x, y);
  return load(first) ^ load(second);
}

// The rolls of a tile's rows, whose hashes are quicker to work out together.
class TileRolls {
 public:
  TileRolls(const Dice& dice, Spot corner, int first_row = 0) {
    constexpr std::uint64_t kRow = std::uint64_t{1} << 32, kRows[] = {0, kRow, 2 * kRow, 3 * kRow};
    constexpr int kAtOnce = reg::kWidth / sizeof kRow;
    int row = first_row & -kAtOnce;
    reg::Reg values =
        reg::add64(reg::splat64(dice.unmixed(corner.x, corner.y + row)), reg::load(kRows));
    for (; row < kTile; row += kAtOnce) {
      reg::store(&runs_[2 * row],
                 reg::both(reg::mix64(values), reg::splat64((kNoiseRuns - 1) * (kRow + 1))));
      values = reg::add64(values, reg::splat64(kAtOnce * kRow));
    }
  }

  Bytes operator[](std::ptrdiff_t row) const {
    return load(&kNoise[runs_[2 * row]]) ^ load(&kNoise[runs_[2 * row + 1]]);
  }
  std::uint8_t byte(std::ptrdiff_t row, std::size_t lane) const {
    return kNoise[runs_[2 * row] + lane] ^ kNoise[runs_[2 * row + 1] + lane];
  }

 private:
  alignas(32) std::uint32_t runs_[2 * kTile];
};

// The lanes whose roll is not below their chance, both unsigned.
inline Bytes loses(Bytes rolled, Bytes chance) { return is_zero(chance - rolled); }

// The lanes of `mask` whose roll is below their chance.
inline Bytes lucky(Bytes mask, Bytes rolled, Bytes chance) {
  return unless(mask, loses(rolled, chance));
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
