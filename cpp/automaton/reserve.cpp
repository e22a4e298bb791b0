// A search spreads from a waiting grain through everything but walls. Other grains that it meets
// are on the same side of every wall, so they join it, and one search serves them all.
#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "automaton/particles.hpp"

namespace pixelcore::automaton {
namespace {

// The cells that a search has reached, in order. While it lasts they have the rank of terrain, so
// one look at a cell tells whether the search may enter, and no plane of marks is needed.
class Trail {
 public:
  struct Step {
    std::ptrdiff_t cell;
    std::int8_t rank;
  };

  Trail(const Cells& cells, std::vector<Step>& room, std::ptrdiff_t start, int side)
      : ranks_(cells.rank), ways_{-cells.stride, side, -side, cells.stride}, room_(room) {
    make_room();
    first_[size_++] = {start, std::exchange(ranks_[start], kTerrain)};
  }
  Trail(const Trail&) = delete;
  ~Trail() {
    for (const Step step : steps()) ranks_[step.cell] = step.rank;
  }

  std::span<Step> steps() const { return {first_, size_}; }

  // Adds the neighbours that the search may enter. It does not branch on them, since among bodies
  // and smoke such branches would often be mispredicted.
  void spread(Step from) {
    if (capacity_ < size_ + 4) make_room();
    // All four are read first, or each would wait for the writes before it.
    std::array<std::int8_t, 4> beside;
    for (int n = 0; n < 4; ++n) beside[n] = ranks_[from.cell + ways_[n]];
    // A body can be entered only from a body, and a cell is entered if its rank changes.
    const std::int8_t body_becomes = from.rank == kBody ? kTerrain : kBody;
    for (int n = 0; n < 4; ++n) {
      const std::int8_t rank = beside[n] == kBody ? body_becomes : kTerrain;
      first_[size_] = {from.cell + ways_[n], beside[n]};
      size_ += rank != beside[n];
      ranks_[from.cell + ways_[n]] = rank;
    }
  }

 private:
  void make_room() {
    room_.resize(std::max(room_.size(), 2 * size_ + 64));
    first_ = room_.data();
    capacity_ = room_.size();
  }

  std::int8_t* ranks_;
  std::array<std::ptrdiff_t, 4> ways_;
  std::vector<Step>& room_;
  Step* first_ = nullptr;
  std::size_t size_ = 0, capacity_ = 0;
};

class Settling {
 public:
  Settling(const Cells& cells, std::int64_t tick, std::span<const Grain> grains)
      : cells_(cells), grains_(grains), side_(tick % 2 ? 1 : -1), fates_(grains.size()) {
    by_cell_.reserve(grains.size());
    for (int n = 0; n < std::ssize(grains); ++n) {
      const auto i = cells.index(grains[n].x / kSubcells, grains[n].y / kSubcells);
      by_cell_.emplace_back(i, n);
      may_hold_[i & kFilterMask] = true;
    }
    std::ranges::sort(by_cell_);
  }

  Waiting run() {
    for (std::size_t n = 0; n < grains_.size(); ++n) {
      if (fates_[n] == kUntried) search({grains_[n].x / kSubcells, grains_[n].y / kSubcells});
      if (fates_[n] == kWaiting) waiting_.grains.push_back(grains_[n]);
    }
    return std::move(waiting_);
  }

 private:
  enum Fate : std::uint8_t { kUntried, kWaiting, kPlaced };

  void search(Spot start) {
    // From inside a wall the search may come out on both sides, so no other grain may join it.
    const bool gathers = !cells_.is_fixed(cells_.index(start.x, start.y));
    const std::int8_t air = cells_.rules.air_rank;
    pending_.clear();
    std::size_t placed = 0;
    Trail trail(cells_, steps_, cells_.index(start.x, start.y), side_);
    for (std::size_t next = 0; next < trail.steps().size(); ++next) {
      const Trail::Step step = trail.steps()[next];
      const auto i = step.cell;
      if ((gathers || next == 0) && may_hold_[i & kFilterMask]) take_grains_at(i);
      if (step.rank == air) {
        const Grain& grain = grains_[pending_[placed]];
        const auto [x, y] = spot_of(i);
        cells_.put(x, y, cells_.movable(grain.material, grain.look, grain.heat));
        trail.steps()[next].rank = std::exchange(cells_.rank[i], kTerrain);
        fates_[pending_[placed]] = kPlaced;
        if (++placed == pending_.size()) return;
      }
      trail.spread(step);
    }
    for (const Trail::Step step : trail.steps()) watch(spot_of(step.cell));
  }

  Spot spot_of(std::ptrdiff_t i) const {
    return {static_cast<int>(i % cells_.stride), static_cast<int>(i / cells_.stride)};
  }

  void take_grains_at(std::ptrdiff_t i) {
    auto at = std::ranges::lower_bound(by_cell_, std::pair(i, 0));
    for (; at != by_cell_.end() && at->first == i; ++at) {
      if (fates_[at->second] != kUntried) continue;
      fates_[at->second] = kWaiting;
      pending_.push_back(at->second);
    }
  }

  void watch(Spot spot) {
    Spot &first = waiting_.first, &last = waiting_.last;
    if (last.x < 0) first = last = spot;
    first = {std::min(first.x, spot.x), std::min(first.y, spot.y)};
    last = {std::max(last.x, spot.x), std::max(last.y, spot.y)};
  }

  const Cells& cells_;
  std::span<const Grain> grains_;
  int side_;
  std::vector<Fate> fates_;
  std::vector<std::pair<std::ptrdiff_t, int>> by_cell_;
  // Spares most cells a search of `by_cell_`.
  static constexpr int kFilterMask = (1 << 17) - 1;
  std::bitset<kFilterMask + 1> may_hold_;
  std::vector<int> pending_;
  std::vector<Trail::Step> steps_;
  Waiting waiting_;
};

}  // namespace

Waiting settle(const Cells& cells, std::int64_t tick, std::span<const Grain> grains) {
  return Settling(cells, tick, grains).run();
}

}  // namespace pixelcore::automaton
