// What lies under a body, which tells whether the liquid beside it can really bear it up.
#pragma once

#include <optional>

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// This many cells of gas under a body are no mere bubble.
constexpr int kVoid = 3;
// How far down to look for them, and how much liquid in one piece ends the search.
constexpr int kDeepestVoid = 32, kDeepLiquid = 8;

inline bool is_over_a_void(const Cells& cells, int x, int y) {
  int gas = 0, liquid = 0;
  for (int row = y + 1; row <= y + kDeepestVoid && !ground_at(cells, x, row); ++row) {
    const auto i = cells.index(x, row);
    liquid = cells.is_liquid(i) ? liquid + 1 : 0;
    gas += cells.is_gas(i);
    if (gas == kVoid || liquid == kDeepLiquid) break;
  }
  return gas == kVoid;
}

// Whether it may be afloat in a bucket, under which there can be anything.
inline bool is_inside_another(const BodyArrays& arrays, const Body& body) {
  const Box own = body.bounds();
  return std::ranges::any_of(arrays.bodies, [&](const Body& other) {
    const Box box = other.bounds();
    return box.left < own.left && box.right > own.right && box.top < own.bottom - kVoid &&
           box.bottom >= own.bottom;
  });
}

// The highest row that the pool under a heap is seen to reach, if it is open to gas nearby.
inline std::optional<int> level_under(const Cells& cells, Box box, int reach) {
  const int middle = (box.left + box.right) / 2;
  int y = box.bottom - 1;
  for (int liquid = 0; liquid < kDeepLiquid;) {
    if (++y == box.bottom + kDeepestVoid - 1 || ground_at(cells, middle, y)) return {};
    liquid = cells.is_liquid(cells.index(middle, y)) ? liquid + 1 : 0;
  }
  int level = y;
  bool open = false;
  for (const int step : {-1, 1}) {
    for (int n = 0, x = middle; n < reach && cells.is_liquid(cells.index(x, y)); ++n, x += step) {
      int top = y;
      while (top > box.top && cells.is_liquid(cells.index(x, top - 1))) --top;
      if (top == box.top) return {};
      level = std::min(level, top);
      open |= cells.is_gas(cells.index(x, top - 1));
    }
  }
  return open ? std::optional(level) : std::nullopt;
}

}  // namespace pixelcore::bodies
