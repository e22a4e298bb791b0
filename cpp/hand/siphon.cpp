// A hand looks in a small circle first, and in one twice as wide for as long as it finds too
// little. It floods a circle a whole row of a tile at a time, with a bit for each cell.
#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "bodies/runs.hpp"
#include "hand/kernels.hpp"

namespace pixelcore::hand {
namespace {

constexpr int kFirstRadius = 4;

using Bits = std::uint32_t;
static_assert(sizeof(Bits) * 8 == kTile && kTile == 2 * bodies::kRun);

template <class T, class Test>
Bits bits_where(const T* first, Test test) {
  const auto half = [&](int from) {
    const auto run = bodies::run_at(first + from);
    return bodies::lanes_where([&](int n) { return test(run[n]); });
  };
  return half(0) | half(bodies::kRun) << bodies::kRun;
}

// The whole runs of `passable` that hold a seed.
Bits filled(Bits seeds, Bits passable) {
  Bits rightward = passable, leftward = passable;
  for (int step = 1; step < kTile; step *= 2) {
    seeds |= (rightward & seeds << step) | (leftward & seeds >> step);
    rightward &= rightward << step;
    leftward &= leftward >> step;
  }
  return seeds;
}

// Some cells of one row of one tile.
struct Strip {
  int column, y;
  Bits bits;
};

class Circle {
 public:
  Circle(const Cells& cells, Spot center, int radius)
      : cells_(cells),
        center_(center),
        top_(std::max(center.y - radius, 0)),
        first_column_(tile_of(std::max(center.x - radius, 0))),
        columns_(tile_of(std::min(center.x + radius, cells.width - 1)) + 1 - first_column_) {
    for (int y = top_; y <= std::min(center.y + radius, cells.height - 1); ++y) {
      const int half =
          static_cast<int>(std::sqrt(radius * radius - (y - center.y) * (y - center.y)));
      spans_.emplace_back(std::max(center.x - half, 0), std::min(center.x + half + 1, cells.width));
    }
    reached_.resize(spans_.size() * columns_);
  }

  // Visits the cells that are not fixed and can be reached from the centre. The way leads through
  // no terrain or body, except for that in which it starts.
  template <class Visit>
  void for_each_reachable(Visit visit) {
    std::vector<Strip> seeds{{tile_of(center_.x), center_.y, Bits{1} << center_.x % kTile}};
    const std::int8_t start = cells_.rank[cells_.index(center_.x, center_.y)];
    if (start >= kTerrain) {
      std::vector<Strip> exits;
      flood(
          seeds, [=](std::int8_t rank) { return rank == start; },
          [&](Strip strip) { add_neighbours(strip, exits); });
      seeds = std::move(exits);
    }
    flood(seeds, [](std::int8_t rank) { return rank < kTerrain; }, visit);
  }

 private:
  template <class Passes, class Visit>
  void flood(std::vector<Strip>& seeds, Passes passes, Visit visit) {
    while (!seeds.empty()) {
      const auto [column, y, bits] = seeds.back();
      seeds.pop_back();
      const Bits inside = inside_of(column, y);
      if (!(bits & inside)) continue;
      Bits& reached = reached_[(y - top_) * columns_ + column - first_column_];
      if (!(bits & ~reached)) continue;
      const Bits passable =
          inside & ~reached & bits_where(cells_.rank + cells_.index(column * kTile, y), passes);
      const Strip strip{column, y, filled(bits & passable, passable)};
      if (!strip.bits) continue;
      reached |= strip.bits;
      visit(strip);
      add_neighbours(strip, seeds);
    }
  }

  static void add_neighbours(Strip strip, std::vector<Strip>& seeds) {
    const auto [column, y, bits] = strip;
    seeds.push_back({column, y - 1, bits});
    seeds.push_back({column, y + 1, bits});
    if (const Bits ends = (bits << 1 | bits >> 1) & ~bits) seeds.push_back({column, y, ends});
    // These are taken first, since memory is quickest along a row.
    if (bits & 1) seeds.push_back({column - 1, y, Bits{1} << (kTile - 1)});
    if (bits >> (kTile - 1)) seeds.push_back({column + 1, y, 1});
  }

  Bits inside_of(int column, int y) const {
    if (y < top_ || y - top_ >= std::ssize(spans_)) return 0;
    const auto before = [&](int x) {
      return static_cast<Bits>((std::uint64_t{1} << std::clamp(x - column * kTile, 0, kTile)) - 1);
    };
    const auto [left, right] = spans_[y - top_];
    return before(right) & ~before(left);
  }

  const Cells& cells_;
  Spot center_;
  int top_, first_column_, columns_;
  std::vector<std::pair<int, int>> spans_;  // of each row, from its first cell to past its last
  std::vector<Bits> reached_;
};

// Up to `count` cells whose material is wanted, nearest first.
template <class Wanted>
std::vector<Spot> nearest(const Cells& cells, Spot at, int reach, int count, Wanted wanted) {
  if (count <= 0 || !cells.contains(at.x, at.y)) return {};
  // Each is a squared distance, y and x, with the furthest on top.
  std::priority_queue<std::tuple<int, int, int>> best;
  const auto distance = [&](int x, int y) {
    return (x - at.x) * (x - at.x) + (y - at.y) * (y - at.y);
  };
  const auto consider = [&](Strip strip) {
    const int left = strip.column * kTile, y = strip.y;
    const int least = distance(std::clamp(at.x, left, left + kTile - 1), y);
    if (std::ssize(best) == count && least > std::get<0>(best.top())) return;
    const std::uint8_t* row = cells.material + cells.index(0, y);
    // A strip is mostly of one material, so all of that which is not wanted is dropped at once.
    for (Bits bits = strip.bits; bits;) {
      const std::uint8_t id = row[left + std::countr_zero(bits)];
      const Bits same =
          bits & bits_where(row + left, [=](std::uint8_t other) { return other == id; });
      bits &= ~same;
      if (!wanted(id)) continue;
      for_each_lane(same, left, [&](int x) {
        best.emplace(distance(x, y), y, x);
        if (std::ssize(best) > count) best.pop();
      });
    }
  };
  for (int radius = kFirstRadius;; radius *= 2) {
    best = {};
    Circle(cells, at, std::min(radius, reach)).for_each_reachable(consider);
    if (std::ssize(best) == count || radius >= reach) break;
  }
  std::vector<Spot> spots(best.size());
  for (; !best.empty(); best.pop()) {
    spots[best.size() - 1] = {std::get<2>(best.top()), std::get<1>(best.top())};
  }
  return spots;
}

}  // namespace

std::vector<Grain> suck(const Cells& cells, Spot at, int radius, std::span<const bool> wanted,
                        int count) {
  std::vector<Grain> taken;
  for (const auto [x, y] : nearest(cells, at, radius, count, [&](int id) { return wanted[id]; })) {
    taken.push_back(grain_of(cells.get(x, y), x, y));
    cells.put(x, y, cells.air());
  }
  return taken;
}

int pour(const Cells& cells, std::int64_t tick, Spot at, int radius, std::uint8_t id, int count) {
  const Dice shades = cells.dice(tick, Purpose::kShade);
  const auto spots = nearest(cells, at, radius, count, [](int found) { return found == kAir; });
  for (const auto [x, y] : spots) cells.put(x, y, cells.released(id, x, y, shades));
  return static_cast<int>(spots.size());
}

}  // namespace pixelcore::hand
