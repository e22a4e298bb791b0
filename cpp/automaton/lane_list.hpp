// Cells that a sweep picks out of a tile, a row at a time. How many a row has is random, so
// neither adding nor reading them branches on it: such a branch would often be mispredicted.
#pragma once

#include <bit>
#include <cstdint>

#include "grid/cells.hpp"

namespace pixelcore::automaton {

class LaneList {
 public:
  void add(std::uint32_t lanes, int row) {
    lanes_[size_] = lanes;
    rows_[size_] = row;
    size_ += lanes != 0;
  }

  bool empty() const { return size_ == 0; }

  // Calls `visit(lane, row)` in the order of adding, lowest lane first.
  template <class Visit>
  void drain(Visit visit) {
    lanes_[size_] = 0;
    std::uint32_t lanes = lanes_[0];
    for (int n = 0, size = size_; n < size;) {
      const std::uint32_t rest = lanes & (lanes - 1);
      visit(std::countr_zero(lanes), rows_[n]);
      lanes = rest | lanes_[n + 1] * (rest == 0);
      n += rest == 0;
    }
    size_ = 0;
  }

 private:
  std::uint32_t lanes_[kTile + 1];
  int rows_[kTile];
  int size_ = 0;
};

}  // namespace pixelcore::automaton
