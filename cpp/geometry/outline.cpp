#include "geometry/outline.hpp"

#include <algorithm>
#include <bit>

#include "geometry/smoothing.hpp"

namespace pixelcore::geometry {
namespace {

constexpr int kRamp = 4;
constexpr int kSmallestHole = 3;

// Follows a loop from the left end of one of its top sides. At a saddle it turns round its own
// cell, so cells that share only a corner stay apart.
void trace(const BitRows& solid, Point start, BitRows& traced_tops, std::vector<Side>& sides) {
  const auto is_solid = [&](Point cell) { return solid.at(cell.x, cell.y); };
  sides.clear();
  Point corner = start;
  int heading = 0, last_turn = 0;
  do {
    const Point from = corner, step = kSteps[heading];
    Point inner = cell_ahead(corner, heading), outer = cell_ahead(corner, heading + 3);
    int length = 0;
    do {
      if (heading == 0) traced_tops.set(inner.x, inner.y);
      inner = inner + step, outer = outer + step, ++length;
    } while (is_solid(inner) && !is_solid(outer));
    const int next_turn = is_solid(inner) ? -1 : 1;
    sides.push_back(
        {from, heading, length, last_turn, next_turn, next_turn > 0 && is_solid(outer)});
    corner = from + step * length;
    heading = (heading + next_turn) & 3;
    last_turn = next_turn;
  } while (corner != start || heading != 0);
  sides.front().turn_in = last_turn;
}

bool is_small_hole(const std::vector<Side>& sides) {
  Point low = sides.front().start, high = low;
  int turns = 0;
  for (const Side& side : sides) {
    low = {std::min(low.x, side.start.x), std::min(low.y, side.start.y)};
    high = {std::max(high.x, side.start.x), std::max(high.y, side.start.y)};
    turns += side.turn_out;
  }
  return turns < 0 && std::min(high.x - low.x, high.y - low.y) < kSmallestHole;
}

}  // namespace

Paths outlines(Mask mask) {
  const BitRows solid(mask);
  BitRows traced_tops(mask.width, mask.height);
  Paths loops;
  std::vector<Side> sides;
  std::vector<Station> stations;
  sides.reserve(256), stations.reserve(512), loops.points.reserve(256);
  for (int y = 0; y < mask.height; ++y) {
    for (int word = 0; word < solid.words(); ++word) {
      const std::uint64_t tops = solid.row(y)[word] & ~solid.row(y - 1)[word];
      while (const std::uint64_t fresh = tops & ~traced_tops.row(y)[word]) {
        trace(solid, {64 * word + std::countr_zero(fresh), y}, traced_tops, sides);
        if (is_small_hole(sides)) continue;
        place_stations(sides, true, kRamp, stations);
        simplify_closed(stations, loops.points);
        loops.end_path();
      }
    }
  }
  return loops;
}

}  // namespace pixelcore::geometry
