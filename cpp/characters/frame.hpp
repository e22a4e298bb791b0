// A character's box, and the ways in which it moves among cells.
//
// A move tests only the cells that the box enters, a line at a time. So it passes no wall at any
// speed, and can always leave what it overlaps.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "bodies/body_arrays.hpp"
#include "characters/state.hpp"

namespace pixelcore::characters {

using bodies::Box;

struct Way {
  int axis, sign;
};
constexpr Way kUp{kY, -1}, kDown{kY, 1}, kLeft{kX, -1}, kRight{kX, 1};

inline int sign_of(std::int64_t value) { return (value > 0) - (value < 0); }

template <class Test>
bool any_in(Box box, Test test) {
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      if (test(x, y)) return true;
    }
  }
  return false;
}

struct Frame {
  Pair corner;  // from the window's, so never below zero
  Pair size;    // in cells

  std::int64_t end(int axis) const { return corner[axis] + size[axis] * kCell; }
  bool is_aligned(int axis) const { return corner[axis] % kCell == 0; }

  // Every cell that it overlaps at all.
  Box cells() const {
    const auto cell = [](std::int64_t at) { return static_cast<int>(at / kCell); };
    return {cell(corner[kX]), cell(corner[kY]), cell(end(kX) + kCell - 1),
            cell(end(kY) + kCell - 1)};
  }

  // The line of cells that it would enter next.
  Box ahead(Way way) const {
    const auto [left, top, right, bottom] = cells();
    if (way.axis == kX) {
      return way.sign > 0 ? Box{right, top, right + 1, bottom} : Box{left - 1, top, left, bottom};
    }
    return way.sign > 0 ? Box{left, bottom, right, bottom + 1} : Box{left, top - 1, right, top};
  }

  // How far it is to the next place where its sides lie between cells.
  std::int64_t to_next_line(Way way) const {
    const std::int64_t part = corner[way.axis] % kCell;
    return way.sign > 0 || part == 0 ? kCell - part : part;
  }

  template <class Blocks>
  bool touches(Way way, Blocks blocks) const {
    return is_aligned(way.axis) && any_in(ahead(way), blocks);
  }

  // Gives the part of the distance that is left when it is stopped.
  template <class Blocks>
  std::int64_t slide(int axis, std::int64_t distance, Blocks blocks) {
    const Way way{axis, sign_of(distance)};
    while (distance && !touches(way, blocks)) {
      const std::int64_t move = way.sign * std::min(to_next_line(way), std::abs(distance));
      corner[axis] += move;
      distance -= move;
    }
    return distance;
  }

  // Goes `aside` by at most `reach` cells, to where `way` is clear. If it cannot, it stays.
  template <class Blocks>
  bool sidestep(Way way, Way aside, std::int64_t reach, Blocks blocks) {
    for (Frame moved = *this; !moved.touches(aside, blocks);) {
      moved.corner[aside.axis] += aside.sign * moved.to_next_line(aside);
      if (std::abs(moved.corner[aside.axis] - corner[aside.axis]) > reach * kCell) break;
      if (!moved.touches(way, blocks)) {
        *this = moved;
        return true;
      }
    }
    return false;
  }
};

}  // namespace pixelcore::characters
