// The top of the landscape: hills, lakes, soil and trees.
#pragma once

#include "streaming/landscape.hpp"
#include "streaming/noise.hpp"

namespace pixelcore::streaming {

constexpr int kSeaLevel = 96;

// The first row of earth. Near the origin it lies just below (0, 0), and above the sea.
int ground_at(const Noise& noise, std::int64_t x);

// What all the cells of one column share.
class Column {
 public:
  Column(const Noise& noise, std::int64_t x);

  int ground() const { return ground_; }
  bool is_meadow() const;
  // `rough` and `mottle` are the cell's own noise.
  Stuff sky(std::int64_t y, int rough) const;
  Stuff soil(int depth, int mottle) const;
  // Above this row there is only air.
  int highest() const;

 private:
  int ground_, climate_;
  bool level_;
  struct {
    bool grows;
    int dx, root, crown, radius;
  } tree_;
};

}  // namespace pixelcore::streaming
