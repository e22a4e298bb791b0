// The sampled field, and the one way in which a vertex is placed on it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace pixelcore::diorama {

using Vec3 = std::array<float, 3>;
using Face = std::array<int, 3>;

// A point and the field's value there.
struct Node {
  double x, y, z, value;

  bool solid() const { return value < 0; }
  Vec3 position() const { return {float(x), float(y), float(z)}; }
};

// Where the surface crosses between a solid and an empty sample at most a cell apart. Both orders
// give the very same point, which lets pillars be welded by position.
class Shares {
 public:
  Shares(double a, double b) : of_a_(clamp(-b * (1 / (a - b)))), of_b_(clamp(a * (1 / (a - b)))) {}
  float mix(double a, double b) const { return float(a * of_a_ + b * of_b_); }

 private:
  // Vertices keep off the nodes, so that none coincide even where a sample is exactly zero.
  static constexpr double kMargin = 1.0 / 512;
  static double clamp(double share) { return std::min(std::max(kMargin, share), 1 - kMargin); }

  double of_a_, of_b_;
};

// Samples at whole coordinates from 0 to the size on each axis, laid out [z, x, y].
struct Lattice {
  const float* samples;
  int size_x, size_y, size_z;

  const float* column(int x, int z) const {
    return samples + (std::ptrdiff_t{z} * (size_x + 1) + x) * (size_y + 1);
  }

  // Trilinear between samples. The point must be inside the box.
  Node node(double x, double y, double z) const {
    const int x0 = int(x), y0 = int(y), z0 = int(z);
    if (x == x0 && y == y0 && z == z0) return {x, y, z, column(x0, z0)[y0]};
    const int x1 = x0 + (x > x0), y1 = y0 + (y > y0), z1 = z0 + (z > z0);
    const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
    const auto along_y = [&](const float* values) { return mix(values[y0], values[y1], y - y0); };
    const auto along_x = [&](int at) {
      return mix(along_y(column(x0, at)), along_y(column(x1, at)), x - x0);
    };
    return {x, y, z, float(mix(along_x(z0), along_x(z1), z - z0))};
  }

  // The crossing on any edge. A long one is halved down to one cell first, so that coarse vertices
  // lie on the true surface.
  Vec3 crossing(Node a, Node b) const {
    while (std::abs(b.x - a.x) > 1 || std::abs(b.y - a.y) > 1 || std::abs(b.z - a.z) > 1) {
      const Node middle = node((a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2);
      (middle.solid() == a.solid() ? a : b) = middle;
    }
    const Shares shares(a.value, b.value);
    return {shares.mix(a.x, b.x), shares.mix(a.y, b.y), shares.mix(a.z, b.z)};
  }
};

}  // namespace pixelcore::diorama
