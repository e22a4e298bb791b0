// Local rules leave liquid in a mound. Here each pool moves its highest surface cells to its lowest
// free neighbours. Every move lowers the potential energy, so a level pool stops and sleeps.
//
// All pools are planned before any moves, and each move checks that its two cells are still as
// planned, so two pools that want one free cell lose nothing.
#include "automaton/pressure.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "automaton/passes.hpp"
#include "automaton/running.hpp"

namespace pixelcore::automaton {
namespace {

// Depths are in 256ths of a cell of the pool's liquid.
constexpr int kLeastDrop = 128;
// Keeps a pool still under the one-cell unevenness of a liquid that floats on it.
constexpr int kCoveredMargin = 192;
constexpr int kNoEdge = 1 << 15;
constexpr int kJetDrop = 4 * kSubcells;  // from this depth on, an outflow in mid-air flies
// The speed that an outflow needs for each cell of its reach, over ground and in mid-air.
constexpr int kSpeedPerOutflowCell = 76;
constexpr int kSpeedPerJetCell = 128;
constexpr int kSpeedPerRunningUnit = 24;  // for each unit of speed in the motion byte
constexpr int kDropPerLayer = 12 * kSubcells;
constexpr int kMostLayers = 2;
constexpr int kLayerCellsPerPass = 8;
// The square of the speed of outflow grows with the head, up to a limit.
constexpr int kSquaredSpeedPerHead = 32, kGreatestHead = 400 * kSubcells;

// A cell to take from or to fill. Sites are used in the order of their fields.
struct Site {
  std::int64_t priority;  // the depth for a giver, and minus the depth for a taker
  int from_edge;          // layers grow and shrink at their ends, so surfaces stay smooth
  std::uint64_t draw;
  int x, y;
  int side;  // of a taker beside the pool, the way it faces

  auto operator<=>(const Site&) const = default;
};

struct Plan {
  std::uint8_t material;
  std::vector<Site> givers, takers;
};

bool yields_to(const Cells& cells, std::ptrdiff_t i, int rank) {
  return cells.rank[i] < rank && (cells.motion[i] & kFluid);
}

bool in_mid_air(const Cells& cells, int x, int y) {
  return (cells.motion[cells.index(x, y + 1)] & (kFluid | kResting)) == kFluid;
}

// The row of the first cell from (x, y) upward that is not a liquid lighter than `rank`.
int above_cover(const Cells& cells, int x, int y, int rank) {
  while (cells.is_liquid(cells.index(x, y)) && cells.rank[cells.index(x, y)] < rank) --y;
  return y;
}

int distance_from_edge(int x, int first, int last, bool left_edge, bool right_edge) {
  if (!left_edge && !right_edge) return kNoEdge + std::abs(2 * x - first - last);
  return std::min(left_edge ? x - first : kNoEdge, right_edge ? last - x : kNoEdge);
}

// Adds the sites of one level stretch of surface, from `first` to `last` in row `y`.
void plan_stretch(const Cells& cells, int first, int last, int y, Plan& plan) {
  const Rule& rule = cells.rules[plan.material];
  const auto steps_down = [&](int x) { return yields_to(cells, cells.index(x, y), rule.rank); };
  const auto steps_up = [&](int x) { return cells.rank[cells.index(x, y - 1)] == rule.rank; };
  const bool down_left = steps_down(first - 1), down_right = steps_down(last + 1);
  const bool up_left = steps_up(first - 1), up_right = steps_up(last + 1);
  for (int x = first; x <= last; ++x) {
    const int open_row = above_cover(cells, x, y - 1, rule.rank);
    if (!cells.is_gas(cells.index(x, open_row))) continue;
    std::int64_t weight = 0;
    for (int row = open_row + 1; row < y; ++row)
      weight += cells.rules[cells.material[cells.index(x, row)]].density;
    const std::int64_t depth = y * kSubcells - (weight ? weight * kSubcells / rule.density : 0);
    const int margin = weight ? kCoveredMargin : 0;
    plan.givers.push_back(
        {depth + margin, distance_from_edge(x, first, last, down_left, down_right), 0, x, y, 0});
    if (cells.is_air(cells.index(x, open_row))) {
      plan.takers.push_back({kSubcells + margin - depth,
                             2 * distance_from_edge(x, first, last, up_left, up_right) + 1, 0, x,
                             y - 1, 0});
    }
  }
}

// The speed, in subcells a tick, of liquid that leaves a pool `head` below its surface.
int outflow_speed(const Rule& rule, std::int64_t head) {
  const auto capped = static_cast<double>(std::clamp<std::int64_t>(head, 0, kGreatestHead));
  return static_cast<int>(std::sqrt(capped * kSquaredSpeedPerHead)) * rule.flow >> 8;
}

// A face advances as far as that speed takes it before the next pass, also through liquid that is
// falling past it. Over firm ground it goes further, so that a flood has a thin front.
void plan_outflow(const Cells& cells, Spot face, int side, std::int64_t surface, Plan& plan) {
  const int y = face.y, depth = y * kSubcells;
  const int speed = outflow_speed(cells.rules[plan.material], depth - surface);
  for (int n = 0, x = face.x + side;; ++n, x += side) {
    const auto i = cells.index(x, y);
    if (n * (in_mid_air(cells, x, y) ? kSpeedPerJetCell : kSpeedPerOutflowCell) > speed) return;
    if (cells.is_air(i)) {
      plan.takers.push_back({-depth, 2 * n, 0, x, y, side});
    } else if (cells.material[i] != plan.material) {
      return;
    }
  }
}

// Whether the body over a cell stands out of that cell's liquid. It looks no further than a tile,
// since a change beyond that would not wake the pool.
bool is_under_a_floater(const Cells& cells, Spot spot) {
  const auto start = cells.index(spot.x, spot.y);
  auto i = start - cells.stride;
  for (int n = 1; n < kTile && cells.rank[i] == kBody; ++n) i -= cells.stride;
  return cells.rank[i] != kTerrain &&
         (cells.rank[i] == kBody || cells.material[i] != cells.material[start]);
}

// Liquid also runs out from under a floating body, which then follows it down. Otherwise a pool
// that rafts cover could sink only through the gaps between them.
void plan_ceilings(const Cells& cells, const Pool& pool, std::int64_t lowest_taker, Plan& plan) {
  for (const Spot spot : pool.ceilings) {
    const int depth = spot.y * kSubcells;
    if (lowest_taker - depth >= kLeastDrop && is_under_a_floater(cells, spot)) {
      plan.givers.push_back({depth, kNoEdge, 0, spot.x, spot.y, 0});
    }
  }
}

// A high surface gives several layers at once, so that it sinks about as fast as it would fall.
void plan_deeper_layers(const Cells& cells, std::int64_t lowest_taker, Plan& plan) {
  for (std::size_t n = 0, count = plan.givers.size(); n < count; ++n) {
    Site site = plan.givers[n];
    for (auto more = std::min<std::int64_t>((lowest_taker - site.priority) / kDropPerLayer,
                                            kMostLayers - 1);
         more > 0; --more) {
      site.priority += kSubcells;
      if (cells.material[cells.index(site.x, ++site.y)] != plan.material) break;
      plan.givers.push_back(site);
    }
  }
}

std::int64_t best(const std::vector<Site>& sites) {
  return std::ranges::min(sites, {}, &Site::priority).priority;
}

Plan plan_pool(const Cells& cells, const Dice& dice, Pool& pool) {
  std::vector<Spot>& tops = pool.tops;
  std::sort(tops.begin(), tops.end(), [](Spot a, Spot b) { return reads_before(a, b); });
  Plan plan{cells.material[cells.index(tops[0].x, tops[0].y)], {}, {}};
  plan.givers.reserve(tops.size());
  plan.takers.reserve(tops.size() + pool.left_faces.size() + pool.right_faces.size());
  for (std::size_t first = 0, last = 0; first < tops.size(); first = ++last) {
    while (last + 1 < tops.size() && tops[last + 1].y == tops[last].y &&
           tops[last + 1].x == tops[last].x + 1)
      ++last;
    plan_stretch(cells, tops[first].x, tops[last].x, tops[first].y, plan);
  }
  if (plan.givers.empty()) return {};
  std::int64_t surface = best(plan.givers);
  // Under a lid, the highest of the liquid touches no gas.
  for (const Spot spot : pool.ceilings) {
    if (spot.y * kSubcells < surface && is_under_a_floater(cells, spot))
      surface = spot.y * kSubcells;
  }
  for (const Spot face : pool.left_faces) plan_outflow(cells, face, -1, surface, plan);
  for (const Spot face : pool.right_faces) plan_outflow(cells, face, 1, surface, plan);
  if (plan.takers.empty()) return {};
  const std::int64_t best_taker = best(plan.takers);
  plan_ceilings(cells, pool, -best_taker, plan);
  plan_deeper_layers(cells, -best_taker, plan);

  // Most of a surface is level and cannot be used, so it is dropped before the sort.
  const auto rank_sites = [&](std::vector<Site>& sites, std::int64_t best_partner) {
    std::erase_if(sites,
                  [&](const Site& site) { return -best_partner - site.priority < kLeastDrop; });
    // One cell can be a taker from the left, the right and below. No tie may favour a side.
    for (Site& site : sites) site.draw = dice.bits(site.x, site.y) ^ (site.side < 0 ? ~0ull : 0);
  };

  rank_sites(plan.givers, best_taker);
  rank_sites(plan.takers, surface);
  std::sort(plan.givers.begin(), plan.givers.end());
  return plan;
}

void squirt(const Cells& cells, Cell drop, const Site& taker, std::int64_t head,
            std::vector<Grain>& thrown) {
  const int speed = outflow_speed(cells.rules[drop.material], head);
  drop.look = heading(drop.look, taker.side);
  if (head >= kJetDrop && in_mid_air(cells, taker.x, taker.y)) {
    thrown.push_back(
        grain_of(drop, taker.x, taker.y,
                 taker.side * (speed - static_cast<int>(taker.draw >> 8 & 63) * speed / 256)));
    return;
  }
  drop.motion = static_cast<std::uint8_t>(kFluid | kResting |
                                          std::min<int>(speed / kSpeedPerRunningUnit, kSpeed));
  cells.put(taker.x, taker.y, drop);
}

void carry_out(const Cells& cells, Plan& plan, std::vector<Grain>& thrown) {
  const Rule& rule = cells.rules[plan.material];
  auto giver = plan.givers.begin();
  std::vector<Site>& takers = plan.takers;
  for (auto next = takers.begin(), sorted = next; next != takers.end(); ++next) {
    // The givers often run out long before the takers, so those are put in order only as needed.
    if (next == sorted) {
      const std::ptrdiff_t wanted = std::max(std::ssize(plan.givers) + 1, next - takers.begin());
      sorted = 3 * wanted < 2 * (takers.end() - next) ? next + wanted : takers.end();
      std::nth_element(next, sorted, takers.end());
      std::sort(next, sorted);
    }
    const Site& taker = *next;
    const int open_row = taker.side ? taker.y : above_cover(cells, taker.x, taker.y, rule.rank);
    if (!cells.is_air(cells.index(taker.x, open_row))) continue;
    while (giver != plan.givers.end() &&
           cells.material[cells.index(giver->x, giver->y)] != plan.material)
      ++giver;
    if (giver == plan.givers.end() || -taker.priority - giver->priority < kLeastDrop) return;
    const Site& from = *giver++;
    cells.mark(from.x, from.y, kWakePressure);
    if (static_cast<int>(from.draw & 255) > rule.flow) continue;

    Cell drop = cells.get(from.x, from.y);
    cells.put(from.x, from.y, cells.air());
    if (taker.side) {
      squirt(cells, drop, taker, -taker.priority - from.priority, thrown);
      continue;
    }
    for (int y = open_row; y < taker.y; ++y) cells.put(taker.x, y, cells.get(taker.x, y + 1));
    drop.motion = kFluid | kResting;
    cells.put(taker.x, taker.y, drop);
  }
}

// Under a lighter fluid, the end of a layer slips along its row to the first hollow. The two only
// trade places, so this works in a sealed vessel and carries nothing from one pool to another.
void level_layer(const Cells& cells, const Dice& dice, Spot end, int side) {
  const int y = end.y, rank = cells.rank[cells.index(end.x, y)];
  if (!cells.is_liquid(cells.index(end.x, y))) return;
  const auto covers = [&](std::ptrdiff_t i) {
    return yields_to(cells, i, rank) && !cells.is_air(i);
  };
  int hollow = end.x + side;
  for (int x = end.x; x != end.x - side * kLayerCellsPerPass; x -= side) {
    const auto i = cells.index(x, y);
    if (cells.rank[i] != rank || !cells.is_liquid(i) || !yields_to(cells, i - cells.stride, rank))
      return;
    while (covers(cells.index(hollow, y)) && cells.rank[cells.index(hollow, y + 1)] == rank)
      hollow += side;
    if (!covers(cells.index(hollow, y)) || !covers(cells.index(hollow, y + 1))) return;
    cells.mark(end.x, y, kWakePressure);
    if (dice.byte(x, y) > cells.rules[cells.material[i]].flow) return;
    swap_cells(cells, {hollow, y + 1}, {x, y});
  }
}

}  // namespace

void press(const Cells& cells, std::int64_t tick, Depths depths, std::vector<Grain>& thrown) {
  Liquids liquids = passes(cells).find_liquids(cells, depths);
  const Dice dice = cells.dice(tick, Purpose::kPressure);
  std::vector<Plan> plans;
  for (Pool& pool : liquids.pools) plans.push_back(plan_pool(cells, dice, pool));
  for (Plan& plan : plans) carry_out(cells, plan, thrown);
  const int first_side = tick & 2 ? 1 : -1;
  for (const Spot end : liquids.layer_ends) {
    level_layer(cells, dice, end, first_side);
    level_layer(cells, dice, end, -first_side);
  }
}

}  // namespace pixelcore::automaton
