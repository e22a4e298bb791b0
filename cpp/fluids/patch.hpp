// Awake tiles that touch, laid out for one tick. All that lies outside them counts as wall.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fluids/field.hpp"
#include "fluids/kernels.hpp"
#include "fluids/pieces.hpp"
#include "fluids/runs.hpp"

namespace pixelcore::fluids {

// A cell's byte in a patch is 0 for a wall. Otherwise it is 1 more than the cell's level, with the
// top bit set if the cell is wet: runny liquid, or silt or a bubble in it.
constexpr std::uint8_t kWall = 0, kDry = 1, kWetBit = 0x80, kWet = kWetBit | (kFull + 1);
// The field moves the wet cells this many blocks from a liquid one. The rest are films and drops.
constexpr int kHeldDistance = 2;
constexpr std::uint8_t kAtRest = kFluid | kResting;

inline int level_of(std::uint8_t byte) { return (byte & ~kWetBit) - 1; }

// Whether all 16 bytes from `corner` are the same.
inline bool is_uniform(const std::uint8_t* corner, std::ptrdiff_t pitch) {
  std::uint32_t differences = 0, word;
  for (int row = 0; row < kBlock; ++row) {
    std::memcpy(&word, corner + row * pitch, kBlock);
    differences |= word ^ *corner * 0x01010101u;
  }
  return !differences;
}

class Patch {
 public:
  // Sorts the cells into wall, dry and wet, and finds the open faces and the pools.
  // `tiles` are in reading order.
  Patch(const Cells& cells, std::span<const Spot> tiles);

  bool covers(int x, int y) const {
    return x >= left_ && y >= top_ && x < left_ + width_ && y < top_ + height_;
  }
  bool meets(const Mover& mover) const {
    return mover.right > left_ && mover.bottom > top_ && mover.left < left_ + width_ &&
           mover.top < top_ + height_;
  }
  // These take any cell that is covered, which includes a block all round the tiles.
  std::uint8_t& at(int x, int y) { return bytes_[offset(x, y)]; }
  const std::uint8_t& at(int x, int y) const { return bytes_[offset(x, y)]; }
  bool is_wet(int x, int y) const { return at(x, y) & kWetBit; }
  bool is_dry(int x, int y) const { return static_cast<std::int8_t>(at(x, y)) > 0; }
  std::size_t offset(int x, int y) const {
    return static_cast<std::size_t>(y - top_) * width_ + (x - left_);
  }
  std::ptrdiff_t block_at(int x, int y) const {
    return ((y - top_) >> 2) * field.pitch + ((x - left_) >> 2);
  }
  int width() const { return width_; }
  std::size_t size() const { return bytes_.size(); }

  bool is_in_piece(int x, int y) const {
    return pieces[block_at(x, y)] >> ((y & 3) * 4 + (x & 3)) & 1;
  }
  // The cells of a block's first column that join it to the block on its left.
  unsigned rows_into(std::ptrdiff_t block) const {
    return pieces[block] & pieces[block - 1] >> 3 & 0x1111;
  }
  bool is_skin(int x, int y) const {
    return is_wet(x, y) &&
           (is_dry(x, y - 1) || is_dry(x - 1, y) || is_dry(x + 1, y) || is_dry(x, y + 1));
  }
  // The block whose flow an open cell follows: its own, unless a wall cuts it off from that.
  // This is the cell of that block that it can reach, if there is one.
  std::optional<Spot> home_of(Spot cell) const {
    return is_in_piece(cell.x, cell.y) ? cell : way_home(cell);
  }
  // Never from beyond a wall. It is zero for a cell with no home.
  Velocity velocity_at(Spot cell) const;
  // The pool of a cell that was wet when the patch was made.
  int pool_of(Spot cell) const;
  // Whether an open cell is close enough to a liquid block for the field to move it.
  bool is_near(Spot cell) const;
  // Whether the field moves a cell that was wet when the patch was made.
  bool holds(Spot cell) const { return is_near(cell) && is_deep[pool_of(cell)]; }
  // The wet cells beside a dry one, in reading order.
  std::vector<Spot> skin() const;

  // Calls `visit(block, x, y)` with the corner of each block of the tiles, in reading order.
  template <class Visit>
  void for_each_block(Visit visit) const {
    for_each_row(cells, stretches, [&](int y, int left, int right) {
      if (y % kBlock) return;
      for (std::ptrdiff_t block = block_at(left, y); left < right; left += kBlock)
        visit(block++, left, y);
    });
  }

  const Cells& cells;
  const std::vector<Stretch> stretches;

 private:
  int left_, top_, width_, height_;
  std::vector<std::uint8_t> bytes_;

 public:
  Field field;
  // A wall may cut a block in pieces. Only the largest is part of the field, so no flow crosses it.
  std::vector<std::uint16_t> pieces;
  std::vector<Run> runs;  // of wet cells; a group is a pool
  // For each pool, whether it reaches into a liquid block.
  std::vector<std::uint8_t> is_deep;
  bool has_bubbles = false;

 private:
  void sort_cells();
  int find_runs();
  bool wet_bubbles(int groups);
  void find_pieces();
  unsigned largest_piece(int x, int y) const;
  std::optional<Spot> way_home(Spot cell) const;
};

}  // namespace pixelcore::fluids
