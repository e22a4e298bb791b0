#pragma once

#include <cstring>
#include <vector>

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// What `BodyArrays::surveyed` knows of a tile. It holds for as long as the tile has no `kForBlit`
// mark, so bodies that move through empty air do not read the same tiles on every tick.
enum Surveyed : std::uint8_t { kUnsurveyed, kBare, kOccupied };

// All that can move, but air.
struct IsMatter {
  std::int8_t air_rank;

  bool operator()(std::int8_t rank, std::uint8_t) const {
    return (rank != air_rank) & (rank < kTerrain);
  }
};

inline void clear_marks_for_blit(const Cells& cells, const BodyArrays& arrays) {
  const std::uint16_t* const marks = cells.tiles.data;
  const std::span surveyed = arrays.surveyed;
  for (std::size_t n = 0; n < surveyed.size(); ++n) surveyed[n] *= !(marks[n] & kForBlit);
  clear_marks(cells, kForBlit);
}

// Whether the tiles under a box hold a kind of matter. Each tile is read once, when first asked
// for.
template <class Test>
class TileSurvey {
 public:
  TileSurvey(const Cells& cells, const BodyArrays& arrays, Test test)
      : cells_(cells), surveyed_(arrays.surveyed), test_(test) {}

  bool any(Box box) {
    if (answers_.empty()) answers_.resize(cells_.tiles.stride * cells_.tiles.height, kUnknown);
    bool found = false;
    for_each_in(tiles_under(cells_, box), [&](int column, int row) {
      if (found) return;
      std::uint8_t& answer = answers_[row * cells_.tiles.stride + column];
      if (answer == kUnknown) answer = !is_bare(column, row) && read(column, row, test_);
      found = answer != 0;
    });
    return found;
  }

  // After a change to the cells in the box.
  void forget(Box box) {
    if (answers_.empty()) return;
    for_each_in(tiles_under(cells_, box), [&](int column, int row) {
      answers_[row * cells_.tiles.stride + column] = kUnknown;
    });
  }

 private:
  static constexpr std::uint8_t kUnknown = 2;

  bool is_bare(int column, int row) const {
    if (cells_.tiles.at(column, row) & kForBlit) return false;
    std::uint8_t& known = surveyed_[row * cells_.tiles.stride + column];
    if (known == kUnsurveyed) {
      known = read(column, row, IsMatter{cells_.rules.air_rank}) ? kOccupied : kBare;
    }
    return known == kBare;
  }

  template <class Wanted>
  bool read(int column, int row, const Wanted test) const {
    std::array<std::uint8_t, kTile> found{};
    const std::ptrdiff_t corner = cells_.index(column * kTile, row * kTile), stride = cells_.stride;
    const std::int8_t* rank = cells_.rank + corner;
    const std::uint8_t* motion = cells_.motion + corner;
    for (int left = std::min(kTile, cells_.height - row * kTile); left > 0; --left) {
      // Copies cannot overlap `found`, so it stays in registers.
      std::array<std::int8_t, kTile> ranks;
      std::array<std::uint8_t, kTile> motions;
      std::memcpy(ranks.data(), rank, kTile);
      std::memcpy(motions.data(), motion, kTile);
      for (int x = 0; x < kTile; ++x) found[x] |= test(ranks[x], motions[x]);
      rank += stride;
      motion += stride;
    }
    return found != std::array<std::uint8_t, kTile>{};
  }

  const Cells& cells_;
  std::span<std::uint8_t> surveyed_;
  Test test_;
  std::vector<std::uint8_t> answers_;
};

}  // namespace pixelcore::bodies
