// A search spreads from a waiting grain through everything but walls. Other grains that it meets
// are on the same side of every wall, so they join it, and one search serves them all.
#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <utility>

#include "automaton/particles.hpp"
#include "grid/spots.hpp"

namespace pixelcore::automaton {
namespace {

// After this many cells with no air among them, a search also looks straight up for the surface.
constexpr int kPatience = 8192;
// A smaller pocket costs less to search again than to keep track of.
constexpr std::size_t kSmallestPool = 1024;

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
  void spread(std::ptrdiff_t from) {
    if (capacity_ < size_ + 4) make_room();
    // All four are read first, or each would wait for the writes before it.
    std::array<std::int8_t, 4> beside;
    for (int n = 0; n < 4; ++n) beside[n] = ranks_[from + ways_[n]];
    for (int n = 0; n < 4; ++n) {
      first_[size_] = {from + ways_[n], beside[n]};
      size_ += beside[n] < kTerrain;
      ranks_[from + ways_[n]] = std::max(beside[n], kTerrain);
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
  Settling(const Cells& cells, std::int64_t tick, std::span<const Grain> grains, FullPools& full)
      : cells_(cells), grains_(grains), full_(full), side_(tick % 2 ? 1 : -1) {}

  std::vector<Grain> run() {
    full_.begin_round();
    fates_.assign(grains_.size(), kWaiting);
    std::vector<std::pair<int, Spot>> starts;
    for (int n = 0; n < std::ssize(grains_); ++n) {
      const auto start = way_in({grains_[n].x / kSubcells, grains_[n].y / kSubcells});
      if (!start || is_full(full_.pool_at(*start))) continue;
      const auto i = cells_.index(start->x, start->y);
      starts.emplace_back(n, *start);
      by_cell_.emplace_back(i, n);
      may_hold_[i & kFilterMask] = true;
      fates_[n] = kUntried;
    }
    std::ranges::sort(by_cell_);
    for (const auto& [n, start] : starts) {
      if (fates_[n] == kUntried) search(start);
    }
    full_.end_round();
    std::vector<Grain> waiting;
    for (std::size_t n = 0; n < grains_.size(); ++n) {
      if (fates_[n] != kPlaced) waiting.push_back(grains_[n]);
    }
    return waiting;
  }

 private:
  enum Fate : std::uint8_t { kUntried, kWaiting, kPlaced };

  // Only a grain that waits in the pool asks this, so a full pool is also noted as still in use.
  static bool is_full(FullPools::Pool* pool) {
    if (!pool || pool->air) return false;
    return pool->used = true;
  }

  // The cell that a grain's search starts from. One in terrain comes out beside it, into air if it
  // can. One in a body waits for the blit to move it, since only that knows the body's inside.
  std::optional<Spot> way_in(Spot spot) {
    const auto i = cells_.index(spot.x, spot.y);
    if (!cells_.is_fixed(i)) return spot;
    full_.watch_around(cells_, spot, spot);
    std::optional<Spot> way;
    if (cells_.rank[i] == kBody) return way;
    for (const Spot side : kSides) {
      const Spot next{spot.x + side.x, spot.y + side.y};
      const auto j = cells_.index(next.x, next.y);
      if (cells_.is_air(j)) return next;
      if (!way && !cells_.is_fixed(j)) way = next;
    }
    return way;
  }

  void search(Spot start) {
    pool_ = full_.pool_at(start);
    pending_.clear();
    placed_ = 0;
    if (is_full(pool_)) return;
    while (const auto surface = spread_from(start)) {
      pour(*surface);
      if (is_done()) return;
    }
  }

  bool is_done() { return is_full(pool_) || placed_ == pending_.size(); }

  // Fills the air that it meets. If it meets none for long, and sees some above, it gives that.
  std::optional<std::ptrdiff_t> spread_from(Spot start) {
    // Each step earns one look upward, so looking at most doubles the cost of a search.
    int looks = -kPatience;
    Trail trail(cells_, steps_, cells_.index(start.x, start.y), side_);
    for (std::size_t next = 0; next < trail.steps().size(); ++next) {
      const auto [i, rank] = trail.steps()[next];
      if (may_hold_[i & kFilterMask]) take_grains_at(i);
      if (rank == cells_.rules.air_rank) {
        put(i);
        trail.steps()[next].rank = std::exchange(cells_.rank[i], kTerrain);
        if (is_done()) return {};
        looks = -kPatience;
      } else if (++looks > 0) {
        auto above = i - cells_.stride;
        for (; !cells_.is_fixed(above) && !cells_.is_air(above); above -= cells_.stride) --looks;
        if (cells_.is_air(above)) return above;
      }
      trail.spread(i);
    }
    remember(trail.steps());
    return {};
  }

  // For a search that found no more air. If it began in a pool, that has fallen in two.
  void remember(std::span<const Trail::Step> steps) {
    if (steps.size() >= kSmallestPool) {
      full_.begin_pool();
      for (const Trail::Step step : steps) full_.add(spot_of(step.cell));
      return;
    }
    Spot first = spot_of(steps[0].cell), last = first;
    for (const Trail::Step step : steps) {
      const auto [x, y] = spot_of(step.cell);
      first = {std::min(first.x, x), std::min(first.y, y)};
      last = {std::max(last.x, x), std::max(last.y, y)};
    }
    full_.watch_around(cells_, first, last);
  }

  // Lays the grains on a surface in level layers, each spreading both ways and never uphill.
  void pour(std::ptrdiff_t middle) {
    for (; cells_.is_air(middle) && !is_done(); middle -= cells_.stride) {
      put(middle);
      std::optional<std::ptrdiff_t> ends[] = {middle, middle};
      for (int turn = 0; (ends[0] || ends[1]) && !is_done(); turn ^= 1) {
        auto& end = ends[turn];
        if (end) end = surface_under(*end + (turn ? -side_ : side_));
        if (end) put(*end);
      }
    }
  }

  // The last air straight down from a cell, if that lies on matter and not on a wall.
  std::optional<std::ptrdiff_t> surface_under(std::ptrdiff_t i) const {
    if (!cells_.is_air(i)) return {};
    while (cells_.is_air(i + cells_.stride)) i += cells_.stride;
    return cells_.is_fixed(i + cells_.stride) ? std::nullopt : std::optional(i);
  }

  void put(std::ptrdiff_t i) {
    const int number = pending_[placed_++];
    const Grain& grain = grains_[number];
    const auto [x, y] = spot_of(i);
    cells_.put(x, y, cells_.movable(grain.material, grain.look, grain.heat));
    fates_[number] = kPlaced;
    if (pool_) --pool_->air;
  }

  Spot spot_of(std::ptrdiff_t i) const {
    const auto cell = static_cast<unsigned>(i), stride = static_cast<unsigned>(cells_.stride);
    return {static_cast<int>(cell % stride), static_cast<int>(cell / stride)};
  }

  void take_grains_at(std::ptrdiff_t i) {
    auto at = std::ranges::lower_bound(by_cell_, std::pair(i, 0));
    for (; at != by_cell_.end() && at->first == i; ++at) {
      if (fates_[at->second] != kUntried) continue;
      fates_[at->second] = kWaiting;
      pending_.push_back(at->second);
    }
  }

  const Cells& cells_;
  std::span<const Grain> grains_;
  FullPools& full_;
  int side_;
  std::vector<Fate> fates_;
  std::vector<std::pair<std::ptrdiff_t, int>> by_cell_;
  // Spares most cells a search of `by_cell_`.
  static constexpr int kFilterMask = (1 << 17) - 1;
  std::bitset<kFilterMask + 1> may_hold_;
  // Of the search in hand: its grains, how many have a cell, and the pool that it began in.
  std::vector<int> pending_;
  std::size_t placed_ = 0;
  FullPools::Pool* pool_ = nullptr;
  std::vector<Trail::Step> steps_;
};

}  // namespace

std::vector<Grain> settle(const Cells& cells, std::int64_t tick, std::span<const Grain> grains,
                          FullPools& full) {
  return Settling(cells, tick, grains, full).run();
}

}  // namespace pixelcore::automaton
