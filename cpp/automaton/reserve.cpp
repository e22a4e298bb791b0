// A search spreads from a waiting grain through everything but walls. Other grains that it meets
// are on the same side of every wall, so they join it, and one search serves them all.
#include <algorithm>
#include <bitset>
#include <deque>
#include <numeric>

#include "automaton/particles.hpp"

namespace pixelcore::automaton {
namespace {

class Settling {
 public:
  Settling(const Cells& cells, std::int64_t tick, std::span<const Grain> grains)
      : cells_(cells),
        grains_(grains),
        side_(tick % 2 ? 1 : -1),
        fates_(grains.size()),
        by_cell_(grains.size()) {
    std::iota(by_cell_.begin(), by_cell_.end(), 0);
    for (const int n : by_cell_) may_hold_[cell_of(n) % kFilterSize] = true;
    std::stable_sort(by_cell_.begin(), by_cell_.end(),
                     [&](int a, int b) { return cell_of(a) < cell_of(b); });
    seen().resize(std::max(seen().size(), static_cast<std::size_t>(cells.stride) * cells.height));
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

  // Kept between calls and wiped cell by cell, so that a short search costs little in a big window.
  static std::vector<bool>& seen() {
    thread_local std::vector<bool> flags;
    return flags;
  }

  std::ptrdiff_t cell_of(int n) const {
    return cells_.index(grains_[n].x / kSubcells, grains_[n].y / kSubcells);
  }

  void search(Spot start) {
    std::vector<bool>& seen = Settling::seen();
    // From inside a wall the search may come out on both sides, so it takes no grain from either.
    const bool gathers = !cells_.is_fixed(cells_.index(start.x, start.y));
    std::deque<int> pending;
    queue_.assign(1, start);
    seen[cells_.index(start.x, start.y)] = true;
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const auto [x, y] = queue_[next];
      const auto i = cells_.index(x, y);
      if ((gathers || next == 0) && may_hold_[i % kFilterSize]) take_grains_at(i, pending);
      if (cells_.is_air(i)) {
        const Grain& grain = grains_[pending.front()];
        cells_.put(x, y, cells_.movable(grain.material, grain.look, grain.heat));
        fates_[pending.front()] = kPlaced;
        pending.pop_front();
        if (pending.empty()) break;
      }
      for (const Spot to :
           {Spot{x, y - 1}, Spot{x + side_, y}, Spot{x - side_, y}, Spot{x, y + 1}}) {
        const auto j = cells_.index(to.x, to.y);
        const bool leaving_a_body = cells_.rank[i] == kBody && cells_.rank[j] == kBody;
        if ((cells_.is_fixed(j) && !leaving_a_body) || seen[j]) continue;
        seen[j] = true;
        queue_.push_back(to);
      }
    }
    for (const Spot spot : queue_) {
      seen[cells_.index(spot.x, spot.y)] = false;
      if (!pending.empty()) watch(spot);
    }
  }

  void take_grains_at(std::ptrdiff_t i, std::deque<int>& pending) {
    auto n = std::partition_point(by_cell_.begin(), by_cell_.end(),
                                  [&](int grain) { return cell_of(grain) < i; });
    for (; n != by_cell_.end() && cell_of(*n) == i; ++n) {
      if (fates_[*n] != kUntried) continue;
      fates_[*n] = kWaiting;
      pending.push_back(*n);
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
  std::vector<int> by_cell_;
  // Spares most cells a search of `by_cell_`.
  static constexpr int kFilterSize = 16381;
  std::bitset<kFilterSize> may_hold_;
  std::vector<Spot> queue_;
  Waiting waiting_;
};

}  // namespace

Waiting settle(const Cells& cells, std::int64_t tick, std::span<const Grain> grains) {
  return Settling(cells, tick, grains).run();
}

}  // namespace pixelcore::automaton
