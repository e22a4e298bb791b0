// Glow and light are worked out for blocks of 4×4 cells, and blended between the blocks' centres.
#pragma once

#include "rendering/matter_row.hpp"

namespace pixelcore::rendering {

constexpr int kBlock = 4;
constexpr int kTileBlocks = kTile / kBlock;
// A tile's cells lie between the centres of its own blocks and of one more on each side.
constexpr int kNodes = kTileBlocks + 2;

using Nodes = std::array<std::array<Rgba, kNodes>, kNodes>;
// For each block in a row of a tile, the sum of its cells' red, green and blue light.
using LightSums = std::array<std::array<std::uint16_t, 4>, kTileBlocks>;

// Gives false, and sums of zero, if nothing glows in the blocks whose first cell is at `corner`.
inline bool sum_lights(const Cells& cells, const Palette& palette, Spot corner, LightSums& sums) {
  sums = {};
  const int rows = std::min(kBlock, cells.height - corner.y);
  if (!any_glows<kBlock>(cells, palette, cells.index(corner.x, corner.y))) return false;
  std::uint16_t columns[kRowBytes] = {};
  for (int y = corner.y; y < corner.y + rows; ++y) {
    Row lights;
    MatterRow(cells, palette, cells.index(corner.x, y), true).lights(lights);
    for (int i = 0; i < kRowBytes; ++i) columns[i] += lights[i];
  }
  for (int i = (cells.width - corner.x) * 4; i < kRowBytes; ++i) columns[i] = 0;
  // The four channels are added at once, as the lanes of one number.
  std::uint64_t wide[kTile];
  std::memcpy(wide, columns, sizeof wide);
  for (int n = 0; n < kTileBlocks; ++n) {
    const std::uint64_t* block = &wide[n * kBlock];
    sums[n] = std::bit_cast<LightSums::value_type>(block[0] + block[1] + block[2] + block[3]);
  }
  return true;
}

// The light on each block from `corner` on. The fourth channel is the light as one grey level.
struct LightField {
  View2D<Rgba> blocks;
  Spot corner;
};

// The values of a tile's nodes, for each of its cells.
class Blend {
 public:
  void set(const Nodes& nodes) {
    for (int y = 0; y < kNodes; ++y) {
      if (y > 0 && nodes[y] == nodes[y - 1]) {
        std::memcpy(even_[y], even_[y - 1], sizeof even_[y]);
        std::memcpy(odd_[y], odd_[y - 1], sizeof odd_[y]);
        continue;
      }
      std::uint32_t repeated[kNodes * kBlock];
      for (int x = 0; x < kNodes; ++x) {
        std::fill_n(&repeated[x * kBlock], kBlock, std::bit_cast<std::uint32_t>(nodes[y][x]));
      }
      const auto* before = reinterpret_cast<const std::uint8_t*>(&repeated[kBlock / 2]);
      const std::uint8_t* after = before + kBlock * sizeof(Rgba);
      for (int i = 0; i < kPairs; ++i) {
        const auto first = load<std::uint16_t>(before, i), second = load<std::uint16_t>(after, i);
        even_[y][i] = between(first & 0xFF, second & 0xFF, kWeights[i]);
        odd_[y][i] = between(first >> 8, second >> 8, kWeights[i]);
      }
    }
  }

  void read(Row& row, int y) const {
    const int node = (y % kTile + kBlock / 2) / kBlock;
    const std::uint16_t weight = kWeights[2 * (y % kTile)];
    for (int i = 0; i < kPairs; ++i) {
      const std::uint16_t even = between(even_[node][i], even_[node + 1][i], weight) >> 6;
      const std::uint16_t odd = between(odd_[node][i], odd_[node + 1][i], weight) >> 6;
      store(row.data(), i, static_cast<std::uint16_t>(even | odd << 8));
    }
  }

 private:
  static constexpr int kPairs = kRowBytes / 2;
  // For both pairs of channels of each cell, the weight in eighths of the later of its two nodes.
  static constexpr auto kWeights = [] {
    std::array<std::uint16_t, kPairs> weights{};
    for (int i = 0; i < kPairs; ++i) {
      weights[i] = static_cast<std::uint16_t>(2 * ((i / 2 + kBlock / 2) % kBlock) + 1);
    }
    return weights;
  }();

  static std::uint16_t between(std::uint16_t first, std::uint16_t second, std::uint16_t weight) {
    return static_cast<std::uint16_t>(first * 8 + (second - first) * weight);
  }

  // Each row of nodes, spread along the cells: red and blue, then green and the fourth channel.
  std::uint16_t even_[kNodes][kPairs], odd_[kNodes][kPairs];
};

}  // namespace pixelcore::rendering
