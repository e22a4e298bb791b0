#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>

#include "hand/kernels.hpp"

namespace pixelcore::hand {
namespace {

// Visits the free cells that can be reached from `at`, nearest first, until `visit` gives false.
template <class Visit>
void spread(const Cells& cells, Spot at, int radius, Visit visit) {
  if (!cells.contains(at.x, at.y)) return;
  const int left = std::max(at.x - radius, 0), right = std::min(at.x + radius + 1, cells.width);
  const int top = std::max(at.y - radius, 0), bottom = std::min(at.y + radius + 1, cells.height);
  std::vector<bool> seen(static_cast<std::size_t>(right - left) * (bottom - top));
  using Entry = std::tuple<int, int, int>;  // squared distance, y, x
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  const auto offer = [&](int x, int y, int rank_before) {
    const int distance = (x - at.x) * (x - at.x) + (y - at.y) * (y - at.y);
    if (distance > radius * radius || !cells.contains(x, y)) return;
    const auto i = cells.index(x, y);
    const auto mark = static_cast<std::size_t>(y - top) * (right - left) + x - left;
    if (seen[mark] || (cells.is_fixed(i) && cells.rank[i] != rank_before)) return;
    seen[mark] = true;
    frontier.emplace(distance, y, x);
  };
  offer(at.x, at.y, cells.rank[cells.index(at.x, at.y)]);
  while (!frontier.empty()) {
    const auto [distance, y, x] = frontier.top();
    frontier.pop();
    const int rank = cells.rank[cells.index(x, y)];
    if (rank < kTerrain && !visit(x, y)) return;
    offer(x, y - 1, rank);
    offer(x - 1, y, rank);
    offer(x + 1, y, rank);
    offer(x, y + 1, rank);
  }
}

}  // namespace

std::vector<Grain> suck(const Cells& cells, Spot at, int radius, std::span<const bool> wanted,
                        int count) {
  std::vector<Grain> taken;
  if (count <= 0) return taken;
  spread(cells, at, radius, [&](int x, int y) {
    const Cell cell = cells.get(x, y);
    if (wanted[cell.material]) {
      taken.push_back(grain_of(cell, x, y));
      cells.put(x, y, cells.air());
    }
    return std::ssize(taken) < count;
  });
  return taken;
}

int pour(const Cells& cells, std::int64_t tick, Spot at, int radius, std::uint8_t id, int count) {
  if (count <= 0) return 0;
  const Dice shades = cells.dice(tick, Purpose::kShade);
  int poured = 0;
  spread(cells, at, radius, [&](int x, int y) {
    if (cells.is_air(cells.index(x, y))) {
      cells.put(x, y, cells.released(id, x, y, shades));
      ++poured;
    }
    return poured < count;
  });
  return poured;
}

}  // namespace pixelcore::hand
