#include "rendering/plumes.hpp"

#include <cstring>
#include <utility>

#include "grid/widest.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kAcross = 2, kDown = 3;
constexpr int kColumns = kTile + 2 * kAcross, kRows = kTile + 2 * kDown;
// Fainter flame than this is cut off, which gives tongues an edge and turns that edge red.
constexpr int kFlameFloor = 10;

using Source = std::uint8_t[kRows][kColumns * 4];

template <std::size_t kTaps>
using Weights = std::array<std::uint16_t, kTaps>;

template <std::size_t kWide, std::size_t kTall, class Use>
void blur(const Source& source, Weights<kWide> wide, Weights<kTall> tall, Use use) {
  for (int y = 0; y < kTile; ++y) {
    std::uint16_t columns[kColumns * 4];
    for (int i = 0; i < kColumns * 4; ++i) {
      columns[i] = 0;
      for (std::size_t n = 0; n < kTall; ++n) {
        columns[i] += source[y + kDown - kTall / 2 + n][i] * tall[n];
      }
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
  bool misty = false, flaming = false;
  for (int y = 0; y < rows; ++y) {
    const auto start = corner + y * cells.stride;
    std::uint8_t any = 0;
    // Whole vectors are quicker to test than the exact columns, and the border allows it.
    for (int x = 0; x < 48; ++x) {
      any |= cells.material[start + x] & (cells.rank[start + x] <= top_gas ? 0xFF : 0);
    }
    for (int x = 0; any && x < kColumns; ++x) {
      const auto i = start + x;
      const int material = cells.material[i];
      if (material == kAir || cells.rank[i] > top_gas) continue;
      const bool shines = palette.finishes[material].shines;
      Source& source = shines ? flames : mist;
      if (!std::exchange(shines ? flaming : misty, true)) std::memset(source, 0, sizeof source);
      const int age = palette.age(material, cells.look[i], cells.heat[i]);
      std::memcpy(&source[y][x * 4], &palette.plumes[material * kAges + age], 4);
    }
  }
  if (!misty && !flaming) return false;

  plumes = {};
  if (misty) {
    blur<3, 3>(mist, {1, 1, 1}, {1, 1, 1}, [&](int y, int i, std::uint16_t sum) {
      plumes[y][i] = static_cast<std::uint8_t>(std::min<std::int16_t>(sum >> 3, 255));
    });
  }
  if (flaming) {
    blur<5, 7>(
        flames, {1, 4, 6, 4, 1}, {1, 2, 3, 4, 3, 2, 1}, [&](int y, int i, std::uint16_t sum) {
          const auto flame = std::max<std::int16_t>((sum >> 8) - kFlameFloor, 0);
          plumes[y][i] =
              static_cast<std::uint8_t>(std::min<std::int16_t>(plumes[y][i] + 7 * flame, 255));
        });
  }
  return true;
}

}  // namespace

bool find_plumes(const Cells& cells, const Palette& palette, Spot tile, Plumes& plumes) {
  return with_widest_vectors(cells.vectors,
                             [&] { return spread_gas(cells, palette, tile, plumes); });
}

}  // namespace pixelcore::rendering
