// All sideways motion, as swaps within a row. Every cell decides from the grid as it was before the
// pass, reading its own row and the two below. A band is swept from the top down, so those rows are
// still unchanged, and its last two rows are decided before any band starts. So threads that share
// out the bands cannot change the result.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// A band's selected tiles. Rows of intents have an empty one at each end.
struct FlowBand {
  int band = 0;
  std::vector<int> columns;
  std::vector<std::uint16_t> contents_nearby, marks;
  std::vector<Intent> intents[3];  // the last two rows, and the one in hand
  bool moving[2] = {};
  std::vector<Roller> rollers;
};

class FlowSweep {
 public:
  FlowSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells), planes_(cells), decider_(cells, tick) {}

  void prepare(FlowBand& work, const Selection& selection, int band) const {
    const int count = cells_.tiles.width;
    const std::uint16_t* tiles = cells_.tiles.row(band);
    work.band = band;
    work.contents_nearby.resize(count);
    work.marks.resize(count);
    for (auto& row : work.intents) row.resize(count + 2);
    for (int column = 0; column < count; ++column) {
      if (!selection.has(column, band)) continue;
      work.columns.push_back(column);
      work.contents_nearby[column] = kContents & (tiles[std::max(column - 1, 0)] | tiles[column] |
                                                  tiles[std::min(column + 1, count - 1)]);
    }
    for (int n = 0; n < 2; ++n) {
      const int y = band * kTile + kTile - 2 + n;
      work.moving[n] = y < cells_.height && decide_row(work, y, &work.intents[n][1]);
    }
  }

  void run(FlowBand& work) const {
    const int top = work.band * kTile;
    for (int y = top; y < std::min(top + kTile - 2, cells_.height); ++y) {
      if (decide_row(work, y, &work.intents[2][1])) move_row(work, y, &work.intents[2][1]);
    }
    for (int n = 0; n < 2; ++n) {
      if (work.moving[n]) move_row(work, top + kTile - 2 + n, &work.intents[n][1]);
    }
    for (const int column : work.columns) cells_.tiles.at(column, work.band) |= work.marks[column];
  }

 private:
  bool decide_row(FlowBand& work, int y, Intent* intents) const {
    std::uint32_t moving = 0;
    for (const int column : work.columns) {
      intents[column] = decider_.decide(column * kTile, y, work.marks[column]);
      moving |= intents[column].left | intents[column].right;
    }
    return moving != 0;
  }

  void move_row(FlowBand& work, int y, Intent* at) const {
    const bool right_first = decider_.right_goes_first(y);
    settle_conflicts(work.columns, at, right_first);

    // A tile's row is stored only after the next one is loaded, since they overlap by a cell.
    Shifted held{};
    std::ptrdiff_t held_at = -1;
    std::uint32_t runners = 0;
    for (const int c : work.columns) {
      const std::uint32_t from_right = at[c].right | at[c].left >> 1 | at[c + 1].left << 31;
      const std::uint32_t from_left = at[c].left | at[c].right << 1 | at[c - 1].right >> 31;
      if (!(from_left | from_right)) continue;
      const std::ptrdiff_t i = planes_.index(c * kTile, y);
      const Shifted next =
          shifted(i, mask_of(from_left), mask_of(from_right), work.contents_nearby[c] & kWarm);
      if (held_at >= 0) put(held_at, held);
      held = next;
      held_at = i;
      runners |= at[c].runners;
      work.marks[c] |= kMoved | work.contents_nearby[c];
    }
    if (held_at >= 0) put(held_at, held);
    if (!runners) return;
    run_all(work, at, y, right_first ? 1 : -1);
    run_all(work, at, y, right_first ? -1 : 1);
  }

  // Whichever is in front goes first.
  void run_all(FlowBand& work, const Intent* at, int y, int side) const {
    const auto go_on = [&](int from) {
      if (cells_.is_liquid(planes_.index(from + side, y))) {
        run_on(cells_, from + side, y, side);
      } else {
        work.rollers.push_back({from + side, y, side});
      }
    };
    if (side < 0) {
      for (const int c : work.columns) for_each_lane(at[c].runners & at[c].left, c * kTile, go_on);
      return;
    }
    for (auto c = work.columns.rbegin(); c != work.columns.rend(); ++c) {
      for (std::uint32_t lanes = at[*c].runners & at[*c].right; lanes;) {
        const int lane = 31 - std::countl_zero(lanes);
        lanes ^= 1u << lane;
        go_on(*c * kTile + lane);
      }
    }
  }

  struct Shifted {
    Bytes material, look, rank, motion;
    Words heat;
    bool with_heat;
  };

  template <class Values, class T>
  static Values gather(const T* row, Values from_left, Values from_right) {
    return choose(from_left, load(row - 1), choose(from_right, load(row + 1), load(row)));
  }

  Shifted shifted(std::ptrdiff_t i, Bytes from_left, Bytes from_right, bool with_heat) const {
    return {gather(planes_.material + i, from_left, from_right),
            gather(planes_.look + i, from_left, from_right),
            gather(planes_.rank + i, from_left, from_right),
            unless(gather(planes_.motion + i, from_left, from_right),
                   (from_left | from_right) & bytes(kResting)),
            with_heat ? gather(planes_.heat + i, widen(from_left), widen(from_right)) : words(0),
            with_heat};
  }

  void put(std::ptrdiff_t i, const Shifted& row) const {
    store(planes_.material + i, row.material);
    store(planes_.look + i, row.look);
    store(planes_.rank + i, row.rank);
    store(planes_.motion + i, row.motion);
    if (row.with_heat) store(planes_.heat + i, row.heat);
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
  std::vector<FlowBand> bands(count);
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
