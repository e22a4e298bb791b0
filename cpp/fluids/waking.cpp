// Whether a pool wakes depends only on its cells, never on the marks. They just say where to look,
// so a world that was saved or rewound, and has lost its marks, wakes at the same tick.
#include <climits>
#include <cstdlib>

#include "automaton/selection.hpp"
#include "fluids/kernels.hpp"
#include "fluids/runs.hpp"

namespace pixelcore::fluids {
namespace {

// A pool is uneven if it meets open gas in rows this far apart.
constexpr int kLeastDrop = 3;
// Less liquid than this, a shorter run and a narrower gap are drops and bubbles, which wake
// nothing.
constexpr int kLeastPool = 48, kLeastRun = 4, kLeastGap = 3;
constexpr int kStirringSpeed = kPace / 6;
// This many particles that hit liquid in one tile and one tick are a jet.
constexpr int kLeastJet = 4;

enum Note : std::uint8_t { kInField = 1, kExcused = 2, kQueued = 4, kWaking = 8, kLevelling = 16 };

struct Pool {
  int cells = 0, highest = INT_MAX, lowest = -1;
  bool excused = false;

  bool is_uneven() const {
    return cells >= kLeastPool && lowest >= 0 && lowest - highest >= kLeastDrop;
  }
};

class Search {
 public:
  Search(const Cells& cells, std::span<const FieldTile> tiles)
      : cells_(cells), notes_(static_cast<std::size_t>(cells.tiles.width) * cells.tiles.height) {
    for (const FieldTile& tile : tiles) {
      note({tile.column, tile.row}) = tile.timer > 0 ? kInField : kExcused;
    }
  }

  void find_pools(const automaton::Selection& changed) {
    const std::vector<Spot> tiles = wet_tiles(changed);
    std::vector<Run> runs;
    for_each_row(cells_, stretches_of(tiles), [&](int y, int left, int right) {
      add_runs(runs, cells_.material + cells_.index(left, y), y, left, right,
               [&](std::uint8_t id) { return is_runny(cells_.rules[id]); });
    });
    std::vector<Pool> pools(group_runs(runs));
    for (const Run& run : runs) {
      Pool& pool = pools[run.group];
      pool.cells += run.right - run.left;
      for_each_tile(run, [&](Spot tile) { pool.excused |= (note(tile) & kExcused) != 0; });
      if (!is_exposed(run)) continue;
      pool.highest = std::min(pool.highest, run.y);
      pool.lowest = run.y;
    }
    for (const Run& run : runs) {
      const Pool& pool = pools[run.group];
      if (!pool.is_uneven()) continue;
      for_each_tile(run, [&](Spot tile) { list(tile, pool.excused ? kLevelling : kWaking); });
    }
  }

  void find_struck(const Stirrers& stirrers) {
    for (const Mover& mover : stirrers.movers) {
      for_each_edge(mover, stirrers.owner, [&](Spot at, Spot side) {
        if (!is_runny_at(at)) return;
        const Velocity velocity = velocity_of(mover, at);
        if (std::abs(velocity.x * side.x + velocity.y * side.y) < kStirringSpeed) return;
        list({at.x / kTile, at.y / kTile}, kWaking);
      });
    }
    std::vector<Spot> hits;
    for (const Grain& grain : stirrers.grains) {
      const Spot at{(grain.x + grain.vx) >> 8, (grain.y + grain.vy) >> 8};
      if (cells_.contains(at.x, at.y) && is_runny_at(at))
        hits.push_back({at.x / kTile, at.y / kTile});
    }
    std::ranges::sort(hits, reads_before);
    for (std::size_t n = kLeastJet - 1; n < hits.size(); ++n) {
      if (!reads_before(hits[n - (kLeastJet - 1)], hits[n])) list(hits[n], kWaking);
    }
  }

  Uneven found() {
    std::ranges::sort(found_.waking, reads_before);
    std::ranges::sort(found_.levelling, reads_before);
    return std::move(found_);
  }

 private:
  std::uint8_t& note(Spot tile) { return notes_[tile.y * cells_.tiles.width + tile.x]; }

  void list(Spot tile, Note kind) {
    if (note(tile) & kind) return;
    note(tile) |= kind;
    (kind == kWaking ? found_.waking : found_.levelling).push_back(tile);
  }

  template <class Visit>
  static void for_each_tile(const Run& run, Visit visit) {
    for (int column = run.left / kTile; column * kTile < run.right; ++column) {
      visit(Spot{column, run.y / kTile});
    }
  }

  bool is_runny_at(Spot at) const {
    return is_runny(cells_.rules[cells_.material[cells_.index(at.x, at.y)]]);
  }

  bool is_wet(Spot tile) const {
    for (int y = std::min((tile.y + 1) * kTile, cells_.height) - 1; y >= tile.y * kTile; --y) {
      const auto first = cells_.index(tile.x * kTile, y);
      const std::int8_t top_gas = cells_.rules.top_gas_rank;
      std::uint8_t liquid = 0;
      for (int n = 0; n < kTile; ++n) {
        liquid |= cells_.rank[first + n] > top_gas ? cells_.motion[first + n] : 0;
      }
      if (liquid & kFluid) return true;
    }
    return false;
  }

  // The sleeping tiles with liquid that join the changed ones, in reading order.
  std::vector<Spot> wet_tiles(const automaton::Selection& changed) {
    std::vector<Spot> wet;
    const auto reach = [&](Spot tile) {
      if (!cells_.tiles.contains(tile.x, tile.y) || note(tile) & (kInField | kQueued)) return;
      note(tile) |= kQueued;
      if (is_wet(tile)) wet.push_back(tile);
    };
    for (const int row : changed.bands()) {
      changed.for_each_in(row, [&](int column) { reach({column, row}); });
    }
    for (std::size_t n = 0; n < wet.size(); ++n) {
      for (const Spot side : kSides) reach({wet[n].x + side.x, wet[n].y + side.y});
    }
    std::ranges::sort(wet, reads_before);
    return wet;
  }

  // Whether open gas lies at an end of the run, on it or under it.
  bool is_exposed(const Run& run) const {
    if (run.right - run.left < kLeastRun) return false;
    const auto is_gap = [ranks = cells_.rank,
                         top_gas = cells_.rules.top_gas_rank](std::ptrdiff_t i) {
      bool gas = true;
      for (int n = 0; n < kLeastGap; ++n) gas &= ranks[i + n] <= top_gas;
      return gas;
    };
    const auto row = cells_.index(0, run.y);
    std::uint8_t exposed = is_gap(row + run.left - kLeastGap) || is_gap(row + run.right);
    for (const auto beside : {row - cells_.stride, row + cells_.stride}) {
      for (auto i = beside + run.left, last = beside + run.right - kLeastGap; i <= last; ++i)
        exposed |= is_gap(i);
    }
    return exposed;
  }

  const Cells& cells_;
  std::vector<std::uint8_t> notes_;
  Uneven found_;
};

}  // namespace

Uneven find_uneven(const Cells& cells, std::span<const FieldTile> tiles, const Stirrers& stirrers) {
  const automaton::Selection changed(cells, kWakePressure);
  // That took the marks, which the simple rules have yet to see.
  for (const int row : changed.bands()) {
    changed.for_each_in(row, [&](int column) { cells.tiles.at(column, row) |= kWakePressure; });
  }
  Search search(cells, tiles);
  search.find_pools(changed);
  search.find_struck(stirrers);
  return search.found();
}

}  // namespace pixelcore::fluids
