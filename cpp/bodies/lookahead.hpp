// Each row of a small body is a cache miss in each plane. So the next body is fetched while this
// one is worked on, and a row at a time, since a processor drops most of a burst of such requests.
#pragma once

#include "bodies/body_arrays.hpp"
#include "grid/prefetch.hpp"

namespace pixelcore::bodies {

class Lookahead {
 public:
  Lookahead(const Cells& cells, const BodyArrays& arrays) : cells_(cells), arrays_(arrays) {}

  void aim_at(const Body& body) {
    box_ = body.bounds().within(window(cells_));
    if (box_.width() > kWidest) box_ = {};
    pixel_ = body.offset;
    end_ = body.offset + body.area();
  }

  void fetch_row() {
    if (box_.empty()) return;
    const int y = box_.top++;
    prefetch(arrays_.owner.row(y) + (box_.left + box_.right) / 2);
    for (const int x : {box_.left, box_.right - 1}) {
      const auto i = cells_.index(x, y);
      prefetch(arrays_.owner.row(y) + x, cells_.material + i, cells_.look + i, cells_.rank + i,
               cells_.motion + i, cells_.heat + i);
    }
    for (int n = 0; n < kPixelLines && pixel_ < end_; ++n, pixel_ += kPixelsInLine) {
      prefetch(&arrays_.pixels[pixel_]);
    }
  }

 private:
  // The processor prefetches longer rows by itself.
  static constexpr int kWidest = 48;
  static constexpr int kPixelsInLine = 64 / sizeof(Pixel), kPixelLines = 4;

  const Cells& cells_;
  const BodyArrays& arrays_;
  Box box_{};
  std::ptrdiff_t pixel_ = 0, end_ = 0;
};

}  // namespace pixelcore::bodies
