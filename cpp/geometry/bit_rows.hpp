#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "grid/view.hpp"

namespace pixelcore::geometry {

using Mask = View2D<const std::uint8_t>;

// A bit for each cell, with open cells all round: x may be -1 to width, and y -1 to height.
class BitRows {
 public:
  BitRows(int width, int height)
      : words_(width / 64 + 1), bits_(static_cast<std::size_t>(words_) * (height + 2) + 1) {}
  explicit BitRows(Mask mask);

  int words() const { return words_; }
  const std::uint64_t* row(int y) const { return bits_.data() + row_start(y); }
  bool at(int x, int y) const { return row(y)[x >> 6] >> (x & 63) & 1; }
  void set(int x, int y) { bits_[row_start(y) + (x >> 6)] |= std::uint64_t{1} << (x & 63); }

 private:
  // Every row ends in a clear bit, which is also cell -1 of the next.
  std::ptrdiff_t row_start(int y) const { return std::ptrdiff_t{words_} * (y + 1) + 1; }

  int words_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace pixelcore::geometry
