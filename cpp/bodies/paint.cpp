#include "bodies/paint.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "bodies/lookahead.hpp"
#include "bodies/sharing.hpp"
#include "grid/lanes.hpp"
#include "grid/neon.hpp"
#include "grid/threads.hpp"
#include "grid/widest.hpp"

#if defined(PIXELCORE_X86) && defined(__GNUC__)
#define PIXELCORE_EIGHTS 1
#include <immintrin.h>
#endif

namespace pixelcore::bodies {
namespace {

constexpr int kRepainted = kUndrawn | kUnsaved;
constexpr int kBandsPerThread = 3;
#ifdef PIXELCORE_NEON
constexpr Vectors kPaintsByEights = Vectors::kBaseline;
#else
constexpr Vectors kPaintsByEights = Vectors::kAvx2;
#endif

using Columns = std::array<int, kTile>;

// For each row of a box, a span that holds all the cells that sample a body's grid, and few more.
class Spans {
 public:
  Spans(const Placement& place, Box box)
      : across_(place.u_at(box.left, box.top), place.cos, place.sin, place.width),
        down_(place.v_at(box.left, box.top), -place.sin, place.cos, place.height) {}

  // Rows and columns count from the box's corner. Rounding down gives the span's ends.
  float first(float row) const {
    return std::max(across_.first + across_.slope * row, down_.first + down_.slope * row);
  }
  float end(float row) const {
    return std::min(across_.end + across_.slope * row, down_.end + down_.slope * row);
  }

 private:
  struct Axis {
    float first = -1e9f, end = 1e9f, slope = 0;

    // A shallower step would make numbers so large that floats round them by more than `kRounding`.
    Axis(int start, int step, int rise, int pixels) {
      constexpr float kRounding = 1.0f / 16;
      if (std::abs(step) < kOne / 64) return;
      const float inverse = 1 / static_cast<float>(step);
      const float low = static_cast<float>(-start) * inverse;
      const float high = static_cast<float>(pixels * kOne - start) * inverse;
      first = std::min(low, high) + (1 - kRounding);
      end = std::max(low, high) + (1 + kRounding);
      slope = static_cast<float>(-rise) * inverse;
    }
  };

  Axis across_, down_;
};

// The spans of two placements together, for `count` rows from `top`. The loop vectorises.
void find_spans(const Spans& a, const Spans& b, Box box, int top, int count, Columns& lefts,
                Columns& rights) {
  const auto column = [=](float offset) {
    return box.left + std::min(std::max(static_cast<int>(offset), 0), box.width());
  };
  for (int first = 0; first < count; first += 8) {
    for (int n = first; n < first + 8; ++n) {
      const auto row = static_cast<float>(top - box.top + n);
      lefts[n] = column(std::min(a.first(row), b.first(row)));
      rights[n] = column(std::max(a.end(row), b.end(row)));
    }
  }
}

// Where a stroke has found pixels that it cannot show.
struct Hidden {
  int stroke;
  std::uint32_t rows = 0;
  bool grounded = false;
};

// One stroke. It holds its inputs by value, because a byte store may alias anything and would force
// them all to be reloaded.
class Brush {
 public:
  Brush(const Cells& cells, const BodyArrays& arrays, const Stroke& stroke, int number,
        std::vector<Claim>& claims, std::vector<Spot>* vacated)
      : cells_(cells),
        material_(cells.material),
        look_(cells.look),
        rank_(cells.rank),
        motion_(cells.motion),
        heat_(cells.heat),
        stride_(cells.stride),
        owner_(arrays.owner),
        pixels_(arrays.pixels.data()),
        first_(stroke.body->offset),
        area_(stroke.body->area()),
        to_(stroke.to),
        air_rank_(cells.rules.air_rank),
        claims_(claims),
        vacated_(vacated),
        hidden_{number} {
    const std::span own(pixels_ + first_, area_);
    const auto solid = std::ranges::find_if(own, &Pixel::material);
    usual_ = solid == own.end() ? kAir : solid->material;
  }

  template <bool kByEights>
  Hidden run(const Stroke& stroke, Box box, Traces* traces, Lookahead& ahead) {
    const Spans before(stroke.from, box), after(stroke.to, box);
    const std::uint32_t rows = stroke.rows;
    const int last_eight = cells_.width - 8;
    first_tile_ = tile_of(box.left);
    for (int y = box.top; y < box.bottom;) {
      const int band = tile_of(y), bottom = std::min(box.bottom, (band + 1) * kTile);
      int leftmost = box.right, rightmost = box.left;
      Columns lefts, rights;
      find_spans(before, after, box, y, bottom - y, lefts, rights);
      for (int n = 0; y < bottom; ++y, ++n) {
        if (!(rows & row_bit(y))) continue;
        ahead.fetch_row();
        const int left = lefts[n], right = rights[n];
        if (left >= right) continue;
        leftmost = std::min(leftmost, left), rightmost = std::max(rightmost, right);
        if (kByEights && right <= last_eight) {
          by_eights(y, left, right);
        } else {
          by_ones(y, left, right);
        }
      }
      if (leftmost < rightmost) mark(band, tile_of(leftmost), tile_of(rightmost - 1), traces);
    }
    return hidden_;
  }

 private:
  // No stroke is 64 tiles wide.
  std::uint64_t tile_bit(int x) const { return std::uint64_t{1} << (tile_of(x) - first_tile_); }

  void mark(int band, int first, int last, Traces* traces) {
    const int contents = unusual_ ? kContents : contents_of(cells_.rules[usual_]);
    const int changed = (traces ? kReplaced & ~kWakeMotion : kReplaced) | contents;
    for (int column = first; column <= last; ++column) {
      const auto tile = band * cells_.tiles.stride + column;
      const bool replaced = replaced_tiles_ & tile_bit(column * kTile);
      cells_.tiles.data[tile] |= static_cast<std::uint16_t>(replaced ? changed : kRepainted);
      if (traces && replaced) {
        traces->replaced[tile] = true;
        traces->freed_rows[tile] |= freed_rows_;
      }
    }
    replaced_tiles_ = freed_rows_ = unusual_ = 0;
  }

  // For a wanted cell that is neither air nor the body's own.
  void meet(int x, int y) {
    const auto i = y * stride_ + x;
    if (is_blocked(cells_, i)) {
      hidden_.rows |= row_bit(y);
      hidden_.grounded |= rank_[i] != kBody;
    } else {
      claims_.push_back({hidden_.stroke, {x, y}, first_ + to_.sample(x, y)});
    }
  }

  void by_ones(int y, int left, int right) {
    std::uint32_t* const owner = owner_.row(y);
    const unsigned width = to_.width, height = to_.height;
    int u = to_.u_at(left, y), v = to_.v_at(left, y);
    for (int x = left; x < right; ++x, u += to_.cos, v -= to_.sin) {
      const unsigned column = u >> 16, row = v >> 16;
      const std::uint32_t index =
          column < width && row < height ? first_ + row * width + column : 0;
      const Pixel pixel = pixels_[index];
      const auto i = y * stride_ + x;
      if (owner[x] - first_ >= area_) {
        if (!pixel.material) continue;
        if (rank_[i] != air_rank_) {
          meet(x, y);
          continue;
        }
      }
      owner[x] = pixel.material ? index : 0;
      look_[i] = pixel.look;
      if (material_[i] == pixel.material && heat_[i] == pixel.heat) continue;
      replaced_tiles_ |= tile_bit(x);
      material_[i] = pixel.material;
      heat_[i] = pixel.heat;
      rank_[i] = pixel.material ? kBody : air_rank_;
      motion_[i] = pixel.material ? 0 : kFluid;
      if (pixel.material) {
        unusual_ |= pixel.material != usual_ || pixel.heat;
      } else {
        freed_rows_ |= row_bit(y);
        if (vacated_) vacated_->push_back({x, y});
      }
    }
  }

#ifdef PIXELCORE_EIGHTS
  // A lane holds a cell as the first four bytes of a pixel do. Lanes past the end of the span write
  // back what they read, so they must be inside the window.
  __attribute__((target("avx2"))) void by_eights(int y, int left, int right) {
    static_assert(sizeof(Pixel) == 8 && offsetof(Pixel, look) == 1 && offsetof(Pixel, heat) == 2);
    using Lanes = std::int32_t __attribute__((vector_size(32)));
    using Unsigned = std::uint32_t __attribute__((vector_size(32)));
    constexpr int kAllButLook = ~0xFF00;
    const Lanes lane{0, 1, 2, 3, 4, 5, 6, 7};
    // These two sort the lanes' bytes into eight materials, eight looks and eight heats.
    const __m256i by_plane = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m256i halves_joined = _mm256_setr_epi32(0, 4, 1, 5, 2, 3, 6, 7);
    const __m256i not_looks = _mm256_setr_epi64x(-1, 0, -1, -1);
    // Eight ranks, and then eight motions.
    const __m128i of_body = _mm_unpacklo_epi64(_mm_set1_epi8(kBody), _mm_setzero_si128());
    const __m128i of_air =
        _mm_unpacklo_epi64(_mm_set1_epi8(air_rank_), _mm_set1_epi8(static_cast<char>(kFluid)));
    Lanes u = to_.u_at(left, y) + lane * to_.cos, v = to_.v_at(left, y) - lane * to_.sin;
    Lanes unusual{}, freed{}, covered{};
    for (int x = left; x < right; x += 8, u += 8 * to_.cos, v -= 8 * to_.sin) {
      const auto i = y * stride_ + x;
      const auto material = reinterpret_cast<__m128i*>(material_ + i);
      const auto look = reinterpret_cast<__m128i*>(look_ + i);
      const auto rank = reinterpret_cast<__m128i*>(rank_ + i);
      const auto motion = reinterpret_cast<__m128i*>(motion_ + i);
      const auto heat = reinterpret_cast<__m128i*>(heat_ + i);
      const auto owner = reinterpret_cast<__m256i*>(owner_.row(y) + x);

      // A negative place becomes a large one.
      const Lanes column = Lanes(Unsigned(u) >> 16), row = Lanes(Unsigned(v) >> 16);
      const Lanes above = Lanes(_mm256_madd_epi16(__m256i(row), _mm256_set1_epi32(to_.width)));
      const Lanes index =
          (above + column + static_cast<int>(first_)) & (column < to_.width) & (row < to_.height);
      // Quicker than the gather instruction, which many processors run as slow microcode.
      const auto head = [&](int n) {
        std::int32_t word;
        std::memcpy(&word, pixels_ + static_cast<std::uint32_t>(index[n]), sizeof word);
        return word;
      };
      const Lanes wanted{head(0), head(1), head(2), head(3), head(4), head(5), head(6), head(7)};
      const Lanes empty = (wanted & 0xFF) == 0;
      const Lanes owners = Lanes(_mm256_loadu_si256(owner));
      // All planes are read before any is written. A load waits for an earlier store to the same
      // place in another page, and the planes start at the same place in theirs.
      const __m128i ranks = _mm_loadl_epi64(rank), motions = _mm_loadl_epi64(motion);
      const __m256i before =
          _mm256_set_m128i(_mm_loadu_si128(heat),
                           _mm_unpacklo_epi64(_mm_loadl_epi64(material), _mm_loadl_epi64(look)));
      const Lanes owned = Unsigned(owners) - first_ < area_;
      const Lanes written = owned | (~empty & (Lanes(_mm256_cvtepi8_epi32(ranks)) == air_rank_));
      _mm256_storeu_si256(
          owner, _mm256_blendv_epi8(__m256i(owners), __m256i(index & ~empty), __m256i(written)));

      const __m256i planes = _mm256_permutevar8x32_epi32(
          _mm256_shuffle_epi8(__m256i(wanted), by_plane), halves_joined);
      const __m256i chosen = _mm256_permutevar8x32_epi32(
          _mm256_shuffle_epi8(__m256i(written), by_plane), halves_joined);
      const __m256i change = (before ^ planes) & chosen, after = before ^ change;
      const __m128i bytes = _mm256_castsi256_si128(after);
      _mm_storel_epi64(material, bytes);
      _mm_storel_epi64(look, _mm_unpackhi_epi64(bytes, bytes));
      _mm_storeu_si128(heat, _mm256_extracti128_si256(after, 1));

      const __m128i is_air = _mm_cmpeq_epi8(_mm_unpacklo_epi64(bytes, bytes), _mm_setzero_si128());
      const __m128i states =
          _mm_blendv_epi8(_mm_unpacklo_epi64(ranks, motions),
                          _mm_blendv_epi8(of_body, of_air, is_air), _mm256_castsi256_si128(chosen));
      _mm_storel_epi64(rank, states);
      _mm_storel_epi64(motion, _mm_unpackhi_epi64(states, states));

      const std::uint64_t replaced = !_mm256_testz_si256(change, not_looks);
      replaced_tiles_ |= (tile_bit(x) | tile_bit(x + 7)) * replaced;
      unusual |= (wanted ^ usual_) & ~empty;
      freed |= owned & empty;
      const Lanes refused = ~(empty | written), unowned = owners == 0;
      covered |= refused & ~unowned;
      for (unsigned bits = _mm256_movemask_ps(__m256(refused & unowned)); bits; bits &= bits - 1) {
        meet(x + std::countr_zero(bits), y);
      }
      if (!vacated_) continue;
      for (unsigned bits = _mm256_movemask_ps(__m256(owned & empty)); bits; bits &= bits - 1) {
        vacated_->push_back({x + std::countr_zero(bits), y});
      }
    }
    unusual_ |= !_mm256_testz_si256(__m256i(unusual), _mm256_set1_epi32(kAllButLook));
    freed_rows_ |= row_bit(y) * !_mm256_testz_si256(__m256i(freed), __m256i(freed));
    hidden_.rows |= row_bit(y) * !_mm256_testz_si256(__m256i(covered), __m256i(covered));
  }
#elif defined(PIXELCORE_NEON)
  // As with AVX2, but the pixels are found four at a time, and then sorted into planes.
  void by_eights(int y, int left, int right) {
    struct Four {
      uint32x4_t wanted, owned, written, unowned;
    };
    const int32x4_t lane{0, 1, 2, 3};
    int32x4_t u = to_.u_at(left, y) + lane * to_.cos, v = to_.v_at(left, y) - lane * to_.sin;
    const uint32x4_t width = vdupq_n_u32(to_.width), height = vdupq_n_u32(to_.height);
    const auto take_four = [&](std::uint32_t* owner, int16x4_t on_air) {
      // A negative place becomes a large one.
      const uint32x4_t column = vreinterpretq_u32_s32(u) >> 16,
                       row = vreinterpretq_u32_s32(v) >> 16;
      const uint32x4_t index =
          (row * width + column + first_) & vcltq_u32(column, width) & vcltq_u32(row, height);
      u += 4 * to_.cos, v -= 4 * to_.sin;
      const auto head = [&](int n) {
        std::uint32_t word;
        std::memcpy(&word, pixels_ + index[n], sizeof word);
        return word;
      };
      const uint32x4_t wanted{head(0), head(1), head(2), head(3)}, owners = vld1q_u32(owner);
      const uint32x4_t solid = vtstq_u32(wanted, vdupq_n_u32(0xFF));
      const uint32x4_t owned = vcltq_u32(owners - first_, vdupq_n_u32(area_));
      const uint32x4_t written = owned | (solid & vreinterpretq_u32_s32(vmovl_s16(on_air)));
      vst1q_u32(owner, vbslq_u32(written, index & solid, owners));
      return Four{wanted, owned, written, vceqzq_u32(owners)};
    };
    const auto bytes = [](uint32x4_t first, uint32x4_t second) {
      return vmovn_u16(neon::narrowed(first, second));
    };
    const auto any = [](uint8x8_t lanes) {
      return vget_lane_u64(vreinterpret_u64_u8(lanes), 0) != 0;
    };
    uint8x8_t unusual = vdup_n_u8(0), freed = unusual, covered = unusual;
    for (int x = left; x < right; x += 8) {
      const auto i = y * stride_ + x;
      const int8x8_t ranks = vld1_s8(rank_ + i), air = vdup_n_s8(air_rank_);
      const int16x8_t on_air = vmovl_s8(vreinterpret_s8_u8(vceq_s8(ranks, air)));
      const Four first = take_four(owner_.row(y) + x, vget_low_s16(on_air));
      const Four second = take_four(owner_.row(y) + x + 4, vget_high_s16(on_air));
      const uint16x8_t low = neon::narrowed(first.wanted, second.wanted);
      const uint16x8_t heat_written = neon::narrowed(first.written, second.written);
      const uint8x8_t material = vmovn_u16(low), look = vshrn_n_u16(low, 8);
      const int16x8_t heat =
          vuzp2q_s16(vreinterpretq_s16_u32(first.wanted), vreinterpretq_s16_u32(second.wanted));
      const uint8x8_t written = vmovn_u16(heat_written), empty = vceqz_u8(material);

      const uint8x8_t old_material = vld1_u8(material_ + i);
      const int16x8_t old_heat = vld1q_s16(heat_ + i);
      vst1_u8(material_ + i, vbsl_u8(written, material, old_material));
      vst1_u8(look_ + i, vbsl_u8(written, look, vld1_u8(look_ + i)));
      vst1q_s16(heat_ + i, vbslq_s16(heat_written, heat, old_heat));
      vst1_s8(rank_ + i, vbsl_s8(written, vbsl_s8(empty, air, vdup_n_s8(kBody)), ranks));
      vst1_u8(motion_ + i, vbsl_u8(written, empty & vdup_n_u8(kFluid), vld1_u8(motion_ + i)));

      const uint8x8_t change = (material ^ old_material) | ~vmovn_u16(vceqq_s16(heat, old_heat));
      replaced_tiles_ |= (tile_bit(x) | tile_bit(x + 7)) * any(change & written);
      unusual |= ((material ^ vdup_n_u8(usual_)) | vmovn_u16(vtstq_s16(heat, heat))) & ~empty;
      const uint8x8_t given_up = bytes(first.owned, second.owned) & empty;
      const uint8x8_t refused = ~(empty | written), unowned = bytes(first.unowned, second.unowned);
      freed |= given_up;
      covered |= refused & ~unowned;
      for_each_lane(neon::bits_of(refused & unowned), x, [&](int at) { meet(at, y); });
      if (!vacated_) continue;
      for_each_lane(neon::bits_of(given_up), x, [&](int at) { vacated_->push_back({at, y}); });
    }
    unusual_ |= any(unusual);
    freed_rows_ |= row_bit(y) * any(freed);
    hidden_.rows |= row_bit(y) * any(covered);
  }
#else
  void by_eights(int y, int left, int right) { by_ones(y, left, right); }
#endif

  const Cells& cells_;
  std::uint8_t *const material_, *const look_;
  std::int8_t* const rank_;
  std::uint8_t* const motion_;
  std::int16_t* const heat_;
  const std::ptrdiff_t stride_;
  const View2D<std::uint32_t> owner_;
  const Pixel* const pixels_;
  const std::uint32_t first_, area_;
  const Placement to_;
  const std::int8_t air_rank_;
  std::uint8_t usual_;  // A cold body of this one material need not wake chemistry.
  std::vector<Claim>& claims_;
  std::vector<Spot>* const vacated_;
  Hidden hidden_;
  int first_tile_ = 0;

  // Of the row of tiles in hand.
  std::uint64_t replaced_tiles_ = 0;
  std::uint32_t freed_rows_ = 0;
  bool unusual_ = false;
};

// Paints the part of a stroke that is in `box`, which must not be empty.
Hidden paint_part(const Cells& cells, const BodyArrays& arrays, const Stroke& stroke, int number,
                  Box box, Traces* traces, Lookahead& ahead, std::vector<Claim>& claims,
                  std::vector<Spot>* vacated) {
  const auto brush = [&] { return Brush(cells, arrays, stroke, number, claims, vacated); };
  if (cells.vectors != kPaintsByEights) return brush().run<false>(stroke, box, traces, ahead);
  return with_widest_vectors(cells.vectors,
                             [&] { return brush().run<true>(stroke, box, traces, ahead); });
}

void begin(const Cells& cells, const Stroke& stroke) {
  Body& body = *stroke.body;
  body.hidden &= ~stroke.rows;
  if (stroke.rows != kEveryRow) return;
  const Box box = stroke.to.box(), inside = box.within(window(cells));
  body.box = {box.left, box.top, box.right, box.bottom};
  body.grounded = inside.width() != box.width() || inside.height() != box.height();
  body.unplaced = false;
}

void note(Body& body, Hidden hidden) {
  body.hidden |= hidden.rows;
  body.grounded |= hidden.grounded;
}

// The rows at which bands start, and the last one ends. They hold about as many strokes each.
std::vector<int> band_borders(const Cells& cells, std::span<const Stroke> strokes, int bands) {
  std::vector<int> borders{0};
  if (bands > 1) {
    std::vector<std::int64_t> counts(cells.tiles.height);
    for (const Stroke& stroke : strokes) {
      const Box tiles = tiles_under(cells, stroke.box);
      for (int row = tiles.top; row < tiles.bottom; ++row) counts[row] += tiles.width();
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    for (int row = 1; row < cells.tiles.height && counts[row - 1] < counts.back(); ++row) {
      if (counts[row - 1] * bands >= counts.back() * std::ssize(borders)) {
        borders.push_back(row * kTile);
      }
    }
  }
  borders.push_back(cells.height);
  return borders;
}

}  // namespace

std::vector<Claim> paint_all(const Cells& cells, const BodyArrays& arrays,
                             std::span<const Stroke> strokes, Traces* traces) {
  struct Band {
    std::vector<Claim> claims;
    std::vector<Hidden> hidden;
  };
  std::int64_t area = 0;
  for (const Stroke& stroke : strokes) {
    begin(cells, stroke);
    area += stroke.body->area();
  }
  const int threads = threads_for_pixels(cells, area);
  const auto borders = band_borders(cells, strokes, threads > 1 ? kBandsPerThread * threads : 1);
  std::vector<Band> bands(borders.size() - 1);
  parallel_for(threads, static_cast<int>(bands.size()), [&](int number) {
    const Box limits{0, borders[number], cells.width, borders[number + 1]};
    std::vector<int> chosen;
    for (int n = 0; n < std::ssize(strokes); ++n) {
      if (!strokes[n].box.within(limits).empty()) chosen.push_back(n);
    }
    Band band;
    Lookahead ahead(cells, arrays);
    for (const int& n : chosen) {
      if (&n != &chosen.back()) {
        const Stroke& next = strokes[(&n)[1]];
        if (next.rows == kEveryRow) ahead.aim_at(*next.body);
      }
      const Hidden hidden = paint_part(cells, arrays, strokes[n], n, strokes[n].box.within(limits),
                                       traces, ahead, band.claims, nullptr);
      if (hidden.rows) band.hidden.push_back(hidden);
    }
    bands[number] = std::move(band);
  });
  std::vector<Claim> claims;
  for (const Band& band : bands) {
    for (const Hidden hidden : band.hidden) note(*strokes[hidden.stroke].body, hidden);
    claims.insert(claims.end(), band.claims.begin(), band.claims.end());
  }
  std::ranges::stable_sort(claims, {}, &Claim::stroke);
  return claims;
}

void paint(const Cells& cells, const BodyArrays& arrays, const Stroke& stroke, Traces* traces,
           Painted& painted) {
  painted.claims.clear();
  painted.vacated.clear();
  begin(cells, stroke);
  const Box box = stroke.box.within(window(cells));
  if (box.empty()) return;
  Lookahead idle(cells, arrays);
  note(*stroke.body,
       paint_part(cells, arrays, stroke, 0, box, traces, idle, painted.claims, &painted.vacated));
}

}  // namespace pixelcore::bodies
