#include "rendering/glow.hpp"

#include <cstring>

#include "rendering/sheets.hpp"

namespace pixelcore::rendering {
namespace {

// A bell whose weights add up to 256.
constexpr std::uint16_t kBell[] = {3, 7, 13, 21, 29, 36, 38, 36, 29, 21, 13, 7, 3};
constexpr int kReach = 6;
constexpr int kSpan = kNodes + 2 * kReach;
// The channels of a row of nodes, rounded up to whole vectors.
constexpr int kPadded = 48;
// The brightness, in 256ths of a level, at which glow reaches half of its greatest strength.
constexpr int kHalfGlow = 9000;
constexpr int kGreatestGlow = 200;
constexpr int kHalo = 48;  // in 256ths of the unblurred light
// Each cell of terrain gives its block this much darkness. Only what is left above the second after
// the blur shows, so the surface stays bright.
constexpr int kCellDarkness = 15, kDarkFrom = 112;

}  // namespace

Glow::Glow(const Cells& cells, const Palette& palette, std::span<const Grain> grains,
           std::span<const Spot> tiles, std::uint8_t strength)
    : first_{cells.tiles.width, cells.tiles.height},
      last_block_{(cells.width - 1) / kBlock, (cells.height - 1) / kBlock},
      vectors_(cells.vectors),
      strength_(strength) {
  Spot end{};
  for (const Spot tile : tiles) {
    first_ = {std::clamp(tile.x - 1, 0, first_.x), std::clamp(tile.y - 1, 0, first_.y)};
    end = {std::clamp(tile.x + 2, end.x, cells.tiles.width),
           std::clamp(tile.y + 2, end.y, cells.tiles.height)};
  }
  columns_ = end.x - first_.x;
  rows_ = end.y - first_.y;
  std::vector<std::uint8_t> needed(static_cast<std::size_t>(columns_) * rows_);
  for (const Spot tile : tiles) {
    for (int y = std::max(tile.y - 1, 0); y < std::min(tile.y + 2, end.y); ++y) {
      for (int x = std::max(tile.x - 1, 0); x < std::min(tile.x + 2, end.x); ++x) {
        needed[tile_index({x, y})] = true;
      }
    }
  }
  contents_.resize(needed.size());
  sources_.resize(needed.size() * kTileBlocks * kTileBlocks);
  // Going along whole rows, and not tile by tile, lets the processor fetch the cells ahead.
  in_parallel(cells, rows_, [&](int y) {
    const int top = (first_.y + y) * kTileBlocks;
    for (int block_y = top; block_y < std::min(top + kTileBlocks, last_block_.y + 1); ++block_y) {
      for (int x = 0; x < columns_; ++x) {
        if (needed[y * columns_ + x]) gather(cells, palette, first_.x + x, block_y);
      }
    }
  });

  for (const Grain& grain : grains) {
    const int x = grain.x / kSubcells, y = grain.y / kSubcells;
    if (x / kTile < first_.x || y / kTile < first_.y || x / kTile >= end.x || y / kTile >= end.y) {
      continue;
    }
    const Rgba light = palette.light(grain);
    if (!(light[0] | light[1] | light[2])) continue;
    contents_[tile_index({x / kTile, y / kTile})] |= kBlurred;
    Rgba& source = sources_[index(x / kBlock, y / kBlock)];
    for (int c = 0; c < 3; ++c) {
      source[c] = static_cast<std::uint8_t>(std::min(source[c] + light[c] / 16, 255));
    }
  }
}

// A block that hangs over the window's edge reads the border, which is dark terrain.
void Glow::gather(const Cells& cells, const Palette& palette, int tile_x, int block_y) {
  const Spot corner = {tile_x * kTile, block_y * kBlock};
  const std::int8_t top_gas = cells.rules.top_gas_rank;
  PerCell<std::uint8_t> terrain;
  std::uint8_t gas = 0, any_terrain = 0;
  const auto start = cells.index(corner.x, corner.y);
  for (int x = 0; x < kTile; ++x) {
    std::uint8_t count = 0;
    for (int y = 0; y < kBlock; ++y) {
      const auto i = start + y * cells.stride + x;
      count += cells.rank[i] == kTerrain;
      gas |= cells.material[i] & (cells.rank[i] <= top_gas ? 0xFF : 0);
    }
    terrain[x] = count;
    any_terrain |= count;
  }
  LightSums lights{};
  const bool shining = strength_ ? sum_lights(cells, palette, corner, lights)
                                 : any_glows<kBlock>(cells, palette, start);
  std::uint8_t& contents = contents_[tile_index({tile_x, block_y / kTileBlocks})];
  contents |= (shining ? kShining : 0) | (gas ? kGassy : 0);
  if (!(shining && strength_) && !any_terrain) return;
  contents |= kBlurred;
  Rgba* sources = &sources_[index(tile_x * kTileBlocks, block_y)];
  for (int n = 0; n < kTileBlocks; ++n) {
    for (int c = 0; c < 3; ++c) sources[n][c] = static_cast<std::uint8_t>(lights[n][c] / 16);
    const std::uint8_t* counts = &terrain[n * kBlock];
    sources[n][3] =
        static_cast<std::uint8_t>(kCellDarkness * (counts[0] + counts[1] + counts[2] + counts[3]));
  }
}

std::uint8_t Glow::contents_near(Spot tile) const {
  const int column = tile.x - first_.x, row = tile.y - first_.y;
  std::uint8_t contents = 0;
  for (int y = std::max(row - 1, 0); y < std::min(row + 2, rows_); ++y) {
    for (int x = std::max(column - 1, 0); x < std::min(column + 2, columns_); ++x) {
      contents |= contents_[y * columns_ + x];
    }
  }
  return contents;
}

Nodes Glow::around(Spot tile) const {
  // With no glow there is only darkness, which shows on nothing but the tile's own terrain.
  const std::uint8_t contents = strength_ ? contents_near(tile) : contents_[tile_index(tile)];
  if (!(contents & kBlurred)) return {};
  return with_widest_vectors(vectors_, [&] { return blurred(tile); });
}

Nodes Glow::blurred(Spot tile) const {
  // The blur reads past the window's edge, where it repeats the last block.
  std::uint8_t nearby[kSpan][kPadded + 2 * kReach * 4] = {};
  const int left = tile.x * kTileBlocks - 1 - kReach, top = tile.y * kTileBlocks - 1 - kReach;
  for (int y = 0; y < kSpan; ++y) {
    const int block_y = std::clamp(top + y, 0, last_block_.y);
    if (left >= 0 && left + kSpan - 1 <= last_block_.x) {
      std::memcpy(nearby[y], &sources_[index(left, block_y)], kSpan * 4);
    } else {
      for (int x = 0; x < kSpan; ++x) {
        const int block_x = std::clamp(left + x, 0, last_block_.x);
        std::memcpy(&nearby[y][x * 4], &sources_[index(block_x, block_y)], 4);
      }
    }
  }

  // The bell is symmetric, so one product serves two taps.
  std::uint16_t across[kSpan][kPadded];
  for (int y = 0; y < kSpan; ++y) {
    if (y > 0 && std::memcmp(nearby[y], nearby[y - 1], kSpan * 4) == 0) {
      std::memcpy(across[y], across[y - 1], sizeof across[y]);
      continue;
    }
    std::uint16_t line[sizeof nearby[y]];
    std::copy(std::begin(nearby[y]), std::end(nearby[y]), line);
    for (int i = 0; i < kPadded; ++i) {
      auto sum = static_cast<std::uint16_t>(line[i + 4 * kReach] * kBell[kReach]);
      for (int tap = 0; tap < kReach; ++tap) {
        sum += (line[i + 4 * tap] + line[i + 4 * (2 * kReach - tap)]) * kBell[tap];
      }
      across[y][i] = sum;
    }
  }
  Nodes nodes{};
  for (int y = 0; y < kNodes; ++y) {
    std::uint16_t wide[kPadded] = {};
    for (int tap = 0; tap <= 2 * kReach; ++tap) {
      const auto weight = static_cast<Level>(kBell[tap] << 8);
      for (int i = 0; i < kPadded; ++i) wide[i] += share_of(across[y + tap][i], weight);
    }
    for (int x = 0; x < kNodes; ++x) {
      const std::uint16_t* spread = &wide[x * 4];
      nodes[y][x][3] = static_cast<std::uint8_t>(std::max((spread[3] >> 8) - kDarkFrom, 0));
      if (!(spread[0] | spread[1] | spread[2])) continue;
      // Some unblurred light is added, as a tight halo that joins scattered flames into one blaze.
      int glow[3];
      for (int c = 0; c < 3; ++c)
        glow[c] = spread[c] + kHalo * nearby[y + kReach][(x + kReach) * 4 + c];
      const int scale = (kGreatestGlow << 16) / (std::max({glow[0], glow[1], glow[2]}) + kHalfGlow);
      for (int c = 0; c < 3; ++c) {
        nodes[y][x][c] =
            static_cast<std::uint8_t>((glow[c] * scale >> 16) * weight_of(strength_) >> 8);
      }
    }
  }
  return nodes;
}

}  // namespace pixelcore::rendering
