// A search spreads from a waiting grain through everything but walls. Other grains that it meets
// are on the same side of every wall, so they join it, and one search serves them all.
#include <algorithm>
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
    int x, y;
    std::int8_t rank;
  };

  Trail(const Cells& cells, std::vector<Step>& room, Spot start)
      : ranks_(cells.rank), stride_(cells.stride), room_(room) {
    make_room();
    room_[size_++] = {start.x, start.y, std::exchange(rank_at(start.x, start.y), kTerrain)};
  }
  Trail(const Trail&) = delete;
  ~Trail() {
    for (const Step step : steps()) rank_at(step.x, step.y) = step.rank;
  }

  std::span<Step> steps() const { return {room_.data(), size_}; }

  // It has no branch, since among bodies and smoke each would be a guess.
  void spread(Step from, int side) {
    make_room();
    Step* const first = room_.data();
    Step* end = first + size_;
    const bool in_a_body = from.rank == kBody;
    for (const Spot way : {Spot{0, -1}, Spot{side, 0}, Spot{-side, 0}, Spot{0, 1}}) {
      std::int8_t& there = rank_at(from.x + way.x, from.y + way.y);
      const std::int8_t rank = there;
      const bool enters = (rank < kTerrain) | (in_a_body & (rank == kBody));
      *end = {from.x + way.x, from.y + way.y, rank};
      end += enters;
      there = static_cast<std::int8_t>(rank + enters * (kTerrain - rank));
    }
    size_ = end - first;
  }

 private:
  std::int8_t& rank_at(int x, int y) const { return ranks_[y * stride_ + x]; }
  void make_room() {
    if (room_.size() < size_ + 4) room_.resize(2 * size_ + 64);
  }

  std::int8_t* ranks_;
  std::ptrdiff_t stride_;
  std::vector<Step>& room_;
  std::size_t size_ = 0;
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
    // From inside a wall the search may come out on both sides, so it takes no grain from either.
    const bool gathers = !cells_.is_fixed(cells_.index(start.x, start.y));
    const std::int8_t air = cells_.rules.air_rank;
    pending_.clear();
    std::size_t placed = 0;
    Trail trail(cells_, steps_, start);
    for (std::size_t next = 0; next < trail.steps().size(); ++next) {
      const Trail::Step step = trail.steps()[next];
      const auto i = cells_.index(step.x, step.y);
      if ((gathers || next == 0) && may_hold_[i & kFilterMask]) take_grains_at(i);
      if (step.rank == air) {
        const Grain& grain = grains_[pending_[placed]];
        cells_.put(step.x, step.y, cells_.movable(grain.material, grain.look, grain.heat));
        trail.steps()[next].rank = std::exchange(cells_.rank[i], kTerrain);
        fates_[pending_[placed]] = kPlaced;
        if (++placed == pending_.size()) return;
      }
      trail.spread(step, side_);
    }
    for (const Trail::Step step : trail.steps()) watch({step.x, step.y});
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
