#include "bodies/strays.hpp"

#include <optional>

#include "bodies/neighbours.hpp"

namespace pixelcore::bodies {
namespace {

// A point of a body's own grid, in fixed point.
struct Point {
  std::int64_t u, v;

  int column() const { return static_cast<int>(u >> 16); }
  int row() const { return static_cast<int>(v >> 16); }
};

Point point_at(const Placement& place, Spot spot) {
  return {place.u_at(spot.x, spot.y), place.v_at(spot.x, spot.y)};
}

struct Walls {
  const Pixel* pixels;
  Box grid;

  bool at(Point point) const {
    return grid.contains(point.column(), point.row()) &&
           pixels[point.row() * grid.right + point.column()].material;
  }

  // The last free point on the way, if it meets a wall. Strides of half a pixel can skip none.
  std::optional<Point> stop(Point start, Point end) const {
    if (at(start)) return {};
    const std::int64_t du = end.u - start.u, dv = end.v - start.v;
    const std::int64_t strides = std::max(std::abs(du), std::abs(dv)) / (kOne / 2) + 1;
    Point last = start;
    for (int n = 1; n <= strides; ++n) {
      const Point next =
          n == strides ? end : Point{start.u + du * n / strides, start.v + dv * n / strides};
      if (at(next)) return last;
      last = next;
    }
    return {};
  }
};

// The open cell nearest to a point, among those whose pixels touch its own, so with no wall
// between.
std::optional<Spot> open_cell_at(const Cells& cells, const Walls& walls, const Placement& place,
                                 Point point) {
  const Spot middle = place.cover(point.column(), point.row());
  std::optional<Spot> best;
  std::int64_t least = 0;
  for_each_in(Box{middle.x - 1, middle.y - 1, middle.x + 2, middle.y + 2}.within(window(cells)),
              [&](int x, int y) {
                const Point there = point_at(place, {x, y});
                if (cells.is_fixed(cells.index(x, y)) || walls.at(there) ||
                    std::abs(there.column() - point.column()) > 1 ||
                    std::abs(there.row() - point.row()) > 1) {
                  return;
                }
                const std::int64_t du = there.u - point.u, dv = there.v - point.v;
                if (!best || du * du + dv * dv < least) best = {x, y}, least = du * du + dv * dv;
              });
  return best;
}

// Whether terrain or another body lies on the way, which goes a cell across or down at a time.
bool is_barred(const Cells& cells, const BodyArrays& arrays, const Body& body, Spot from, Spot to) {
  while (from.x != to.x || from.y != to.y) {
    const Spot left = to - from;
    if (std::abs(left.x) >= std::abs(left.y)) {
      from.x += left.x > 0 ? 1 : -1;
    } else {
      from.y += left.y > 0 ? 1 : -1;
    }
    if (cells.is_fixed(cells.index(from.x, from.y)) &&
        !body.owns(arrays.owner.at(from.x, from.y))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool Strays::any(Box box) {
  list_new_grains();
  if (lists_.empty()) return false;
  bool found = false;
  for_each_in(tiles_under(cells_, box),
              [&](int x, int y) { found |= !lists_[y * cells_.tiles.width + x].empty(); });
  return found;
}

std::span<const int> Strays::in(Box box) {
  list_new_grains();
  found_.clear();
  if (lists_.empty()) return found_;
  for_each_in(tiles_under(cells_, box), [&](int column, int row) {
    for (const auto [number, at] : lists_[row * cells_.tiles.width + column]) {
      if (box.contains(at.x, at.y)) found_.push_back(number);
    }
  });
  return found_;
}

void Strays::move(int number, Spot to) {
  std::vector<Entry>& old = list_at(spot(number));
  const int place = places_[number];
  old[place] = old.back();
  places_[old[place].number] = place;
  old.pop_back();
  move_to(grain(number), to);
  list(number);
}

void Strays::push_along(const BodyArrays& arrays, const Body& body, const Placement& from,
                        const Placement& to) {
  if (spill_.held.empty() && spill_.thrown.empty()) return;
  const Walls walls{arrays.pixels_of(body), {0, 0, body.width, body.height}};
  for (const int number : in(from.box().joined(to.box()))) {
    const Spot at = spot(number);
    const auto stop = walls.stop(point_at(from, at), point_at(to, at));
    if (!stop) continue;
    const auto cell = open_cell_at(cells_, walls, to, *stop);
    if (cell && !is_barred(cells_, arrays, body, at, *cell)) move(number, *cell);
  }
}

std::vector<Strays::Entry>& Strays::list_at(Spot spot) {
  if (lists_.empty()) lists_.resize(cells_.tiles.width * cells_.tiles.height);
  return lists_[tile_of(spot.y) * cells_.tiles.width + tile_of(spot.x)];
}

void Strays::list(int number) {
  std::vector<Entry>& entries = list_at(spot(number));
  places_[number] = static_cast<int>(entries.size());
  entries.push_back({number, spot(number)});
}

void Strays::list_new_grains() {
  places_.resize(2 * std::max(spill_.held.size(), spill_.thrown.size()));
  while (held_listed_ < std::ssize(spill_.held)) list(2 * held_listed_++);
  while (thrown_listed_ < std::ssize(spill_.thrown)) list(2 * thrown_listed_++ + 1);
}

}  // namespace pixelcore::bodies
