// A chamber is a hollow that a body's pixels close in, with not even a corner open. Cells side by
// side show pixels that touch, so at any angle no cell of a chamber lies beside a cell outside it.
#pragma once

#include <vector>

#include "bodies/placement.hpp"

namespace pixelcore::bodies {

class Chambers {
 public:
  Chambers(const BodyArrays& arrays, const Body& body);

  int count() const { return static_cast<int>(middles_.size()); }
  // The chamber that a cell near the body lies in, counted from 1, or else 0.
  int at(const Placement& place, Spot spot) const {
    if (numbers_.empty()) return 0;
    const int pixel = place.sample(spot.x, spot.y);
    return pixel < 0 ? 0 : numbers_[pixel];
  }
  // The cells of a box that lie in any chamber, in reading order.
  std::vector<Spot> cells(const Placement& place, Box box) const;
  // The pixel at the mean of a chamber's own.
  int middle(int chamber) const { return middles_[chamber - 1]; }

 private:
  std::vector<int> numbers_, middles_;
  Box extent_{};  // of all chambers, in the body's grid
};

}  // namespace pixelcore::bodies
