// A shape is tried by four probes in each pixel of its outline. They lie closer together than any
// cell is wide, at every angle, and no step is longer than their band is thick. So no cell of
// ground can get past them and into the shape.
#include <algorithm>
#include <cstdlib>

#include "bodies/body_arrays.hpp"
#include "hand/kernels.hpp"

namespace pixelcore::hand {
namespace {

constexpr int kProbeOffset = 88;  // from a pixel's centre
constexpr int kLongestStep = kSubcells / 2, kShortestStep = kSubcells / 16;
constexpr int kEasingSteps = 6;

class Shape {
 public:
  Shape(const Cells& cells, View2D<const bool> mask, std::int64_t cos, std::int64_t sin)
      : cells_(cells) {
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

 private:
  const Cells& cells_;
  std::vector<Spot> probes_;
};

std::optional<Spot> eased_out(const Shape& shape, Spot from) {
  if (shape.fits(from)) return from;
  constexpr Spot kWays[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
  for (int length = kLongestStep; length <= kEasingSteps * kLongestStep; length += kLongestStep) {
    for (const Spot way : kWays) {
      const Spot at{from.x + way.x * length, from.y + way.y * length};
      if (shape.fits(at)) return at;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Spot> slide(const Cells& cells, View2D<const bool> mask, int cos, int sin, Spot from,
                          Spot to) {
  const Shape shape(cells, mask, cos, sin);
  const auto start = eased_out(shape, from);
  if (!start) return std::nullopt;
  Spot at = *start;
  const auto advance = [&](int dx, int dy) {
    if ((dx == 0 && dy == 0) || !shape.fits({at.x + dx, at.y + dy})) return false;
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
  return at;
}

}  // namespace pixelcore::hand
