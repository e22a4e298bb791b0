#pragma once

#include <cstring>
#include <vector>

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// Whether the tiles under a box hold a kind of cell. Each tile is read once, when first asked for.
template <class Test>
class TileSurvey {
 public:
  TileSurvey(const Cells& cells, Test test) : cells_(cells), test_(test) {}

  bool any(Box box) {
    if (answers_.empty()) answers_.resize(cells_.tiles.stride * cells_.tiles.height, kUnknown);
    bool found = false;
    for_each_in(tiles_under(cells_, box), [&](int column, int row) {
      if (found) return;
      std::uint8_t& answer = answers_[row * cells_.tiles.stride + column];
      if (answer == kUnknown) answer = read(column, row);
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

  std::uint8_t read(int column, int row) const {
    std::array<std::uint8_t, kTile> found{};
    const Test test = test_;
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
  Test test_;
  std::vector<std::uint8_t> answers_;
};

}  // namespace pixelcore::bodies
