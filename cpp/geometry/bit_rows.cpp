#include "geometry/bit_rows.hpp"

#include "grid/neon.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#define PIXELCORE_MOVEMASK
#include <emmintrin.h>
#endif

namespace pixelcore::geometry {
namespace {

std::uint64_t pack_8(const std::uint8_t* cells) {
  constexpr std::uint64_t kLow = 0x7f7f7f7f7f7f7f7f;
  std::uint64_t bytes = 0;
  for (int i = 0; i < 8; ++i) bytes |= std::uint64_t{cells[i]} << (8 * i);
  const std::uint64_t high_bits = (((bytes & kLow) + kLow) | bytes) & ~kLow;
  // The product gathers the eight high bits in its top byte.
  return high_bits * 0x0002040810204081 >> 56;
}

#ifdef PIXELCORE_NEON
std::uint64_t pack_64(const std::uint8_t* cells) {
  const auto set = [&](int first) {
    const uint8x16_t bytes = vld1q_u8(cells + first);
    return vtstq_u8(bytes, bytes);
  };
  return neon::bits_of(set(0), set(16), set(32), set(48));
}
#else
std::uint64_t pack_16(const std::uint8_t* cells) {
#ifdef PIXELCORE_MOVEMASK
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(cells));
  return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) ^ 0xffff;
#else
  return pack_8(cells) | pack_8(cells + 8) << 8;
#endif
}

std::uint64_t pack_64(const std::uint8_t* cells) {
  return pack_16(cells) | pack_16(cells + 16) << 16 | pack_16(cells + 32) << 32 |
         pack_16(cells + 48) << 48;
}
#endif

std::uint64_t pack_few(const std::uint8_t* cells, int count) {
  std::uint64_t bits = 0;
  int x = 0;
  for (; x + 8 <= count; x += 8) bits |= pack_8(cells + x) << x;
  for (; x < count; ++x) bits |= std::uint64_t{cells[x] != 0} << x;
  return bits;
}

}  // namespace

BitRows::BitRows(Mask mask) : BitRows(mask.width, mask.height) {
  const int whole = words_ - 1;
  for (int y = 0; y < mask.height; ++y) {
    const std::uint8_t* cells = mask.row(y);
    std::uint64_t* bits = bits_.data() + row_start(y);
    for (int word = 0; word < whole; ++word) bits[word] = pack_64(cells + 64 * word);
    bits[whole] = pack_few(cells + 64 * whole, mask.width % 64);
  }
}

}  // namespace pixelcore::geometry
