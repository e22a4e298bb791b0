// All vertical motion, as swaps within a column, swept from the bottom row up. No column reads
// another, so threads that share out the columns cannot change the result.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr int kStripTiles = 4;

// What the sweep did with a tile. One that changed wakes the tile above it in the same tick.
enum class Visit : std::uint8_t { kSkipped, kSwept, kChanged };

// Columns that are swept together, and what the sweep carries up them.
struct Strip {
  Strip(int first, int end, Arena& arena)
      : first_column(first), footings(end - first, arena), below(end - first, arena) {}

  int first_column;
  ArenaVector<Footing> footings;
  ArenaVector<Visit> below;  // for each column, what the sweep did with the tile below
  std::vector<Landing> landings;
};

class FallSweep {
 public:
  FallSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells), planes_(cells), rule_(cells, tick), rise_(cells, tick) {}

  void run(const Selection& selection, Strip& strip, int first_band, int end_band) const {
    const int first_column = strip.first_column;
    const int end_column = first_column + static_cast<int>(strip.below.size());
    Footing* const footings = strip.footings.data();
    Visit* const below = strip.below.data();
    LocalArena<256> arena;
    ArenaVector<FallingTile> tiles(arena);
    tiles.reserve(strip.below.size());
    for (int band = end_band - 1; band >= first_band; --band) {
      const int top = band * kTile, bottom = std::min(top + kTile, cells_.height);
      const int band_below = std::min(band + 1, cells_.tiles.height - 1);
      tiles.clear();
      const auto finish = [&](const FallingTile& tile) {
        std::uint16_t& own = cells_.tiles.at(tile.column, band);
        std::uint16_t& under = cells_.tiles.at(tile.column, band_below);
        if (tile.waiting) own |= kWakeFall;
        if (tile.changed) own |= kMoved;
        if (tile.changed_below) {
          own |= under & kContents;
          under |= kMoved | (own & kContents);
        }
        below[tile.column - first_column] = tile.changed ? Visit::kChanged : Visit::kSwept;
      };
      bool reached = false;
      for (int column = first_column; column < end_column; ++column) {
        const Visit was = std::exchange(below[column - first_column], Visit::kSkipped);
        if (was != Visit::kChanged && !selection.has(column, band)) continue;
        reached = true;
        const Movers movers = movers_of(column * kTile, top, bottom);
        if (!movers.heavy_rows && !movers.has_gas) continue;
        Footing& footing = footings[column - first_column];
        if (was == Visit::kSkipped) rule_.measure_room(footing, column * kTile, bottom);
        const int marks = cells_.tiles.at(column, band) | cells_.tiles.at(column, band_below);
        FallingTile tile{column, (marks & kWarm) != 0};
        if (!movers.has_gas) {
          tiles.push_back(tile);
          continue;
        }
        tile.ahead = lookahead(cells_, selection, column, band, -1);
        sweep_with_gas(tile, footing, top, bottom, movers.heavy_rows, strip.landings);
        finish(tile);
      }
      if (!reached && band < selection.bands().front()) return;
      if (!tiles.empty()) sweep_together(tiles, strip, top, bottom);
      for (const FallingTile& tile : tiles) finish(tile);
    }
  }

 private:
  struct Movers {
    std::uint32_t heavy_rows;  // a bit for each row with heavy matter, from the bottom up
    bool has_gas;              // other than air, in the tile or just below it
  };

  Movers movers_of(int x, int top, int bottom) const {
    const Filling filling = filling_of(planes_, x, top, bottom);
    if (filling != Filling::kPatchy) {
      return filling == Filling::kGas ? Movers{0, true} : Movers{~0u, false};
    }
    const auto rank_of = [&](int y) { return load(planes_.rank + planes_.index(x, y)); };
    Bytes gas = gas_in(planes_, rank_of(bottom)), heavy = bytes(0);
    for (int y = top; y < bottom; ++y) {
      gas = gas | gas_in(planes_, rank_of(y));
      heavy = heavy | heavy_in(planes_, rank_of(y));
    }
    if (!any(gas) || !any(heavy)) return {any(heavy) ? ~0u : 0, any(gas)};
    std::uint32_t heavy_rows = 0;
    for (int y = top; y < bottom; ++y) {
      heavy_rows = 2 * heavy_rows + any(heavy_in(planes_, rank_of(y)));
    }
    return {heavy_rows, true};
  }

  // Sweeps the tiles that hold no gas but air, one row across all of them at a time.
  PIXELCORE_APART void sweep_together(std::span<FallingTile> tiles, Strip& strip, int top,
                                      int bottom) const {
    const FallRule rule = rule_;
    Footing* const footings = strip.footings.data();
    const int first_column = strip.first_column;
    for (int y = bottom - 1; y >= top; --y) {
      for (FallingTile& tile : tiles) {
        rule.sweep(tile, footings[tile.column - first_column], y, bottom - y <= kLongestFall,
                   strip.landings);
      }
    }
  }

  void sweep_with_gas(FallingTile& tile, Footing& footing, int top, int bottom,
                      std::uint32_t heavy_rows, std::vector<Landing>& landings) const {
    const TileRolls rolls = rise_.rolls({tile.column * kTile, top});
    for (int end = bottom; end > top;) {
      const int rows = std::min(std::countr_zero(heavy_rows >> (bottom - end)), end - top);
      if (rows) {
        rise_.sweep(tile, footing, top, end - rows - top, end - top, rolls);
      } else {
        rule_.sweep(tile, footing, end - 1, bottom - end < kLongestFall, landings);
      }
      end -= std::max(rows, 1);
    }
  }

  const Cells& cells_;
  PlaneCopy planes_;
  FallRule rule_;
  GasRise rise_;
};

inline std::vector<Landing> fall(const Cells& cells, std::int64_t tick) {
  const Selection selection(cells, kWakeFall);
  if (!selection.size()) return {};
  const FallSweep sweep(cells, tick);
  const int threads = selection.threads(cells);
  const std::span<const int> bands = selection.bands();
  const int count = static_cast<int>(bands.size());
  // Narrow strips let the threads finish together, and wide ones are quicker to sweep.
  const int wanted = std::clamp(selection.size() / count / kStripTiles, threads, 8 * threads);
  const std::vector<int> borders = selection.strip_borders(threads > 1 ? wanted : 1);
  LocalArena<512> arena;
  ArenaVector<Strip> strips(arena);
  for (std::size_t n = 1; n < borders.size(); ++n)
    strips.emplace_back(borders[n - 1], borders[n], arena);
  // Each thread keeps to the rows that it has in the other passes, since they are in its cache.
  const auto first_band = [&](int leg) {
    return leg == 0 ? 0 : leg == threads ? bands.back() + 1 : bands[count * leg / threads];
  };
  const auto run_leg = [&](int strip, int leg) PIXELCORE_INLINE_ALL {
    FallSweep(sweep).run(selection, strips[strip], first_band(leg), first_band(leg + 1));
    if (leg == 0) keep_bouncing(cells, tick, strips[strip].landings);
  };
  if (threads == 1) {
    run_leg(0, 0);
    return std::move(strips[0].landings);
  }
  relay(threads, static_cast<int>(strips.size()), run_leg);
  std::vector<Landing> landings;
  for (const Strip& strip : strips) {
    landings.insert(landings.end(), strip.landings.begin(), strip.landings.end());
  }
  return landings;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
