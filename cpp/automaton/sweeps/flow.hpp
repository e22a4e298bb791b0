// All sideways motion, as swaps within a row. Every cell decides from the grid as it was before the
// pass, reading its own row and the two below. A band is swept from the top down, so those rows are
// still unchanged, and its last two rows are decided before any band starts. So threads that share
// out the bands cannot change the result.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// A band's selected tiles.
struct FlowBand {
  struct Tile {
    int column;
    int place;  // in the band's intents, which have an empty entry between tiles that do not touch
    Lookahead ahead;
    int contents_nearby, marks = 0;
    Intent last_rows[2] = {};
  };

  int band = 0;
  std::vector<Tile> tiles;
  std::vector<Roller> rollers;
};

class FlowSweep {
 public:
  FlowSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells), planes_(cells), decider_(cells, tick) {}

  void prepare(FlowBand& work, const Selection& selection, int band) const {
    const int count = cells_.tiles.width, top = band * kTile;
    const int rows = std::min(kTile, cells_.height - top);
    const std::uint16_t* marks = cells_.tiles.row(band);
    const Draughts draughts = decider_.draughts(top, kEarlyRow, rows);
    work.band = band;
    work.tiles.reserve(selection.size(band));
    TileIntents intents;
    int place = 0;
    selection.for_each_in(band, [&](int column) {
      place += 1 + (place && work.tiles.back().column != column - 1);
      const int nearby =
          marks[std::max(column - 1, 0)] | marks[column] | marks[std::min(column + 1, count - 1)];
      work.tiles.push_back(
          {column, place, lookahead(cells_, selection, column, band, 1), nearby & kContents});
      FlowBand::Tile& tile = work.tiles.back();
      if (decider_.decide({column * kTile, top}, kEarlyRow, rows, draughts, tile.ahead, intents)) {
        tile.marks = kWakeFlow;
      }
      for (int row = kEarlyRow; row < kTile; ++row) {
        tile.last_rows[row - kEarlyRow] = intents.get(row);
        intents.set(row, {});
      }
    });
  }

  void run(FlowBand& work) const {
    const int top = work.band * kTile, late_rows = std::min(kEarlyRow, cells_.height - top);
    const Draughts draughts = decider_.draughts(top, 0, late_rows);
    LocalArena<6 * sizeof(TileIntents) + 16> arena;
    ArenaVector<TileIntents> intents(work.tiles.back().place + 2, arena);
    int marks = 0;
    for (FlowBand::Tile& tile : work.tiles) {
      TileIntents& own = intents[tile.place];
      if (decider_.decide({tile.column * kTile, top}, 0, late_rows, draughts, tile.ahead, own)) {
        tile.marks = kWakeFlow;
      }
      for (int row = kEarlyRow; row < kTile; ++row) own.set(row, tile.last_rows[row - kEarlyRow]);
      marks |= tile.marks;
    }
    if (!marks) return;
    TileIntents::Rows right_first;
    for (int row = 0; row < kTile; ++row) {
      right_first[row] = decider_.right_goes_first(top + row) ? ~0u : 0;
    }
    settle_conflicts(intents, right_first);
    move_band(work, intents.data(), right_first);
  }

 private:
  // From this row on, a decision reads the next band.
  static constexpr int kEarlyRow = kTile - 2;

  // The cells of a tile that take what lies to their left or right.
  struct Trades {
    TileIntents::Rows from_left, from_right;
    std::ptrdiff_t x;
  };

  void move_band(FlowBand& work, const TileIntents* intents,
                 const TileIntents::Rows& right_first) const {
    const std::unique_ptr<Trades[]> trades(new Trades[work.tiles.size()]);
    Trades* end = trades.get();
    TileIntents::Rows moving{}, runners{};
    bool warm = false;
    for (const FlowBand::Tile& tile : work.tiles) {
      const TileIntents* own = intents + tile.place;
      std::uint32_t all = 0;
      for (int row = 0; row < kTile; ++row) {
        const std::uint32_t left = own->left[row], right = own->right[row];
        const std::uint32_t from_right = right | left >> 1 | own[1].left[row] << 31;
        const std::uint32_t from_left = left | right << 1 | own[-1].right[row] >> 31;
        end->from_left[row] = from_left;
        end->from_right[row] = from_right;
        moving[row] |= from_left | from_right;
        runners[row] |= own->runners[row];
        all |= from_left | from_right;
      }
      end->x = tile.column * kTile;
      warm |= all && (tile.contents_nearby & kWarm);
      end += all != 0;
      cells_.tiles.at(tile.column, work.band) |=
          static_cast<std::uint16_t>(tile.marks | (all ? kMoved | tile.contents_nearby : 0));
    }
    for (int row = 0; row < kTile; ++row) {
      if (!moving[row]) continue;
      warm ? trade<true>(trades.get(), end, work.band * kTile, row)
           : trade<false>(trades.get(), end, work.band * kTile, row);
      if (!runners[row]) continue;
      run_all(work, intents, row, right_first[row] ? 1 : -1);
      run_all(work, intents, row, right_first[row] ? -1 : 1);
    }
  }

  // A tile's row is stored only after the next one is loaded, since they overlap by a cell.
  template <bool kHeat>
  PIXELCORE_APART void trade(const Trades* tile, const Trades* end, int top, int row) const {
    const PlaneCopy planes = planes_.from(planes_.index(0, top + row));
    const auto skip_still = [&] {
      while (tile != end && !(tile->from_left[row] | tile->from_right[row])) ++tile;
      return tile != end;
    };
    const auto take = [&] {
      return shifted<kHeat>(planes, tile->x, mask_of(tile->from_left[row]),
                            mask_of(tile->from_right[row]));
    };
    if (!skip_still()) return;
    // The loop takes two tiles a round, so that `first` and `second` swap roles without a copy.
    Shifted first = take();
    for (std::ptrdiff_t x = tile++->x;;) {
      if (!skip_still()) return put<kHeat>(planes, x, first);
      const Shifted second = take();
      put<kHeat>(planes, std::exchange(x, tile++->x), first);
      if (!skip_still()) return put<kHeat>(planes, x, second);
      first = take();
      put<kHeat>(planes, std::exchange(x, tile++->x), second);
    }
  }

  // Carries on a row's runners towards `side`. The one in front goes first, to clear the way.
  void run_all(FlowBand& work, const TileIntents* intents, int row, int side) const {
    const int y = work.band * kTile + row;
    const auto go_on = [&](int from) {
      if (cells_.is_liquid(planes_.index(from + side, y))) {
        run_on(cells_, from + side, y, side);
      } else {
        work.rollers.push_back({from + side, y, side});
      }
    };
    if (side < 0) {
      for (const FlowBand::Tile& tile : work.tiles) {
        const Intent intent = intents[tile.place].get(row);
        for_each_lane(intent.runners & intent.left, tile.column * kTile, go_on);
      }
      return;
    }
    for (auto tile = work.tiles.rbegin(); tile != work.tiles.rend(); ++tile) {
      const Intent intent = intents[tile->place].get(row);
      for (std::uint32_t lanes = intent.runners & intent.right; lanes;) {
        const int lane = 31 - std::countl_zero(lanes);
        lanes ^= 1u << lane;
        go_on(tile->column * kTile + lane);
      }
    }
  }

  struct Shifted {
    Bytes material, look, rank, motion;
    Words heat;
  };

  template <class Values, class T>
  static Values gather(const T* row, Values from_left, Values from_right) {
    return choose(from_left, load(row - 1), choose(from_right, load(row + 1), load(row)));
  }

  template <bool kHeat>
  static Shifted shifted(const PlaneCopy& planes, std::ptrdiff_t i, Bytes from_left,
                         Bytes from_right) {
    return {gather(planes.material + i, from_left, from_right),
            gather(planes.look + i, from_left, from_right),
            gather(planes.rank + i, from_left, from_right),
            unless(gather(planes.motion + i, from_left, from_right),
                   (from_left | from_right) & bytes(kResting)),
            kHeat ? gather(planes.heat + i, widen(from_left), widen(from_right)) : words(0)};
  }

  template <bool kHeat>
  static void put(const PlaneCopy& planes, std::ptrdiff_t i, const Shifted& row) {
    store(planes.material + i, row.material);
    store(planes.look + i, row.look);
    store(planes.rank + i, row.rank);
    store(planes.motion + i, row.motion);
    if (kHeat) store(planes.heat + i, row.heat);
  }

  const Cells& cells_;
  PlaneCopy planes_;
  Decider decider_;
};

inline void flow(const Cells& cells, std::int64_t tick) {
  const Selection selection(cells, kWakeFlow);
  if (!selection.size()) return;
  const FlowSweep sweep(cells, tick);
  const int count = static_cast<int>(selection.bands().size()), threads = selection.threads(cells);
  LocalArena<256> arena;
  ArenaVector<FlowBand> bands(count, arena);
  parallel_for(threads, count,
               [&](int n) { sweep.prepare(bands[n], selection, selection.bands()[n]); });
  parallel_for(threads, count, [&](int n) PIXELCORE_INLINE_ALL { FlowSweep(sweep).run(bands[n]); });
  // Rolling crosses rows, so it is done here, on one thread, lowest grain first.
  const Dice dice = cells.dice(tick, Purpose::kRoll);
  for (auto band = bands.rbegin(); band != bands.rend(); ++band) {
    for (auto roller = band->rollers.rbegin(); roller != band->rollers.rend(); ++roller)
      roll_on(cells, dice, *roller);
  }
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
