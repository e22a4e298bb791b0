// Inside one liquid, motion cannot be seen, so only the surface has to move. Each cell near it
// takes the level that lay one tick upstream. Then, within each pool, the wet cells with the lowest
// levels trade places with the dry ones with the highest. So cells stay whole, and none is lost.
#include <cstdlib>

#include "fluids/stages.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

// The levels of two cells must differ by this much for a trade, or the surface would flicker.
constexpr int kLeastGain = kFull / 6;
// For a trade, each wet neighbour adds this to a level. So a layer grows and shrinks at its ends.
constexpr int kCohesion = kFull / 8;
// Sampling also smooths the surface. Below this speed it does so less, and at rest not at all.
constexpr int kSmoothingSpeed = kPace / 4;
// Flow peels off a cliff above this speed, and loses this level for each further cell a tick.
constexpr int kPeelingSpeed = kPace / 8, kPeeledLevel = 3 * kFull;
// A site's weight grows with its speed. The heaviest is shifted by up to twice `kFirstShift`.
constexpr int kSpeedPerWeight = kPace / 8, kHeaviestSite = 32, kFirstShift = 1024;
// How far down a trade looks for the right liquid, under a layer of another.
constexpr int kDeepestLayer = 96;

// A cell whose level may change.
struct Site {
  Spot at;
  int pool;
  int level;   // it runs past empty and full, by up to `kFull`, for a cell further from the surface
  int weight;  // its share of a pool's error of volume
  Spot way;    // the side to which it flows
  bool wet;
};

// The mean level of the 3 by 3 cells round a point rises by a third for each cell of depth. So
// three times that mean gives back a sharp surface. The point is in subcells from a cell's centre.
int sampled_level(const Patch& patch, Spot cell, Spot offset) {
  const int column = offset.x < 0 ? 2 : 1, row = offset.y < 0 ? 2 : 1;
  const int right = offset.x & (kSubcells - 1), down = offset.y & (kSubcells - 1);
  const int across[] = {kSubcells - right, kSubcells, kSubcells, right};
  const int along[] = {kSubcells - down, kSubcells, kSubcells, down};
  std::uint8_t bytes[16];
  for (int n = 0; n < 4; ++n)
    std::memcpy(bytes + 4 * n, &patch.at(cell.x - column, cell.y - row + n), 4);
  int sum = 0, weight = 9 * kSubcells * kSubcells;
  if (std::ranges::min(bytes) != kWall) {
    for (int y = 0; y < 4; ++y) {
      int line = 0;
      for (int x = 0; x < 4; ++x) line += across[x] * level_of(bytes[4 * y + x]);
      sum += along[y] * line;
    }
    return (3 * sum + weight / 2) / weight - kFull;
  }
  unsigned open = 0;
  for (int n = 0; n < 16; ++n) open |= unsigned{bytes[n] != kWall} << n;
  open = reached_from(1u << (4 * row + column), open);
  weight = 0;
  for (int n = 0; n < 16; ++n) {
    const int share = open >> n & 1 ? across[n % 4] * along[n / 4] : 0;
    sum += share * level_of(bytes[n]);
    weight += share;
  }
  return (3 * sum + weight / 2) / weight - kFull;
}

// Flow that leaves a cliff lets air in behind it. Otherwise a waterfall would cling to the rock.
int peeled_level(const Patch& patch, Spot cell) {
  const Cells& cells = patch.cells;
  const auto is_cliff = [&](int x, int y) { return cells.rank[cells.index(x, y)] == kTerrain; };
  for (const int side : {-1, 1}) {
    if (!is_cliff(cell.x - side, cell.y) || !is_cliff(cell.x - side, cell.y + 1)) continue;
    bool clear = true;
    for (int n = 1; n < kBlock; ++n) {
      clear &=
          patch.at(cell.x, cell.y + n) != kWall && patch.at(cell.x + side * n, cell.y) != kWall;
    }
    if (!clear) continue;
    const int away = side * patch.velocity_at({cell.x + side * (kBlock - 1), cell.y}).x;
    return std::clamp(away - kPeelingSpeed, 0, kPace) * kPeeledLevel / kPace;
  }
  return 0;
}

// The level one tick upstream of a cell. The way there slides along any wall that it meets.
int next_level(const Patch& patch, Spot cell, Velocity flow) {
  Spot from = cell, rest{-flow.x / (kPace / kSubcells), -flow.y / (kPace / kSubcells)};
  while (std::max(std::abs(rest.x), std::abs(rest.y)) > kSubcells / 2) {
    const bool sideways = std::abs(rest.x) > std::abs(rest.y);
    int &left = sideways ? rest.x : rest.y, &place = sideways ? from.x : from.y;
    const int step = left > 0 ? 1 : -1;
    place += step;
    left -= step * kSubcells;
    if (patch.at(from.x, from.y) == kWall) place -= step, left = 0;
  }
  const int level = sampled_level(patch, from, rest) - peeled_level(patch, cell);
  const int slowness = kSmoothingSpeed - std::abs(flow.x) - std::abs(flow.y);
  if (slowness <= 0) return level;
  const int smoothed = std::clamp(sampled_level(patch, cell, {0, 0}), 0, kFull);
  return level - (smoothed - level_of(patch.at(cell.x, cell.y))) * slowness / kSmoothingSpeed;
}

Spot downstream(Velocity flow) {
  if (std::abs(flow.x) > std::abs(flow.y)) return {flow.x > 0 ? 1 : -1, 0};
  return {0, flow.y < 0 ? -1 : 1};
}

// Spreads from the skin, inward while cells empty and outward while they fill. It goes from cell to
// cell, so a pool never gains a site beyond a wall. The sites of each pool come out together.
std::vector<Site> find_sites(const Patch& patch, std::span<const Spot> skin) {
  std::vector<Site> sites;
  sites.reserve(4 * skin.size());
  std::vector<bool> seen(patch.size());
  const auto add = [&](Spot at, int pool) {
    seen[patch.offset(at.x, at.y)] = true;
    const Velocity flow = patch.velocity_at(at);
    const int weight =
        std::min(1 + (std::abs(flow.x) + std::abs(flow.y)) / kSpeedPerWeight, kHeaviestSite);
    sites.push_back({at, pool, next_level(patch, at, flow), weight, downstream(flow),
                     patch.is_wet(at.x, at.y)});
  };
  for (const Spot at : skin) {
    if (patch.holds(at)) add(at, patch.pool_of(at));
  }
  const std::size_t seeds = sites.size();
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const Site site = sites[n];
    const bool inward = site.wet && site.level < kFull;
    const bool outward = site.wet ? n < seeds : site.level > 0;
    for (const Spot side : kSides) {
      const int x = site.at.x + side.x, y = site.at.y + side.y;
      if (seen[patch.offset(x, y)]) continue;
      if (patch.is_dry(x, y) ? outward : inward && patch.is_wet(x, y) && patch.is_near({x, y}))
        add({x, y}, site.pool);
    }
  }
  if (!std::ranges::is_sorted(sites, {}, &Site::pool))
    std::ranges::stable_sort(sites, {}, &Site::pool);
  return sites;
}

// The flow keeps a pool's volume only roughly, and this shifts its levels to make up for that. The
// fastest sites take the most, since the error is theirs. A thin jet would otherwise drain its
// tank.
void keep_volume(std::span<Site> sites) {
  int volume = 0;
  std::vector<int> levels, weights;
  for (const Site& site : sites) {
    volume += site.wet * kFull;
    levels.push_back(site.level);
    weights.push_back(site.weight);
  }
  const auto shifted = [&](std::size_t n, int shift) {
    return levels[n] + shift * weights[n] / kHeaviestSite;
  };
  const auto surplus = [&](int shift) {
    int sum = -volume;
    for (std::size_t n = 0; n < levels.size(); ++n) sum += std::clamp(shifted(n, shift), 0, kFull);
    return sum;
  };
  // The largest shift that does not overshoot, found bit by bit.
  const int unshifted = surplus(0), way = unshifted > 0 ? -1 : 1;
  int shift = 0;
  for (int step = kFirstShift; step && unshifted; step /= 2) {
    if (way * surplus(shift + way * step) < 0) shift += way * step;
  }
  for (std::size_t n = 0; n < sites.size(); ++n) sites[n].level = shifted(n, shift);
}

// A straight way from a cell.
struct Path {
  int steps;
  Spot step;
};

// The way through wet cells to the first that passes a test, at least `first` steps from a cell. It
// looks along `way`, and failing that downward.
template <class Test>
std::optional<Path> path_to(const Patch& patch, Spot from, Spot way, int first, Test test) {
  for (const Spot step : {way, Spot{0, 1}}) {
    for (int n = first; n < kDeepestLayer; ++n) {
      const int x = from.x + n * step.x, y = from.y + n * step.y;
      if (!patch.is_wet(x, y)) break;
      if (test(patch.cells.index(x, y))) return Path{n, step};
    }
  }
  return {};
}

// Empties one cell and fills another. A layer of oil or of warm water on either only sinks or
// rises with the surface, and what travels is the carrier below it.
bool trade(Patch& patch, const Site& giver, const Site& taker, Carrier carrier) {
  const Cells& cells = patch.cells;
  const auto like = [&](Carrier model) {
    return [&cells, model](std::ptrdiff_t i) {
      return !is_unlike(cells.material[i], cells.heat[i], model);
    };
  };
  const auto swap_with = [&](Spot cell, int steps, Spot step) {
    if (steps) swap_cells(cells, cell, {cell.x + steps * step.x, cell.y + steps * step.y});
  };
  const auto is_liquid = [&](std::ptrdiff_t i) { return cells.is_liquid(i); };
  auto source = carrier.material == kAir ? std::nullopt
                                         : path_to(patch, giver.at, giver.way, 0, like(carrier));
  if (!source) source = path_to(patch, giver.at, giver.way, 0, is_liquid);
  if (!source) return false;
  swap_with(giver.at, source->steps, source->step);
  Cell drop = cells.get(giver.at.x, giver.at.y);
  drop.motion = kAtRest;
  cells.put(giver.at.x, giver.at.y, cells.get(taker.at.x, taker.at.y));
  cells.put(taker.at.x, taker.at.y, drop);
  patch.at(giver.at.x, giver.at.y) = kDry;
  patch.at(taker.at.x, taker.at.y) = kWet;
  const Spot upstream{-taker.way.x, -taker.way.y};
  if (const auto kin = path_to(patch, taker.at, upstream, 1, like({drop.material, drop.heat}))) {
    swap_with(taker.at, kin->steps - 1, kin->step);
  }
  return true;
}

void trade_cells(Patch& patch, std::span<const Site> sites, Carrier carrier) {
  // Among equal levels, the site that was reached first goes first, which leaves no gaps.
  std::vector<std::pair<int, int>> givers, takers;
  for (int n = 0; n < std::ssize(sites); ++n) {
    const Site& site = sites[n];
    if (site.wet ? site.level >= kFull : site.level <= 0) continue;
    int level = site.level;
    for (const Spot side : kSides)
      level += kCohesion * patch.is_wet(site.at.x + side.x, site.at.y + side.y);
    site.wet ? givers.emplace_back(level, n) : takers.emplace_back(-level, n);
  }
  std::ranges::sort(givers);
  std::ranges::sort(takers);
  auto taker = takers.begin();
  for (const auto& [level, n] : givers) {
    if (taker == takers.end() || -taker->first - level < kLeastGain) return;
    taker += trade(patch, sites[n], sites[taker->second], carrier);
  }
}

}  // namespace

std::vector<Spot> move_surface(Patch& patch, std::span<const Spot> old_skin,
                               std::span<const Carrier> carriers,
                               std::vector<Fraction>& fractions) {
  std::vector<Site> sites = find_sites(patch, old_skin);
  std::vector<Spot> skin;
  for (auto first = sites.begin(), end = first; first != sites.end(); first = end) {
    while (end != sites.end() && end->pool == first->pool) ++end;
    with_widest_vectors(patch.cells.vectors, [&] { keep_volume({first, end}); });
    trade_cells(patch, {first, end}, carriers[first->pool]);
  }
  for (const Site& site : sites) {
    const auto [x, y] = site.at;
    const int excess = std::clamp(site.level, 0, kFull) - (patch.is_wet(x, y) ? kFull : 0);
    if (excess) {
      fractions.push_back({static_cast<std::int16_t>(x), static_cast<std::int16_t>(y),
                           static_cast<std::int16_t>(excess)});
    }
    if (patch.is_skin(x, y)) skin.push_back(site.at);
  }
  return skin;
}

}  // namespace pixelcore::fluids
