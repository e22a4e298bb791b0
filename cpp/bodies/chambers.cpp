#include "bodies/chambers.hpp"

namespace pixelcore::bodies {
namespace {

// A run of empty pixels in one row. Gaps that touch are joined under the first of them.
struct Gap {
  int y, left, right, parent;
};

constexpr int kOutside = 0;

int root_of(std::vector<Gap>& gaps, int gap) {
  while (gaps[gap].parent != gap) gap = gaps[gap].parent = gaps[gaps[gap].parent].parent;
  return gap;
}

void join(std::vector<Gap>& gaps, int a, int b) {
  a = root_of(gaps, a);
  b = root_of(gaps, b);
  gaps[std::max(a, b)].parent = std::min(a, b);
}

std::vector<Gap> find_gaps(const Pixel* pixels, int width, int height) {
  std::vector<Gap> gaps(1, {0, 0, 0, kOutside});
  int above = 1;
  for (int y = 0; y < height; ++y, pixels += width) {
    const int first = static_cast<int>(gaps.size());
    for (int x = 0; x < width; ++x) {
      if (pixels[x].material) continue;
      const int left = x, gap = static_cast<int>(gaps.size());
      while (x < width && !pixels[x].material) ++x;
      const bool on_edge = y == 0 || y == height - 1 || left == 0 || x == width;
      gaps.push_back({y, left, x, on_edge ? kOutside : gap});
      while (above < first && gaps[above].right < left) ++above;
      for (int n = above; n < first && gaps[n].left <= x; ++n) join(gaps, n, gap);
    }
    above = first;
  }
  return gaps;
}

}  // namespace

Chambers::Chambers(const BodyArrays& arrays, const Body& body) {
  struct Sums {
    std::int64_t pixels, x, y;
  };
  std::vector<Gap> gaps = find_gaps(arrays.pixels_of(body), body.width, body.height);
  std::vector<Sums> sums;
  for (int n = 1; n < std::ssize(gaps); ++n) {
    const int root = root_of(gaps, n);
    if (root == kOutside) continue;
    numbers_.resize(body.area());
    if (root == n) sums.push_back({});
    const int chamber = root == n ? static_cast<int>(sums.size())
                                  : numbers_[gaps[root].y * body.width + gaps[root].left];
    Sums& sum = sums[chamber - 1];
    for (int x = gaps[n].left, y = gaps[n].y; x < gaps[n].right; ++x) {
      numbers_[y * body.width + x] = chamber;
      sum = {sum.pixels + 1, sum.x + x, sum.y + y};
    }
  }
  for (const auto [pixels, x, y] : sums) {
    middles_.push_back(static_cast<int>(y / pixels * body.width + x / pixels));
  }
}

}  // namespace pixelcore::bodies
