// Glow, and the darkness deep inside terrain. Both are blurs over blocks of 4×4 cells, and reach
// less than a tile, so a tile's picture depends only on itself and its eight neighbours.
#pragma once

#include <span>
#include <vector>

#include "rendering/blocks.hpp"

namespace pixelcore::rendering {

class Glow {
 public:
  // Gathers what is needed to draw `tiles`, which are in units of a tile. The glow is
  // scaled by `strength`, out of 255.
  Glow(const Cells& cells, const Palette& palette, std::span<const Grain> grains,
       std::span<const Spot> tiles, std::uint8_t strength);

  // Red, green and blue glow, then darkness.
  Nodes around(Spot tile) const;
  // Whether any cell of the tile is hot enough to glow, or of a material that does.
  bool shines(Spot tile) const { return contents_[tile_index(tile)] & kShining; }
  // Whether the tile or one of its neighbours holds any gas but air.
  bool near_gas(Spot tile) const { return contents_near(tile) & kGassy; }

 private:
  // A tile is `kBlurred` if it holds anything that the blur spreads.
  enum Content : std::uint8_t { kShining = 1, kGassy = 2, kBlurred = 4 };

  std::uint8_t contents_near(Spot tile) const;
  Nodes blurred(Spot tile) const;
  int tile_index(Spot tile) const { return (tile.y - first_.y) * columns_ + tile.x - first_.x; }
  void gather(const Cells& cells, const Palette& palette, int tile_x, int block_y);
  std::size_t index(int block_x, int block_y) const {
    return static_cast<std::size_t>(block_y - first_.y * kTileBlocks) * columns_ * kTileBlocks +
           (block_x - first_.x * kTileBlocks);
  }

  Spot first_{}, last_block_{};
  int columns_ = 0, rows_ = 0;
  Vectors vectors_;
  std::uint8_t strength_;
  std::vector<std::uint8_t> contents_;  // for each tile
  std::vector<Rgba> sources_;           // for each block, its mean light and its share of terrain
};

}  // namespace pixelcore::rendering
