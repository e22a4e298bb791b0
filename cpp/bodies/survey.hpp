#pragma once

#include <vector>

#include "bodies/store.hpp"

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
      std::uint8_t& answer = answers_[row * cells_.tiles.stride + column];
      if (answer == kUnknown) answer = read(column, row);
      found |= answer != 0;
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
    for (int y = row * kTile; y < std::min((row + 1) * kTile, cells_.height); ++y) {
      const std::int8_t* rank = cells_.rank + cells_.index(column * kTile, y);
      const std::uint8_t* motion = cells_.motion + cells_.index(column * kTile, y);
      for (int x = 0; x < kTile; ++x) found[x] |= test(rank[x], motion[x]);
    }
    return found != std::array<std::uint8_t, kTile>{};
  }

  const Cells& cells_;
  Test test_;
  std::vector<std::uint8_t> answers_;
};

}  // namespace pixelcore::bodies
