// A step is at most one cell long. So the cells that held loose matter before it are connected only
// on one side of the body's walls, and a search that stays among them never crosses a wall.
#include "bodies/displace.hpp"

#include <bit>
#include <functional>

namespace pixelcore::bodies {
namespace {

constexpr Spot kSides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
constexpr int kSearchMargin = 4;
constexpr int kTallestLoad = 64;
constexpr int kRun = 8;
// In cells a second.
constexpr double kSplashSpeed = 70, kFastestSplash = 600;

bool is_loose_powder(const Cells& cells, std::ptrdiff_t i) {
  return !cells.is_fixed(i) & !(cells.motion[i] & (kFluid | kResting));
}

// Tests a run of cells at once, in a loop that the compiler turns into a few vector operations.
bool any_powder_on_bodies(const Cells& cells, std::ptrdiff_t first) {
  std::array<std::uint8_t, kRun> found;
  for (int n = 0; n < kRun; ++n) {
    found[n] = (cells.rank[first + n] == kBody) & is_loose_powder(cells, first + n - cells.stride);
  }
  return std::bit_cast<std::uint64_t>(found) != 0;
}

Cell unsettled(Cell cell) {
  if (cell.motion & kResting) cell.motion = kFluid;
  return cell;
}

}  // namespace

void Wake::lift_riders(const Store& store, const Body& body, const Placement& from,
                       const Placement& to) {
  const Box box = body.bounds().within(window(cells_));
  const auto lift_load = [&](int x, int y) {
    if (!is_loose_powder(cells_, cells_.index(x, y - 1)) || !body.owns(store.owner.at(x, y)))
      return;
    const int pixel = static_cast<int>(store.owner.at(x, y)) - body.offset;
    const Spot before = from.cover(pixel), after = to.cover(pixel);
    const int dx = std::clamp(after.x - before.x, -1, 1),
              dy = std::clamp(after.y - before.y, -1, 1);
    if (!dx && !dy) return;
    for (int up = y - 1; up >= y - kTallestLoad && is_loose_powder(cells_, cells_.index(x, up));
         --up) {
      riders_.push_back({cells_.get(x, up), {x, up}, {x + dx, up + dy}});
      cells_.put(x, up, cells_.air());
      vacate(x, up);
    }
  };
  for (int y = box.top; y < box.bottom; ++y) {
    for (int left = box.left; left < box.right; left += kRun) {
      if (!any_powder_on_bodies(cells_, cells_.index(left, y))) continue;
      for (int x = left; x < std::min(left + kRun, box.right); ++x) lift_load(x, y);
    }
  }
}

void Wake::set_down_riders() {
  const auto is_terrain = [&](int x, int y) { return cells_.rank[cells_.index(x, y)] == kTerrain; };
  const auto can_go = [&](const Rider& rider) {
    return !is_blocked(cells_, cells_.index(rider.to.x, rider.to.y)) &&
           !(is_terrain(rider.to.x, rider.from.y) && is_terrain(rider.from.x, rider.to.y));
  };
  std::erase_if(riders_, [&](const Rider& rider) {
    if (!can_go(rider) || !cells_.is_air(cells_.index(rider.to.x, rider.to.y))) return false;
    cells_.put(rider.to.x, rider.to.y, rider.cell);
    return true;
  });
  for (const Rider& rider : riders_) {
    const auto [x, y] = rider.from;
    if (cells_.is_air(cells_.index(x, y))) {
      cells_.put(x, y, rider.cell);
    } else if (can_go(rider) && !cells_.is_air(cells_.index(rider.to.x, rider.to.y))) {
      displace(rider.to.x, rider.to.y);
      cells_.put(rider.to.x, rider.to.y, rider.cell);
    } else {
      displaced_.push_back({rider.cell, rider.from});
    }
  }
  riders_.clear();
}

void Wake::settle(const Body& body, Box box) {
  set_down_riders();
  if (!displaced_.empty()) {
    for (const Loose& loose : displaced_) {
      box = box.joined({loose.spot.x, loose.spot.y, loose.spot.x + 1, loose.spot.y + 1});
    }
    area_ = box.grown(kSearchMargin, kSearchMargin).within(window(cells_));
    settle_kind(body, false);
    settle_kind(body, true);
  }
  displaced_.clear();
  vacated_.clear();
}

void Wake::hold_all() {
  for (const auto& [cell, spot] : displaced_) spill_.held.push_back(grain_of(cell, spot.x, spot.y));
  displaced_.clear();
  vacated_.clear();
}

// Gas goes apart from the rest, or water would climb through smoke.
void Wake::settle_kind(const Body& body, bool gas) {
  const auto of_kind = [&](const Loose& loose) {
    return (loose.cell.rank <= cells_.rules.top_gas_rank) == gas;
  };
  if (std::ranges::none_of(displaced_, of_kind)) return;
  notes_.assign(static_cast<std::size_t>(area_.width()) * area_.height(), {});
  for (const Spot spot : vacated_) {
    if (area_.contains(spot.x, spot.y)) note(spot).vacated = true;
  }
  for (const Loose& loose : displaced_) note(loose.spot).displaced |= of_kind(loose);
  std::vector<Pool> pools;
  for (const Loose& loose : displaced_) {
    if (!of_kind(loose)) continue;
    if (note(loose.spot).pool < 0) {
      pools.push_back(explore(loose.spot, static_cast<int>(pools.size()), gas));
    }
    ++pools[note(loose.spot).pool].displaced;
  }
  for (const Loose& loose : displaced_) {
    if (of_kind(loose)) place(body, loose, pools[note(loose.spot).pool], gas);
  }
}

bool Wake::holds(Spot spot, bool gas) const {
  const auto i = cells_.index(spot.x, spot.y);
  return !cells_.is_air(i) && !is_blocked(cells_, i) && cells_.is_gas(i) == gas;
}

Wake::Pool Wake::explore(Spot start, int number, bool gas) {
  Pool pool;
  queue_.assign(1, start);
  note(start).pool = number;
  std::size_t met = 1;
  for (std::size_t n = 0; n < queue_.size(); ++n) {
    // Gas has no level to keep, so the nearest room will do.
    if (gas && pool.vacated.size() + pool.open.size() >= met) break;
    const Spot spot = queue_[n];
    const bool covered = cells_.is_fixed(cells_.index(spot.x, spot.y));
    if (!covered && pool.outlet.x < 0) pool.outlet = spot;
    for (const Spot side : kSides) {
      const Spot next{spot.x + side.x, spot.y + side.y};
      if (!area_.contains(next.x, next.y)) continue;
      Note& seen = note(next);
      // Behind a wall one cell thick, a vacated cell lies right beside a covered one.
      if (seen.pool == number || (covered && seen.vacated && !seen.displaced)) continue;
      if (seen.displaced || holds(next, gas)) {
        if (seen.pool >= 0) continue;
        queue_.push_back(next);
        met += seen.displaced;
      } else if (cells_.is_air(cells_.index(next.x, next.y))) {
        (seen.vacated ? pool.vacated : pool.open).push_back(next);
      }
      seen.pool = number;
    }
  }
  // Lowest first, or a load would pile up against the wall that pushes it.
  if (!gas) std::ranges::stable_sort(pool.open, std::greater{}, &Spot::y);
  return pool;
}

void Wake::place(const Body& body, const Loose& loose, Pool& pool, bool gas) {
  const std::size_t behind = pool.vacated.size();
  const bool overflows = !gas && pool.displaced > behind + pool.open.size();
  if (overflows && pool.used >= behind && splashes(body, loose, pool)) return;
  while (pool.used < behind + pool.open.size()) {
    const Spot spot = pool.used < behind ? pool.vacated[pool.used] : pool.open[pool.used - behind];
    ++pool.used;
    if (cells_.is_air(cells_.index(spot.x, spot.y))) {
      return cells_.put(spot.x, spot.y, unsettled(loose.cell));
    }
  }
  Spot spot = pool.outlet.x < 0 ? loose.spot : pool.outlet;
  for (const Spot side : kSides) {
    const Spot next{loose.spot.x + side.x, loose.spot.y + side.y};
    if (area_.contains(next.x, next.y) && holds(next, gas) && !note(next).vacated) spot = next;
  }
  spill_.held.push_back(grain_of(loose.cell, spot.x, spot.y));
}

// Throws half of what a fast body drives to the surface: upward, and away from the body.
bool Wake::splashes(const Body& body, const Loose& loose, const Pool& pool) {
  const double vx = bounded(body.motion[4], kFastestSplash);
  const double vy = bounded(body.motion[5], kFastestSplash);
  const double speed = std::max(vy, std::abs(vx) / 2 + std::min(vy, 0.0));
  const std::uint64_t bits = dice_.bits(loose.spot.x, loose.spot.y);
  if (speed < kSplashSpeed || pool.open.empty() || (bits & 1)) return false;
  Spot spot = pool.open[(bits >> 32) % pool.open.size()];
  spot.y -= cells_.is_air(cells_.index(spot.x, spot.y - 1));
  const int pace = static_cast<int>(speed * kSubcells / 60);
  const int outward = pace * static_cast<int>(8 + (bits >> 8 & 63)) / 192;
  const int upward = pace * static_cast<int>(32 + (bits >> 16 & 63)) / 128;
  spill_.thrown.push_back(
      grain_of(loose.cell, spot.x, spot.y, spot.x < body.motion[0] ? -outward : outward, -upward));
  return true;
}

}  // namespace pixelcore::bodies
