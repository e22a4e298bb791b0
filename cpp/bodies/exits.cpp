#include "bodies/exits.hpp"

#include "bodies/neighbours.hpp"
#include "bodies/strays.hpp"

namespace pixelcore::bodies {
namespace {

constexpr int kOverWall = -3, kElsewhere = -2, kUnreached = -1;

// Visits the cells of a box where a body other than `body` has a pixel, shown or not.
template <class Visit>
void for_each_of_others(const BodyArrays& arrays, const Body& body, Box box, Visit visit) {
  for (const Body& other : arrays.bodies) {
    const Box shared = other.bounds().within(box);
    if (&other == &body || shared.empty()) continue;
    const Placement place(other, other.shown);
    for_each_in(shared, [&](int x, int y) {
      const int pixel = place.sample(x, y);
      if (pixel >= 0 && arrays.pixels_of(other)[pixel].material) visit(x, y);
    });
  }
}

// Loose powder of the grain's own kind right beside it shows which side of a wall it came from.
std::optional<Spot> own_heap(const Cells& cells, const Grain& grain) {
  if (cells.rules[grain.material].state != kPowder) return {};
  for (const Spot step : kAround) {
    const Spot next = spot_of(grain) + step;
    const auto i = cells.index(next.x, next.y);
    if (!is_blocked(cells, i) && cells.material[i] == grain.material) return next;
  }
  return {};
}

}  // namespace

Exits::Exits(const Cells& cells, const BodyArrays& arrays, const Body& body,
             const Chambers& chambers)
    : box_(body.bounds().within(window(cells)).grown(1, 1)) {
  const Box inner = box_.grown(-1, -1);
  if (inner.empty()) return;
  const Placement place(body, body.shown);
  exit_of_.assign(box_.width() * box_.height(), kElsewhere);
  for_each_in(inner, [&](int x, int y) {
    if (body.owns(arrays.owner.at(x, y)) ||
        (chambers.at(place, {x, y}) && cells.rank[cells.index(x, y)] != kTerrain)) {
      exit_of_[slot({x, y})] = kUnreached;
    }
  });
  std::vector<int> doors;  // the cell inside each exit
  for_each_in(inner, [&](int x, int y) {
    if (exit_of_[slot({x, y})] == kElsewhere) return;
    for (const Spot side : kSides) {
      const Spot next = Spot{x, y} + side;
      if (exit_of_[slot(next)] == kElsewhere && !cells.is_fixed(cells.index(next.x, next.y))) {
        exits_.push_back(next);
        doors.push_back(slot({x, y}));
      }
    }
  });
  std::vector<int> over_walls, queue;
  for_each_of_others(arrays, body, inner, [&](int x, int y) {
    if (exit_of_[slot({x, y})] != kUnreached) return;
    exit_of_[slot({x, y})] = kOverWall;
    over_walls.push_back(slot({x, y}));
  });
  const auto reach = [&](int cell, int exit) {
    if (exit_of_[cell] != kUnreached) return;
    exit_of_[cell] = exit;
    queue.push_back(cell);
  };
  const auto flood = [&] {
    for (std::size_t n = 0; n < queue.size(); ++n) {
      const int cell = queue[n];
      for (const Spot side : kSides) reach(cell + side.y * box_.width() + side.x, exit_of_[cell]);
    }
    queue.clear();
  };
  const auto flood_from_doors = [&] {
    for (int n = 0; n < std::ssize(exits_); ++n) {
      if (cells.is_gas(cells.index(exits_[n].x, exits_[n].y))) reach(doors[n], n);
    }
    flood();
    for (int n = 0; n < std::ssize(exits_); ++n) {
      reach(doors[n], n);
      flood();
    }
  };
  flood_from_doors();
  // A wheel may lie across the wall of its cart, so the way over another body is the last resort.
  if (over_walls.empty()) return;
  for (const int cell : over_walls) exit_of_[cell] = kUnreached;
  for (int cell = 0; cell < std::ssize(exit_of_); ++cell) {
    if (exit_of_[cell] >= 0) queue.push_back(cell);
  }
  flood();
  flood_from_doors();
}

std::optional<Spot> Exits::from(Spot spot) const {
  if (exit_of_.empty() || !box_.contains(spot.x, spot.y) || exit_of_[slot(spot)] < 0) return {};
  return exits_[exit_of_[slot(spot)]];
}

void let_out_covered_grains(const Cells& cells, const BodyArrays& arrays, std::span<Grain> grains) {
  using Covered = std::pair<std::uint32_t, Grain*>;  // with the owner of its cell
  std::vector<Covered> covered;
  for (Grain& grain : grains) {
    const auto [x, y] = spot_of(grain);
    const std::uint32_t owner = arrays.owner.at(x, y);
    if (!owner) continue;
    if (const auto heap = own_heap(cells, grain)) {
      move_to(grain, *heap);
    } else {
      covered.emplace_back(owner, &grain);
    }
  }
  if (covered.empty()) return;
  std::ranges::sort(covered, {}, &Covered::first);
  for (const Body& body : arrays.bodies) {
    auto at = std::ranges::lower_bound(covered, static_cast<std::uint32_t>(body.offset), {},
                                       &Covered::first);
    if (at == covered.end() || !body.owns(at->first)) continue;
    const Exits exits(cells, arrays, body, Chambers(arrays, body));
    for (; at != covered.end() && body.owns(at->first); ++at) {
      if (const auto exit = exits.from(spot_of(*at->second))) move_to(*at->second, *exit);
    }
  }
}

}  // namespace pixelcore::bodies
