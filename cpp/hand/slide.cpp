// A shape is tried by four probes in each pixel of its outline. They lie closer together than any
// cell is wide, at every angle, and no step is longer than their band is thick. So no cell of
// ground, nor any pixel of an obstacle, can get past them and into the shape.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "bodies/body_arrays.hpp"
#include "hand/kernels.hpp"

namespace pixelcore::hand {
namespace {

constexpr int kProbeOffset = 88;  // from a pixel's centre
constexpr int kLongestStep = kSubcells / 2, kShortestStep = kSubcells / 16;
constexpr int kLongestEasing = 3 * kSubcells;
constexpr Spot kWays[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

bool covers(const Placed& shape, Spot point) {
  const std::int64_t dx = point.x - shape.at.x, dy = point.y - shape.at.y;
  const auto u = ((dx * shape.cos + dy * shape.sin) >> 16) + shape.mask.width * kSubcells / 2;
  const auto v = ((dy * shape.cos - dx * shape.sin) >> 16) + shape.mask.height * kSubcells / 2;
  const auto column = static_cast<int>(u >> 8), row = static_cast<int>(v >> 8);
  return shape.mask.contains(column, row) && shape.mask.at(column, row);
}

// No pixel is further than this from the centre along either axis of the window.
Spot extent(const Placed& shape) {
  const std::int64_t cos = std::abs(shape.cos), sin = std::abs(shape.sin);
  const auto half = [](std::int64_t span) { return static_cast<int>(span >> 9) + kSubcells; };
  return {half(shape.mask.width * cos + shape.mask.height * sin),
          half(shape.mask.width * sin + shape.mask.height * cos)};
}

class Shape {
 public:
  Shape(const Cells& cells, const Placed& shape) : cells_(cells), extent_(extent(shape)) {
    const View2D<const bool> mask = shape.mask;
    const std::int64_t cos = shape.cos, sin = shape.sin;
    const auto solid = [&](int x, int y) { return mask.contains(x, y) && mask.at(x, y); };
    for (int y = 0; y < mask.height; ++y) {
      for (int x = 0; x < mask.width; ++x) {
        if (!mask.at(x, y)) continue;
        if (solid(x - 1, y) && solid(x + 1, y) && solid(x, y - 1) && solid(x, y + 1)) continue;
        for (const int dv : {-kProbeOffset, kProbeOffset}) {
          for (const int du : {-kProbeOffset, kProbeOffset}) {
            const int u = (2 * x + 1 - mask.width) * kSubcells / 2 + du;
            const int v = (2 * y + 1 - mask.height) * kSubcells / 2 + dv;
            probes_.push_back({static_cast<int>((u * cos - v * sin) >> 16),
                               static_cast<int>((u * sin + v * cos) >> 16)});
          }
        }
      }
    }
  }

  bool fits(Spot at) const {
    return std::ranges::none_of(probes_, [&](Spot probe) {
      const int x = (at.x + probe.x) >> 8, y = (at.y + probe.y) >> 8;
      return bodies::ground_at(cells_, x, y);
    });
  }

  bool overlaps(Spot at, const Placed& obstacle) const {
    const Spot other = extent(obstacle);
    if (std::abs(at.x - obstacle.at.x) > extent_.x + other.x ||
        std::abs(at.y - obstacle.at.y) > extent_.y + other.y) {
      return false;
    }
    return std::ranges::any_of(
        probes_, [&](Spot probe) { return covers(obstacle, {at.x + probe.x, at.y + probe.y}); });
  }

 private:
  const Cells& cells_;
  Spot extent_;
  std::vector<Spot> probes_;
};

std::optional<Spot> eased_out(const Shape& shape, Spot from) {
  if (shape.fits(from)) return from;
  for (int length = kLongestStep; length <= kLongestEasing; length += kLongestStep) {
    for (const Spot way : kWays) {
      const Spot at{from.x + way.x * length, from.y + way.y * length};
      if (shape.fits(at)) return at;
    }
  }
  return std::nullopt;
}

// Physics lets bodies overlap a little. So an obstacle is taken to lie just clear of the shape,
// which can then go no further in. One that is too deep for that is no obstacle.
std::optional<Placed> set_clear(const Shape& shape, Spot at, Placed obstacle) {
  if (!shape.overlaps(at, obstacle)) return obstacle;
  const Spot from = obstacle.at;
  for (int length = kShortestStep; length <= kLongestEasing; length += kShortestStep) {
    for (const Spot way : kWays) {
      obstacle.at = {from.x + way.x * length, from.y + way.y * length};
      if (!shape.overlaps(at, obstacle)) return obstacle;
    }
  }
  return std::nullopt;
}

}  // namespace

Slide slide(const Cells& cells, const Placed& placed, Spot to, std::span<const Placed> obstacles) {
  const Shape shape(cells, placed);
  const auto start = eased_out(shape, placed.at);
  if (!start) return {};
  Spot at = *start;
  std::vector<std::optional<Placed>> clear;
  for (const Placed& obstacle : obstacles) {
    const bool deep = covers(obstacle, placed.at) || covers(placed, obstacle.at);
    clear.push_back(deep ? std::nullopt : set_clear(shape, at, obstacle));
  }
  std::set<int> met;
  const auto advance = [&](int dx, int dy) {
    if ((dx == 0 && dy == 0) || !shape.fits({at.x + dx, at.y + dy})) return false;
    for (int n = 0; n < std::ssize(obstacles); ++n) {
      if (!clear[n] || !shape.overlaps({at.x + dx, at.y + dy}, *clear[n])) continue;
      met.insert(n);
      return false;
    }
    at = {at.x + dx, at.y + dy};
    return true;
  };
  for (int step = kLongestStep; step >= kShortestStep && (at.x != to.x || at.y != to.y);) {
    const int dx = to.x - at.x, dy = to.y - at.y;
    const std::int64_t span = std::max({std::abs(dx), std::abs(dy), step});
    const auto share = [&](std::int64_t part) { return static_cast<int>(part * step / span); };
    const bool moved = advance(share(dx), share(dy)) || advance(std::clamp(dx, -step, step), 0) ||
                       advance(0, std::clamp(dy, -step, step));
    if (!moved) step /= 2;
  }
  return {at, {met.begin(), met.end()}};
}

}  // namespace pixelcore::hand
