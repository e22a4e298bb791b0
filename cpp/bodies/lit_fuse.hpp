// A slanted fuse holds together only at corners, so if it broke loose it would fall to crumbs and
// go out. While it burns it therefore stays where it is.
#pragma once

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// Whether a piece of terrain is all fuel that needs no air, and some of it is alight.
inline bool is_lit_fuse(const Cells& cells, std::span<const Spot> piece) {
  bool alight = false;
  for (const auto [x, y] : piece) {
    const Rule& rule = cells.rules[cells.material[cells.index(x, y)]];
    if (!(rule.traits & kBurnsWithoutAir)) return false;
    alight |= cells.heat[cells.index(x, y)] >= rule.ignites_at;
  }
  return alight;
}

// Whether two cells of a piece of terrain touch at a corner, with no terrain beside that corner.
inline bool hangs_by_a_corner(const Cells& cells, std::span<const Spot> piece) {
  const auto terrain = [&](int x, int y) { return cells.rank[cells.index(x, y)] == kTerrain; };
  return std::ranges::any_of(piece, [&](Spot at) {
    const auto hangs = [&](int x) { return terrain(x, at.y + 1) && !terrain(x, at.y); };
    return !terrain(at.x, at.y + 1) && (hangs(at.x - 1) || hangs(at.x + 1));
  });
}

}  // namespace pixelcore::bodies
