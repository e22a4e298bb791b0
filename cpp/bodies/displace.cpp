// A step is at most one cell long. So the cells that held loose matter before it are connected only
// on one side of the body's walls, and a search that stays among them never crosses a wall.
#include "bodies/displace.hpp"

#include <bit>
#include <cstring>

#include "bodies/runs.hpp"
#include "grid/units.hpp"

namespace pixelcore::bodies {
namespace {

constexpr int kSearchMargin = 4;
constexpr int kTallestLoad = 64;
// In cells a second.
constexpr double kSplashSpeed = 70, kFastestSplash = 600;

bool is_loose_powder(const Cells& cells, std::ptrdiff_t i) {
  return !cells.is_fixed(i) & !(cells.motion[i] & (kFluid | kResting));
}

std::uint32_t powder_on_bodies(const Cells& cells, std::ptrdiff_t first) {
  const Run<std::int8_t> ranks = run_at(cells.rank + first),
                         above = run_at(cells.rank + first - cells.stride);
  const Run<std::uint8_t> motions = run_at(cells.motion + first - cells.stride);
  return lanes_where([&](int n) {
    const bool body = ranks[n] == kBody, free = above[n] < kTerrain;
    return body & free & !(motions[n] & (kFluid | kResting));
  });
}

Cell unsettled(Cell cell) {
  if (cell.motion & kResting) cell.motion = kFluid;
  return cell;
}

}  // namespace

void Displacer::pick_up_riders(const BodyArrays& arrays, const Body& body, const Placement& from,
                               const Placement& to) {
  const Box box = body.bounds().within(window(cells_));
  const auto pick_up_load = [&](int x, int y) {
    if (!body.owns(arrays.owner.at(x, y))) return;
    const int pixel = static_cast<int>(arrays.owner.at(x, y)) - body.offset;
    const Spot before = from.cover(pixel), after = to.cover(pixel);
    const int dx = std::clamp(after.x - before.x, -1, 1),
              dy = std::clamp(after.y - before.y, -1, 1);
    if (!dx && !dy) return;
    for (int up = y - 1; up >= y - kTallestLoad && is_loose_powder(cells_, cells_.index(x, up));
         --up) {
      riders_.push_back({cells_.get(x, up), {x, up}, {x + dx, up + dy}});
      cells_.put(x, up, cells_.air());
      vacated_.push_back({x, up});
    }
  };
  for (int y = box.top; y < box.bottom; ++y) {
    for (int left = box.left; left < box.right; left += kRun) {
      const std::uint32_t lanes = powder_on_bodies(cells_, cells_.index(left, y));
      for_each_lane(lanes & first_lanes(box.right - left), left,
                    [&](int x) { pick_up_load(x, y); });
    }
  }
}

void Displacer::set_down_riders() {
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

void Displacer::settle(const Body& body, Box box) {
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

void Displacer::hold_all(bool seeped) {
  for (const Loose& loose : displaced_) {
    Spot spot = loose.spot;
    for (const Spot side : kSides) {
      const Spot next{loose.spot.x + side.x, loose.spot.y + side.y};
      const auto i = cells_.index(next.x, next.y);
      if (seeped && !cells_.is_fixed(i) && cells_.material[i] == loose.cell.material) spot = next;
    }
    spill_.held.push_back(grain_of(loose.cell, spot.x, spot.y));
  }
  displaced_.clear();
  vacated_.clear();
}

// Gas is settled separately from other matter, or water would climb through smoke.
void Displacer::settle_kind(const Body& body, bool gas) {
  const auto of_kind = [&](const Loose& loose) {
    return (loose.cell.rank <= cells_.rules.top_gas_rank) == gas;
  };
  if (std::ranges::none_of(displaced_, of_kind)) return;
  take_notes(gas);
  for (const Loose& loose : displaced_) {
    if (!of_kind(loose)) continue;
    std::uint8_t& note = notes_[slot(loose.spot)];
    note = static_cast<std::uint8_t>((note & ~kFree) | kUnreached | kDisplaced);
  }
  pools_.clear();
  free_.clear();
  for (const Loose& loose : displaced_) {
    if (!of_kind(loose)) continue;
    const int start = slot(loose.spot);
    if (notes_[start] & kUnreached) explore(start, gas);
    ++pools_[pool_of_[start]].displaced;
  }
  for (const Loose& loose : displaced_) {
    if (of_kind(loose)) place(body, loose, pools_[pool_of_[slot(loose.spot)]], gas);
  }
}

void Displacer::take_notes(bool gas) {
  const int width = area_.width();
  const std::size_t size = static_cast<std::size_t>(pitch()) * (area_.height() + 2);
  if (notes_.size() < size + kRun) {
    notes_.resize(size + kRun);
    queue_.resize(size);
    pool_of_.resize(size);
  }
  const std::int8_t air = cells_.rules.air_rank, top_gas = cells_.rules.top_gas_rank;
  std::fill_n(notes_.data(), pitch(), 0);
  for (int y = area_.top; y < area_.bottom; ++y) {
    std::uint8_t* const line = &notes_[slot({area_.left, y})];
    for (int x = 0; x < width; x += kRun) {
      const auto i = cells_.index(area_.left + x, y);
      const Run<std::int8_t> ranks = run_at(cells_.rank + i);
      const Run<std::uint8_t> motions = run_at(cells_.motion + i);
      Run<std::uint8_t> notes;
      for (int n = 0; n < kRun; ++n) {
        const std::uint8_t fixed = ranks[n] >= kTerrain, free = ranks[n] == air;
        const std::uint8_t ground = (motions[n] & (kFluid | kResting)) == kResting;
        const std::uint8_t other_kind = (ranks[n] <= top_gas) != gas;
        notes[n] = static_cast<std::uint8_t>(((fixed | free | ground | other_kind) ^ kUnreached) |
                                             (free ? kFree : 0) | (fixed ? kCovered : 0));
      }
      std::memcpy(line + x, notes.data(), kRun);
    }
    line[width] = 0;
  }
  std::fill_n(&notes_[slot({area_.left, area_.bottom})], pitch(), 0);
  for (const Spot spot : vacated_) {
    if (area_.contains(spot.x, spot.y)) notes_[slot(spot)] |= kVacated;
  }
}

bool Displacer::holds(Spot spot, bool gas) const {
  const auto i = cells_.index(spot.x, spot.y);
  return !cells_.is_air(i) && !is_blocked(cells_, i) && cells_.is_gas(i) == gas;
}

void Displacer::explore(int start, bool gas) {
  const int number = static_cast<int>(pools_.size());
  Pool& pool = pools_.emplace_back();
  pool.first = free_.size();
  std::uint8_t* const notes = notes_.data();
  int* const queue = queue_.data();
  const int ways[] = {-pitch(), -1, 1, pitch()};
  queue[0] = start;
  notes[start] ^= kUnreached;
  std::size_t end = 1, met = 1, found = 0;
  // Gas has no level to keep, so the nearest room will do.
  for (std::size_t n = 0; n < end && !(gas && found >= met); ++n) {
    const int here = queue[n];
    const bool covered = notes[here] & kCovered;
    for (const int way : ways) {
      const int note = notes[here + way];
      // Behind a wall one cell thick, a vacated cell lies right beside a covered one.
      const bool behind = covered & ((note & (kVacated | kDisplaced)) == kVacated);
      const int reached = note & (kUnreached | kFree) & (behind - 1);
      notes[here + way] = static_cast<std::uint8_t>(note ^ reached);
      queue[end] = here + way;
      end += reached & kUnreached;
      met += reached & kUnreached & note / kDisplaced;
      if (reached & kFree) free_.push_back(here + way), ++found;
    }
  }
  for (const int reached : std::span(queue, end)) {
    pool_of_[reached] = number;
    if (pool.outlet < 0 && !(notes[reached] & kCovered)) pool.outlet = reached;
  }
  const auto edge = std::span(free_).subspan(pool.first);
  for (const int cell : edge) {
    notes[cell] |= kFree;  // Another pool may want it too.
    (notes[cell] & kVacated ? edge[pool.vacated++] : queue[pool.open++]) = cell;
  }
  // Lowest first, or a load would pile up against the wall that pushes it.
  if (!gas) {
    std::stable_sort(queue, queue + pool.open,
                     [&](int a, int b) { return a / pitch() > b / pitch(); });
  }
  std::copy_n(queue, pool.open, edge.data() + pool.vacated);
}

void Displacer::place(const Body& body, const Loose& loose, Pool& pool, bool gas) {
  const bool overflows = !gas && pool.displaced > pool.vacated + pool.open;
  if (overflows && pool.used >= pool.vacated && splashes(body, loose, pool)) return;
  while (pool.used < pool.vacated + pool.open) {
    const Spot spot = spot_of(free_[pool.first + pool.used++]);
    if (cells_.is_air(cells_.index(spot.x, spot.y))) {
      return cells_.put(spot.x, spot.y, unsettled(loose.cell));
    }
  }
  Spot spot = pool.outlet < 0 ? loose.spot : spot_of(pool.outlet);
  for (const Spot side : kSides) {
    const Spot next{loose.spot.x + side.x, loose.spot.y + side.y};
    if (area_.contains(next.x, next.y) && holds(next, gas) && !(notes_[slot(next)] & kVacated)) {
      spot = next;
    }
  }
  spill_.held.push_back(grain_of(loose.cell, spot.x, spot.y));
}

// Throws half of what a fast body drives to the surface: upward, and away from the body.
bool Displacer::splashes(const Body& body, const Loose& loose, const Pool& pool) {
  const double vx = bounded(velocity_of(body).x, kFastestSplash);
  const double vy = bounded(velocity_of(body).y, kFastestSplash);
  const double speed = std::max(vy, std::abs(vx) / 2 + std::min(vy, 0.0));
  const std::uint64_t bits = dice_.bits(loose.spot.x, loose.spot.y);
  if (speed < kSplashSpeed || !pool.open || (bits & 1)) return false;
  Spot spot = spot_of(free_[pool.first + pool.vacated + (bits >> 32) % pool.open]);
  spot.y -= cells_.is_air(cells_.index(spot.x, spot.y - 1));
  const int pace = static_cast<int>(speed * kSubcells / kTicksPerSecond);
  const int outward = pace * static_cast<int>(8 + (bits >> 8 & 63)) / 192;
  const int upward = pace * static_cast<int>(32 + (bits >> 16 & 63)) / 128;
  spill_.thrown.push_back(
      grain_of(loose.cell, spot.x, spot.y, spot.x < body.pose()[0] ? -outward : outward, -upward));
  return true;
}

}  // namespace pixelcore::bodies
