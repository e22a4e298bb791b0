#include "rendering/lighting.hpp"

#include <cstring>

#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::rendering {
namespace {

// A bell whose weights add up to 256.
constexpr std::uint16_t kBell[] = {3, 7, 13, 21, 29, 36, 38, 36, 29, 21, 13, 7, 3};
constexpr int kReach = 6;
constexpr int kSpan = kNodes + 2 * kReach;
// The brightness, in 256ths of a level, at which glow reaches half of its greatest strength.
constexpr int kHalfGlow = 9000;
constexpr int kGreatestGlow = 200;

bool gives_light(const Cells& cells, const Palette& palette, std::ptrdiff_t row) {
  std::int16_t hottest = 0;
  std::uint8_t differences = 0;
  for (int x = 0; x < kTile; ++x) {
    hottest = std::max(hottest, cells.heat[row + x]);
    differences |= cells.material[row + x] ^ cells.material[row];
  }
  int shines = hottest >= kFirstGlow || palette.finishes[cells.material[row]].shines;
  if (differences) {
    for (int x = 1; x < kTile; ++x) shines |= palette.finishes[cells.material[row + x]].shines;
  }
  return shines;
}

}  // namespace

Lighting::Lighting(const Cells& cells, const Palette& palette, std::span<const Grain> grains,
                   std::span<const Spot> tiles)
    : first_{cells.tiles.width, cells.tiles.height},
      last_block_{(cells.width - 1) / kBlock, (cells.height - 1) / kBlock},
      vectors_(cells.vectors) {
  Spot end{};
  for (const Spot tile : tiles) {
    first_ = {std::clamp(tile.x - 1, 0, first_.x), std::clamp(tile.y - 1, 0, first_.y)};
    end = {std::clamp(tile.x + 2, end.x, cells.tiles.width),
           std::clamp(tile.y + 2, end.y, cells.tiles.height)};
  }
  columns_ = end.x - first_.x;
  const int rows = end.y - first_.y;
  std::vector<std::uint8_t> needed(static_cast<std::size_t>(columns_) * rows);
  for (const Spot tile : tiles) {
    for (int y = std::max(tile.y - 1, 0); y < std::min(tile.y + 2, end.y); ++y) {
      for (int x = std::max(tile.x - 1, 0); x < std::min(tile.x + 2, end.x); ++x) {
        needed[tile_index({x, y})] = true;
      }
    }
  }
  shining_.resize(needed.size());
  sources_.resize(needed.size() * kTileBlocks * kTileBlocks);
  parallel_for(cells.threads, rows, [&](int y) {
    for (int x = 0; x < columns_; ++x) {
      if (needed[y * columns_ + x]) gather(cells, palette, {first_.x + x, first_.y + y});
    }
  });

  for (const Grain& grain : grains) {
    const int x = grain.x / kSubcells, y = grain.y / kSubcells;
    if (x / kTile < first_.x || y / kTile < first_.y || x / kTile >= end.x || y / kTile >= end.y) {
      continue;
    }
    const Rgba light = palette.light(grain.material, grain.look, grain.heat);
    Rgba& source = sources_[index(x / kBlock, y / kBlock)];
    for (int c = 0; c < 3; ++c) {
      source[c] = static_cast<std::uint8_t>(std::min(source[c] + light[c] / 16, 255));
    }
  }
}

// A block that hangs over the window's edge reads the border, which is dark terrain.
void Lighting::gather(const Cells& cells, const Palette& palette, Spot tile) {
  const int last_row = std::min((tile.y + 1) * kTileBlocks - 1, last_block_.y);
  for (int block_y = tile.y * kTileBlocks; block_y <= last_row; ++block_y) {
    std::uint16_t lights[kTileBlocks][4] = {};
    std::uint8_t terrain[kTile] = {};
    for (int y = block_y * kBlock; y < (block_y + 1) * kBlock; ++y) {
      const auto row = cells.index(tile.x * kTile, y);
      for (int x = 0; x < kTile; ++x) terrain[x] += cells.rank[row + x] == kTerrain;
      if (y >= cells.height || !gives_light(cells, palette, row)) continue;
      shining_[tile_index(tile)] = true;
      for (int x = 0; x < std::min(kTile, cells.width - tile.x * kTile); ++x) {
        const auto i = row + x;
        if (cells.heat[i] < kFirstGlow && !palette.finishes[cells.material[i]].shines) continue;
        const Rgba light = palette.light(cells.material[i], cells.look[i], cells.heat[i]);
        for (int c = 0; c < 4; ++c) lights[x / kBlock][c] += light[c];
      }
    }
    Rgba* sources = &sources_[index(tile.x * kTileBlocks, block_y)];
    for (int n = 0; n < kTileBlocks; ++n) {
      for (int c = 0; c < 3; ++c) sources[n][c] = static_cast<std::uint8_t>(lights[n][c] / 16);
      const std::uint8_t* counts = &terrain[n * kBlock];
      sources[n][3] =
          static_cast<std::uint8_t>(15 * (counts[0] + counts[1] + counts[2] + counts[3]));
    }
  }
}

Nodes Lighting::around(Spot tile) const {
  return with_widest_vectors(vectors_, [&] { return blurred(tile); });
}

Nodes Lighting::blurred(Spot tile) const {
  // The blur reads past the window's edge, where it repeats the last block.
  std::uint8_t nearby[kSpan][kSpan * 4];
  const int left = tile.x * kTileBlocks - 1 - kReach, top = tile.y * kTileBlocks - 1 - kReach;
  std::uint8_t any = 0;
  for (int y = 0; y < kSpan; ++y) {
    const int block_y = std::clamp(top + y, 0, last_block_.y);
    if (left >= 0 && left + kSpan - 1 <= last_block_.x) {
      std::memcpy(nearby[y], &sources_[index(left, block_y)], sizeof nearby[y]);
    } else {
      for (int x = 0; x < kSpan; ++x) {
        const int block_x = std::clamp(left + x, 0, last_block_.x);
        std::memcpy(&nearby[y][x * 4], &sources_[index(block_x, block_y)], 4);
      }
    }
    for (const std::uint8_t value : nearby[y]) any |= value;
  }
  Nodes nodes{};
  if (!any) return nodes;

  std::uint16_t across[kSpan][kNodes * 4];
  for (int y = 0; y < kSpan; ++y) {
    for (int i = 0; i < kNodes * 4; ++i) {
      std::uint16_t sum = 0;
      for (int tap = 0; tap <= 2 * kReach; ++tap) sum += nearby[y][i + 4 * tap] * kBell[tap];
      across[y][i] = sum;
    }
  }
  for (int y = 0; y < kNodes; ++y) {
    std::uint16_t wide[kNodes * 4] = {};
    for (int tap = 0; tap <= 2 * kReach; ++tap) {
      const std::uint32_t weight = static_cast<std::uint16_t>(kBell[tap] << 8);
      for (int i = 0; i < kNodes * 4; ++i) wide[i] += across[y + tap][i] * weight >> 16;
    }
    for (int x = 0; x < kNodes; ++x) {
      const std::uint16_t* spread = &wide[x * 4];
      nodes[y][x][3] = static_cast<std::uint8_t>(std::max((spread[3] >> 8) - 112, 0));
      if (!(spread[0] | spread[1] | spread[2])) continue;
      // Some unblurred light is added, as a tight halo that joins scattered flames into one blaze.
      int glow[3];
      for (int c = 0; c < 3; ++c)
        glow[c] = spread[c] + 48 * nearby[y + kReach][(x + kReach) * 4 + c];
      const int scale = (kGreatestGlow << 16) / (std::max({glow[0], glow[1], glow[2]}) + kHalfGlow);
      for (int c = 0; c < 3; ++c) nodes[y][x][c] = static_cast<std::uint8_t>(glow[c] * scale >> 16);
    }
  }
  return nodes;
}

}  // namespace pixelcore::rendering
