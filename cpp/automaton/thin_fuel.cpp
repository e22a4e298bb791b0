#include "automaton/thin_fuel.hpp"

#include <algorithm>
#include <bit>

namespace pixelcore::automaton {
namespace {

constexpr Spot kAround[] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};
// An ember with more neighbours of its own fuel than this is part of a block, not of a line.
constexpr int kMostInALine = 3;
// Of the four cells behind the sides of a corner. A thin wall has at most two there.
constexpr int kLeastBacking = 3;

// A bit for each of `kAround` that holds the material.
unsigned around(const Cells& cells, Spot at, std::uint8_t material) {
  const std::uint8_t* middle = cells.material + cells.index(at.x, at.y);
  unsigned found = 0;
  for (int n = 0; n < std::ssize(kAround); ++n) {
    found |= unsigned{middle[cells.index(kAround[n].x, kAround[n].y)] == material} << n;
  }
  return found;
}

template <class Visit>
void for_each_of(unsigned neighbours, Spot at, Visit visit) {
  for (; neighbours; neighbours &= neighbours - 1) {
    const Spot way = kAround[std::countr_zero(neighbours)];
    visit(Spot{at.x + way.x, at.y + way.y});
  }
}

bool is_wet(const Cells& cells, const BodyCells& bodies, Spot at) {
  const auto quenches = [&](Spot by) {
    return (cells.rules[cells.material[cells.index(by.x, by.y)]].traits & kQuenches) &&
           !bodies.inert_at(by);
  };
  return quenches({at.x, at.y - 1}) || quenches({at.x - 1, at.y}) || quenches({at.x + 1, at.y});
}

void light_the_line(const Cells& cells, const BodyCells& bodies, Ember ember, unsigned neighbours) {
  if (std::popcount(neighbours) > kMostInALine) return;
  const Spot at = ember.at;
  for_each_of(neighbours, at, [&](Spot to) {
    if (!cells.contains(to.x, to.y) || bodies.inert_at(to) || is_wet(cells, bodies, to)) return;
    const bool walled = to.x != at.x && to.y != at.y && cells.is_fixed(cells.index(to.x, at.y)) &&
                        cells.is_fixed(cells.index(at.x, to.y));
    if (walled && !is_buried_fuse(cells, ember.fuel, at, to)) return;
    std::int16_t& heat = cells.heat[cells.index(to.x, to.y)];
    heat = static_cast<std::int16_t>(std::max<int>(heat, cells.rules[ember.fuel].burn_heat));
    cells.mark(to.x, to.y, kHeatChanged | kWarm);
  });
}

}  // namespace

bool is_buried_fuse(const Cells& cells, std::uint8_t fuel, Spot a, Spot b) {
  if (!(cells.rules[fuel].traits & kBurnsWithoutAir)) return false;
  const auto wall = [&](int x, int y) -> int {
    const auto i = cells.index(x, y);
    return cells.contains(x, y) && cells.is_fixed(i) && cells.material[i] != fuel;
  };
  const int dx = b.x - a.x, dy = b.y - a.y;
  const int backing =
      wall(b.x + dx, a.y) + wall(b.x, a.y - dy) + wall(a.x - dx, b.y) + wall(a.x, b.y + dy);
  // Without a third wall at either cell, they are the corners of two rooms.
  const int narrowing =
      wall(a.x - dx, a.y) + wall(a.x, a.y - dy) + wall(b.x + dx, b.y) + wall(b.x, b.y + dy);
  return backing >= kLeastBacking && narrowing;
}

void pass_fire_on(const Cells& cells, const BodyCells& bodies, std::span<const Ember> embers) {
  for (const Ember ember : embers) {
    if (!cells.rules[ember.fuel].flammability) continue;
    const unsigned neighbours = around(cells, ember.at, ember.fuel);
    light_the_line(cells, bodies, ember, neighbours);
    // The other cell of a pixel that is shown twice goes with this one, so it is an ember too.
    if (const std::uint32_t pixel = neighbours ? bodies.pixel_at(ember.at) : 0) {
      for_each_of(neighbours, ember.at, [&](Spot other) {
        if (bodies.pixel_at(other) != pixel) return;
        light_the_line(cells, bodies, {other, ember.fuel}, around(cells, other, ember.fuel));
      });
    }
  }
}

}  // namespace pixelcore::automaton
