#include "rendering/plumes.hpp"

#include <cstring>

#include "grid/widest.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kAcross = 2, kDown = 3;
constexpr int kColumns = kTile + 2 * kAcross, kRows = kTile + 2 * kDown;
// Fainter flame than this is cut off, which gives tongues an edge and turns that edge red.
constexpr int kFlameFloor = 10;

struct Source {
  std::uint8_t pixels[kRows][kColumns * 4];
  std::uint64_t rows = 0;  // a bit for each row that holds anything

  void set(int x, int y, Rgba colour) {
    if (!rows) std::memset(pixels, 0, sizeof pixels);
    rows |= std::uint64_t{1} << y;
    store(pixels[y], x, colour);
  }
};

template <std::size_t kTaps>
using Weights = std::array<std::uint16_t, kTaps>;

template <std::size_t kWide, std::size_t kTall, class Use>
void blur(const Source& source, Weights<kWide> wide, Weights<kTall> tall, Use use) {
  for (int y = 0; y < kTile; ++y) {
    const std::size_t top = y + kDown - kTall / 2;
    if (!(source.rows >> top & ((1u << kTall) - 1))) continue;
    std::uint16_t columns[kColumns * 4];
    for (int i = 0; i < kColumns * 4; ++i) {
      std::uint16_t sum = 0;
      for (std::size_t n = 0; n < kTall; ++n) sum += source.pixels[top + n][i] * tall[n];
      columns[i] = sum;
    }
    for (int i = 0; i < kTile * 4; ++i) {
      std::uint16_t sum = 0;
      for (std::size_t n = 0; n < kWide; ++n) {
        sum += columns[i + 4 * (kAcross - kWide / 2 + n)] * wide[n];
      }
      use(y, i, sum);
    }
  }
}

bool spread_gas(const Cells& cells, const Palette& palette, Spot tile, Plumes& plumes) {
  const auto corner = cells.index(tile.x * kTile - kAcross, tile.y * kTile - kDown);
  const int rows = std::min(kRows, cells.height - tile.y * kTile + kDown);
  const std::int8_t top_gas = cells.rules.top_gas_rank;
  Source mist, flames;
  for (int y = 0; y < rows; ++y) {
    const auto start = corner + y * cells.stride;
    // Whole vectors are quicker to test than the exact columns, and the border allows it.
    std::uint8_t gassy[48];
    for (int x = 0; x < 48; ++x) {
      gassy[x] = (cells.material[start + x] != kAir) & (cells.rank[start + x] <= top_gas);
    }
    for (int first = 0; first < kColumns; first += 8) {
      for (auto bits = load<std::uint64_t>(gassy, first / 8); bits; bits &= bits - 1) {
        const int x = first + std::countr_zero(bits) / 8;
        if (x >= kColumns) break;
        const auto i = start + x;
        const int material = cells.material[i];
        const int age = palette.age(material, cells.look[i], cells.heat[i]);
        Source& source = palette.finishes[material].shines ? flames : mist;
        source.set(x, y, palette.plumes[material * kAges + age]);
      }
    }
  }
  if (!mist.rows && !flames.rows) return false;

  plumes = {};
  blur<3, 3>(mist, {1, 1, 1}, {1, 1, 1}, [&](int y, int i, Channel sum) {
    plumes[y][i] = static_cast<std::uint8_t>(capped(sum >> 3));
  });
  blur<5, 7>(flames, {1, 4, 6, 4, 1}, {1, 2, 3, 4, 3, 2, 1}, [&](int y, int i, Channel sum) {
    const Channel level = sum >> 8, flame = level > kFlameFloor ? level - kFlameFloor : 0;
    plumes[y][i] = static_cast<std::uint8_t>(capped_sum(plumes[y][i], 7 * flame));
  });
  return true;
}

}  // namespace

bool find_plumes(const Cells& cells, const Palette& palette, Spot tile, Plumes& plumes) {
  return with_widest_vectors(cells.vectors,
                             [&] { return spread_gas(cells, palette, tile, plumes); });
}

}  // namespace pixelcore::rendering
