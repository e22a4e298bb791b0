// Where a pillar's nodes stand.
//
// A pillar is 16 cells square and as tall as the box, and is meshed as one. Beside a finer pillar,
// its outermost nodes step back by a quarter of a cell, and transition cells fill the gap. The step
// depends only on the levels round a node, so all pillars that share the node agree on it, and on a
// wall it runs along the wall. Pillars that touch, even at a corner, must be within one level of
// each other, and two finer pillars must not touch only at a corner. Levels that grow with distance
// have both properties.
#pragma once

#include <cstdint>
#include <vector>

#include "diorama/lattice.hpp"
#include "grid/view.hpp"

namespace pixelcore::diorama {

constexpr int kPillarSide = 16;
constexpr int kCoarsestLevel = 3;

// The last pillar takes the remainder, and so is never narrower than a coarsest cell.
inline int pillar_count(int size) { return std::max(1, (size + kPillarSide / 2) / kPillarSide); }

class Pillar {
 public:
  // Coordinates of the node planes, before any step back.
  std::vector<int> xs, ys, zs;
  int stride;

  Pillar(const Lattice& lattice, View2D<const std::uint8_t> levels, int x, int z)
      : stride(1 << levels.data[z * levels.stride + x]) {
    const auto planes = [&](int index, int count, int size) {
      const int end = index + 1 == count ? size : (index + 1) * kPillarSide;
      std::vector<int> result;
      for (int at = index * kPillarSide; at < end; at += stride) result.push_back(at);
      result.push_back(end);
      return result;
    };
    xs = planes(x, levels.width, lattice.size_x);
    ys = planes(0, 1, lattice.size_y);
    zs = planes(z, levels.height, lattice.size_z);
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dx = -1; dx <= 1; ++dx) {
        const int row = std::clamp(z + dz, 0, levels.height - 1);
        const int column = std::clamp(x + dx, 0, levels.width - 1);
        finer_[dz + 1][dx + 1] = (1 << levels.data[row * levels.stride + column]) < stride;
      }
    }
  }

  int cells_x() const { return int(xs.size()) - 1; }
  int cells_y() const { return int(ys.size()) - 1; }
  int cells_z() const { return int(zs.size()) - 1; }
  bool finer(int dx, int dz) const { return finer_[dz + 1][dx + 1]; }
  bool on_rim(int i, int k) const { return i == 0 || k == 0 || i == cells_x() || k == cells_z(); }

  // The x and z of a column of nodes.
  std::array<double, 2> place(int i, int k) const {
    const int left = -(i == 0), right = i == cells_x(), back = -(k == 0), front = k == cells_z();
    const int a = finer(left, back), b = finer(right, back);
    const int c = finer(left, front), d = finer(right, front);
    const double step = stride / 4.0;
    return {xs[i] + step * std::clamp(a + c - b - d, -1, 1),
            zs[k] + step * std::clamp(a + b - c - d, -1, 1)};
  }

 private:
  bool finer_[3][3];
};

}  // namespace pixelcore::diorama
