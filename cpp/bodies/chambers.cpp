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
  std::vector<Gap> gaps;
  gaps.reserve(4 * height);
  gaps.push_back({0, 0, 0, kOutside});
  int above = 1;
  for (int y = 0; y < height; ++y, pixels += width) {
    const int first = static_cast<int>(gaps.size());
    int left = -1;
    const auto turn_at = [&](int x) {
      if (left < 0) return void(left = x);
      const int gap = static_cast<int>(gaps.size());
      const bool on_edge = y == 0 || y == height - 1 || left == 0 || x == width;
      gaps.push_back({y, left, x, on_edge ? kOutside : gap});
      while (above < first && gaps[above].right < left) ++above;
      for (int n = above; n < first && gaps[n].left <= x; ++n) join(gaps, n, gap);
      left = -1;
    };
    if (!pixels[0].material) turn_at(0);
    for_each_where(
        1, width, [=](int x) { return !pixels[x].material != !pixels[x - 1].material; }, turn_at);
    if (left >= 0) turn_at(width);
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
    const Box line{gaps[n].left, gaps[n].y, gaps[n].right, gaps[n].y + 1};
    extent_ = extent_.empty() ? line : extent_.joined(line);
    Sums& sum = sums[chamber - 1];
    const int length = line.width();
    std::fill_n(&numbers_[line.top * body.width + line.left], length, chamber);
    sum = {sum.pixels + length, sum.x + length * (line.left + line.right - 1) / 2,
           sum.y + length * line.top};
  }
  for (const auto [pixels, x, y] : sums) {
    middles_.push_back(static_cast<int>(y / pixels * body.width + x / pixels));
  }
}

std::vector<Spot> Chambers::cells(const Placement& place, Box box) const {
  box = box.within(place.box_of(extent_));
  if (box.empty() || extent_.empty()) return {};
  std::vector<Spot> found(box.width() * box.height());
  const unsigned width = place.width, height = place.height;
  std::size_t count = 0;
  for (int y = box.top; y < box.bottom; ++y) {
    int u = place.u_at(box.left, y), v = place.v_at(box.left, y);
    for (int x = box.left; x < box.right; ++x, u += place.cos, v -= place.sin) {
      const unsigned column = u >> 16, row = v >> 16;
      // The first pixel is on the rim, and so in no chamber.
      const unsigned pixel = (row * width + column) * ((column < width) & (row < height));
      found[count] = {x, y};
      count += numbers_[pixel] != 0;
    }
  }
  found.resize(count);
  return found;
}

}  // namespace pixelcore::bodies
