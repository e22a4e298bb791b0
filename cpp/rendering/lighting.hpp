// Glow, and the darkness deep inside terrain. Both are blurs over blocks of 4×4 cells, and reach
// less than a tile, so a tile's picture depends only on itself and its eight neighbours.
#pragma once

#include <span>
#include <vector>

#include "grid/grain.hpp"
#include "rendering/palette.hpp"

namespace pixelcore::rendering {

constexpr int kBlock = 4;
constexpr int kTileBlocks = kTile / kBlock;
// A tile's cells lie between the centres of its own blocks and of one more on each side.
constexpr int kNodes = kTileBlocks + 2;

// Red, green and blue light, then darkness.
using Nodes = std::array<std::array<Rgba, kNodes>, kNodes>;

class Lighting {
 public:
  // Gathers what is needed to light `tiles`, which are in units of a tile.
  Lighting(const Cells& cells, const Palette& palette, std::span<const Grain> grains,
           std::span<const Spot> tiles);

  Nodes around(Spot tile) const;
  // Whether any cell of the tile is hot enough to glow, or of a material that does.
  bool shines(Spot tile) const { return shining_[tile_index(tile)]; }

 private:
  Nodes blurred(Spot tile) const;
  int tile_index(Spot tile) const { return (tile.y - first_.y) * columns_ + tile.x - first_.x; }
  void gather(const Cells& cells, const Palette& palette, Spot tile);
  std::size_t index(int block_x, int block_y) const {
    return static_cast<std::size_t>(block_y - first_.y * kTileBlocks) * columns_ * kTileBlocks +
           (block_x - first_.x * kTileBlocks);
  }

  Spot first_{}, last_block_{};
  int columns_ = 0;
  Vectors vectors_;
  std::vector<std::uint8_t> shining_;
  std::vector<Rgba> sources_;  // for each block, its mean light and its share of terrain
};

}  // namespace pixelcore::rendering
