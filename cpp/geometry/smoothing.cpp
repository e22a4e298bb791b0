// A line may replace a stretch of path only if it passes between the same pairs of solid and open
// cell centres. It then runs through the same marching squares as the path, and two paths share a
// square only at a saddle, where they cut off opposite corners. So simplified outlines never touch
// or cross, and no wall or hole closes up, without any test of one line against another.
#include "geometry/smoothing.hpp"

#include <algorithm>
#include <cstdlib>

namespace pixelcore::geometry {
namespace {

// What is left of a side between its ramps stays exactly in place if it is this long.
constexpr int kFlatTread = 4 * kCell;
constexpr int kFlatSummit = 2 * kCell;
// Longer stretches are split in their middle half, which bounds the work at n log n.
constexpr int kLongStretch = 64;

bool is_step(const Side& side) { return side.length == 1 && side.turn_in * side.turn_out < 0; }

bool passes_gates(std::span<const Station> stretch) {
  const Point from = stretch.front().point, line = stretch.back().point - from;
  for (const Station& gate : stretch.subspan(1, stretch.size() - 2)) {
    if (std::abs(cross(line, gate.point - from)) >= kHalfCell * dot(line, kSteps[gate.heading])) {
      return false;
    }
  }
  return true;
}

// The optional station farthest from the stretch's chord, or 0 if there is none.
int farthest(std::span<const Station> stretch) {
  const Point from = stretch.front().point, line = stretch.back().point - from;
  const int last = static_cast<int>(stretch.size()) - 1;
  const int skipped = last > kLongStretch ? last / 4 : 1;
  int best = 0;
  std::int64_t best_distance = -1;
  for (int i = skipped; i <= last - skipped; ++i) {
    if (stretch[i].role == Role::kGate) continue;
    const Point offset = stretch[i].point - from;
    const auto distance = line == Point{} ? dot(offset, offset) : std::abs(cross(line, offset));
    if (distance > best_distance) best = i, best_distance = distance;
  }
  return best;
}

void douglas_peucker(std::span<const Station> stretch, std::vector<Point>& vertices) {
  const int split = passes_gates(stretch) ? 0 : farthest(stretch);
  if (split == 0) return vertices.push_back(stretch.front().point);
  douglas_peucker(stretch.first(split + 1), vertices);
  douglas_peucker(stretch.subspan(split), vertices);
}

}  // namespace

void place_stations(std::span<const Side> sides, bool closed, int ramp,
                    std::vector<Station>& stations) {
  const int count = static_cast<int>(sides.size());
  const Side unknown{{}, 0, 2 * ramp, 0, 0, false};
  const auto side_at = [&](int i) -> const Side& {
    if (i >= 0 && i < count) return sides[i];
    return closed ? sides[i < 0 ? i + count : i - count] : unknown;
  };
  stations.clear();
  for (int i = 0, distance = 0; i < count; distance += sides[i++].length * kCell) {
    const Side& side = sides[i];
    const int length = side.length * kCell;
    const auto add = [&](int along, Role role) {
      stations.push_back({side.start * kCell + kSteps[side.heading] * along, distance + along,
                          static_cast<std::uint8_t>(side.heading), role});
    };
    if (is_step(side)) {
      add(kHalfCell, Role::kOptional);
      continue;
    }
    // How far from its corner the outline leaves this side; 0 keeps the corner.
    const auto setback = [&](bool saddle, int way) {
      if (saddle) return kHalfCell;
      if (!is_step(side_at(i + way))) return 0;
      return kHalfCell * std::min({side.length, side_at(i + 2 * way).length, 2 * ramp});
    };
    const bool after_saddle = side_at(i - 1).ends_at_saddle;
    int first = setback(after_saddle, -1), last = length - setback(side.ends_at_saddle, 1);
    const bool flat = last - first >= (side.turn_in == side.turn_out ? kFlatSummit : kFlatTread);
    if (!flat && first > 0 && last < length && !after_saddle && !side.ends_at_saddle) {
      first = last = length / 2;
    }
    const Role role = flat ? Role::kPinned : Role::kOptional;
    if (first > kHalfCell) add(kHalfCell, Role::kGate);
    add(first, first == 0 ? Role::kPinned : role);
    if (first < last && last < length) add(last, role);
    if (last < length - kHalfCell) add(length - kHalfCell, Role::kGate);
  }
}

void simplify_open(std::span<const Station> stations, std::vector<Point>& vertices) {
  for (std::size_t from = 0, to = 1; to < stations.size(); ++to) {
    if (stations[to].role != Role::kPinned && to + 1 < stations.size()) continue;
    douglas_peucker(stations.subspan(from, to - from + 1), vertices);
    from = to;
  }
}

void simplify_closed(std::vector<Station>& stations, std::vector<Point>& vertices) {
  const auto anchor = std::ranges::max_element(stations, {}, &Station::role);
  std::rotate(stations.begin(), anchor, stations.end());
  stations.push_back(stations.front());
  simplify_open(stations, vertices);
}

}  // namespace pixelcore::geometry
