#include "bodies/lids.hpp"

#include <optional>
#include <vector>

#include "bodies/neighbours.hpp"
#include "bodies/placement.hpp"
#include "grid/units.hpp"

namespace pixelcore::bodies {
namespace {

constexpr int kLeastLookahead = 4, kLongestFall = 128;

std::int64_t density_at(const Cells& cells, std::ptrdiff_t i) {
  return cells.rules[cells.material[i]].density;
}

bool is_between_ground(const Cells& cells, Seal seal) {
  return ground_at(cells, seal.left - 1, seal.y) && ground_at(cells, seal.right, seal.y);
}

// What lies straight under a seal.
struct Underside {
  int gas = 0;               // cells of it, over the liquid
  std::vector<Spot> liquid;  // the first of it in each column that has any
};

Underside look_under(const Cells& cells, Seal seal, int end) {
  Underside under;
  for (int x = seal.left; x < seal.right; ++x) {
    for (int y = seal.y + 1; y < end && !ground_at(cells, x, y); ++y) {
      const auto i = cells.index(x, y);
      if (cells.is_liquid(i)) {
        under.liquid.push_back({x, y});
        break;
      }
      under.gas += cells.is_gas(i);
    }
  }
  return under;
}

// A place where the liquid under a lid has room to rise.
struct Vent {
  Spot spot;
  std::int64_t pressure;  // at the lid's bottom, as the sum of the densities of a column
};

// The nearest vent, other than the gas under the lid itself, which ends at row `end`.
std::optional<Vent> find_vent(const Cells& cells, Seal seal, int end, Spot start, Box& sounded) {
  std::vector<bool> seen(static_cast<std::size_t>(cells.width) * cells.height);
  std::vector<Vent> queue;
  const auto visit = [&](Spot spot, std::int64_t pressure) {
    const std::size_t place = static_cast<std::size_t>(spot.y) * cells.width + spot.x;
    if (!seen[place]) queue.push_back({spot, pressure});
    seen[place] = true;
  };
  visit(start, (seal.bottom - start.y) * density_at(cells, cells.index(start.x, start.y)));
  for (std::size_t n = 0; n < queue.size(); ++n) {
    const auto [spot, pressure] = queue[n];
    const auto [x, y] = spot;
    sounded = sounded.joined({x - 1, y - 1, x + 2, y + 2});
    const bool under_lid = x >= seal.left && x < seal.right && y > seal.y && y <= end;
    if (!under_lid && cells.is_gas(cells.index(x, y - 1))) return queue[n];
    for (const Spot side : kSides) {
      const auto i = cells.index(x + side.x, y + side.y);
      if (!cells.is_liquid(i) || !(cells.motion[i] & kResting)) continue;
      const auto upper = cells.index(x, std::min(y, y + side.y));
      visit({x + side.x, y + side.y}, pressure - side.y * density_at(cells, upper));
    }
  }
  return {};
}

int width_of(const Cells& cells, Spot vent, Box& sounded) {
  int left = vent.x, right = vent.x + 1;
  while (!is_blocked(cells, cells.index(left - 1, vent.y))) --left;
  while (!is_blocked(cells, cells.index(right, vent.y))) ++right;
  sounded = sounded.joined({left - 1, vent.y, right + 1, vent.y + 1});
  return right - left;
}

// Sums of the density of all that is piled on the liquid, the lid included.
struct Pile {
  std::int64_t bodies = 0, loose = 0;
};

Pile weigh_pile(const Cells& cells, Seal seal, Box& sounded) {
  Pile pile;
  for (int x = seal.left; x < seal.right; ++x) {
    int y = seal.y;
    while (cells.rank[cells.index(x, y + 1)] == kBody && y + 1 < seal.bottom) ++y;
    for (auto i = cells.index(x, y); !cells.is_gas(i) && cells.rank[i] != kTerrain;
         i -= cells.stride, --y) {
      (cells.rank[i] == kBody ? pile.bodies : pile.loose) += density_at(cells, i);
    }
    sounded = sounded.joined({x, y, x + 1, seal.bottom});
  }
  return pile;
}

}  // namespace

int lid_lookahead(const Body& body) {
  const double fall = bounded(velocity_of(body).y / kTicksPerSecond, kLongestFall);
  return kLeastLookahead + 2 * std::max(static_cast<int>(fall), 0);
}

bool closes_shaft(const Cells& cells, const Body& body, Seal seal) {
  if (!is_blocked(cells, cells.index(seal.left - 1, seal.y)) ||
      !is_blocked(cells, cells.index(seal.right, seal.y))) {
    return false;
  }
  for (int x = seal.left; x < seal.right; ++x) {
    if (!cells.is_fixed(cells.index(x, seal.y))) return false;
  }
  if (is_between_ground(cells, seal)) return true;
  // Bodies in a heap touch all over. They are walls only to one that lies square between them.
  const Placement place(body, body.shown);
  return seal.y + 1 == seal.bottom && !(place.cos && place.sin);
}

Lid sound_lid(const Cells& cells, const Body& body, Seal seal) {
  const int width = seal.right - seal.left, end = seal.bottom + lid_lookahead(body);
  const Underside under = look_under(cells, seal, end);
  if (under.liquid.empty()) {
    // Liquid can drain faster than a lid falls, and the lid must not jam meanwhile.
    if (!body.lid || !is_between_ground(cells, seal)) return {};
    return {true, seal, cells.top + end};
  }
  const Spot start = *std::ranges::max_element(under.liquid, {}, &Spot::y);
  Lid lid{true, seal};
  lid.sounded = body.bounds();
  lid.density = density_at(cells, cells.index(start.x, start.y));
  int gap = under.gas / width;
  if (const auto vent = find_vent(cells, seal, end, start, lid.sounded)) {
    if (!is_between_ground(cells, seal)) return {.sounded = lid.sounded};
    const Pile pile = weigh_pile(cells, seal, lid.sounded);
    const std::int64_t thrust = vent->pressure * width;
    if (gap <= 1) lid.thrust = std::max<std::int64_t>(thrust - pile.loose, 0);
    // The lid gives way by a row only if the liquid that this drives up would not lift it again.
    const int rows = 2 + width / width_of(cells, vent->spot, lid.sounded);
    if (pile.bodies + pile.loose > thrust + rows * lid.density * width) gap = std::max(gap, 1);
  }
  lid.seat = cells.top + seal.bottom + gap;
  // A hard landing drives a lid past its seat. It must come back up, or each would leave it lower.
  const double middle = static_cast<double>(cells.top) + body.pose()[1];
  if (body.lid && !gap && static_cast<double>(body.seat) > middle + 0.5) {
    lid.seat = std::min(lid.seat, body.seat);
  }
  return lid;
}

}  // namespace pixelcore::bodies
