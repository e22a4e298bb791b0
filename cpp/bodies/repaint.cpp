#include "bodies/repaint.hpp"

#include <bit>
#include <cstring>

#include "grid/vectors.hpp"

#if defined(PIXELCORE_X86) && defined(__GNUC__)
#define PIXELCORE_EIGHTS 1
#include <immintrin.h>
#endif

namespace pixelcore::bodies {
namespace {

// Held by value, because a byte store may alias anything and would force all this to be reloaded.
struct Row {
  std::uint8_t *material, *look;
  std::int16_t* heat;
  std::uint32_t* owner;
  const Pixel* pixels;
  std::uint32_t first, area, width;
  int u, v, cos, sin;

  Row(const Cells& cells, const BodyArrays& arrays, const Body& body, const Placement& to, int y,
      int x)
      : material(cells.material + cells.index(0, y)),
        look(cells.look + cells.index(0, y)),
        heat(cells.heat + cells.index(0, y)),
        owner(arrays.owner.row(y)),
        pixels(arrays.pixels.data()),
        first(body.offset),
        area(body.area()),
        width(body.width),
        u(to.u_at(x, y)),
        v(to.v_at(x, y)),
        cos(to.cos),
        sin(to.sin) {}
};

Repainted by_ones(Row row, int left, int right, int* edges) {
  Repainted done{};
  for (int x = left; x < right; ++x, row.u += row.cos, row.v -= row.sin) {
    const std::uint32_t index = row.first + (row.v >> 16) * row.width + (row.u >> 16);
    const Pixel pixel = row.pixels[index];
    if (row.owner[x] - row.first >= row.area) {
      edges[done.edges] = x;
      done.edges += pixel.material != kAir;
      continue;
    }
    row.owner[x] = index;
    row.look[x] = pixel.look;
    if (row.material[x] != pixel.material || row.heat[x] != pixel.heat) {
      edges[done.edges] = x;
      done.edges += pixel.material == kAir;
      done.replaced = true;
      row.material[x] = pixel.material;
      row.heat[x] = pixel.heat;
    }
  }
  return done;
}

#ifdef PIXELCORE_EIGHTS
// A lane holds a cell as the first four bytes of a pixel do. Lanes past the end of the span write
// back what they read, so they must be inside the window.
__attribute__((target("avx2"))) Repainted by_eights(const Cells& cells, const BodyArrays& arrays,
                                                    const Body& body, const Placement& to, int y,
                                                    int left, int right, int* edges) {
  static_assert(sizeof(Pixel) == 8 && offsetof(Pixel, look) == 1 && offsetof(Pixel, heat) == 2);
  using Lanes = std::int32_t __attribute__((vector_size(32)));
  using Unsigned = std::uint32_t __attribute__((vector_size(32)));
  const Row row(cells, arrays, body, to, y, left);
  const Lanes lane{0, 1, 2, 3, 4, 5, 6, 7};
  const __m256i by_plane = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 3, 6, 7, 10, 11, 14, 15));
  const __m256i halves_joined = _mm256_setr_epi32(0, 4, 1, 5, 2, 3, 6, 7);
  Lanes u = row.u + lane * row.cos, v = row.v - lane * row.sin, changes{};
  std::size_t count = 0;
  for (int x = left; x < right; x += 8, u += 8 * row.cos, v -= 8 * row.sin) {
    const auto material = reinterpret_cast<__m128i*>(row.material + x);
    const auto look = reinterpret_cast<__m128i*>(row.look + x);
    const auto heat = reinterpret_cast<__m128i*>(row.heat + x);
    const auto owner = reinterpret_cast<__m256i*>(row.owner + x);
    const Lanes inside = lane < right - x;
    const Lanes above = Lanes(_mm256_madd_epi16(__m256i(v >> 16), _mm256_set1_epi32(row.width)));
    const Lanes index = (above + (u >> 16) + static_cast<int>(row.first)) & inside;
    // Quicker than the gather instruction, which many processors run as slow microcode.
    const auto head = [&](int n) {
      std::int32_t word;
      std::memcpy(&word, row.pixels + index[n], sizeof word);
      return word;
    };
    const Lanes wanted{head(0), head(1), head(2), head(3), head(4), head(5), head(6), head(7)};
    const Lanes owners = Lanes(_mm256_loadu_si256(owner));
    const Lanes owned = (Unsigned(owners) - row.first < row.area) & inside;
    const __m128i bytes = _mm_unpacklo_epi8(_mm_loadl_epi64(material), _mm_loadl_epi64(look));
    const Lanes before = Lanes(_mm256_cvtepu16_epi32(bytes)) |
                         Lanes(_mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128(heat)), 16));
    const Lanes change = (before ^ wanted) & owned;
    changes |= change;

    const __m256i planes = _mm256_permutevar8x32_epi32(
        _mm256_shuffle_epi8(__m256i(before ^ change), by_plane), halves_joined);
    _mm_storel_epi64(material, _mm256_castsi256_si128(planes));
    _mm_storel_epi64(look, _mm_srli_si128(_mm256_castsi256_si128(planes), 8));
    _mm_storeu_si128(heat, _mm256_extracti128_si256(planes, 1));
    _mm256_storeu_si256(owner, __m256i(owners ^ ((owners ^ index) & owned)));

    const Lanes edge = (((wanted & 0xFF) == 0) == owned) & inside;
    for (unsigned bits = _mm256_movemask_ps(__m256(edge)); bits; bits &= bits - 1) {
      edges[count++] = x + std::countr_zero(bits);
    }
  }
  return {count, !_mm256_testz_si256(__m256i(changes), _mm256_set1_epi32(~0xFF00))};
}
#endif

}  // namespace

Repainted repaint_row(const Cells& cells, const BodyArrays& arrays, const Body& body,
                      const Placement& to, int y, int left, int right, int* edges) {
#ifdef PIXELCORE_EIGHTS
  if (cells.vectors == Vectors::kAvx2 && right + 8 <= cells.width) {
    return by_eights(cells, arrays, body, to, y, left, right, edges);
  }
#endif
  return by_ones({cells, arrays, body, to, y, left}, left, right, edges);
}

}  // namespace pixelcore::bodies
