// All sideways motion, as swaps within a row. Every cell decides from the grid as it was before the
// pass, reading its own row and the two below. A band is swept from the top down, so those rows are
// still unchanged, and its last two rows are decided before any band starts. So threads that share
// out the bands cannot change the result.
//
// Nothing moves diagonally: a grain steps sideways, and falls in the next tick. That is why nothing
// passes between two walls that touch at a corner.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// One bit for each cell of a tile's row.
struct Intent {
  std::uint32_t left = 0, right = 0;
  std::uint32_t runners = 0;  // movers that step into air, apart from fleeting gases
};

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
      : cells_(cells),
        planes_(cells),
        tick_(tick),
        flow_dice_(cells.dice(tick, Purpose::kFlow)),
        side_dice_(cells.dice(tick, Purpose::kSide)),

        flow_(cells.rules,
              [](const Rule& rule) {
                return rule.state == kGas && !rule.slope ? rule.flow / 2 : rule.flow;
              }),
        slope_(cells.rules, &Rule::slope) {}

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
      intents[column] = decide(column * kTile, y, work.marks[column]);
      moving |= intents[column].left | intents[column].right;
    }
    return moving != 0;
  }

  Intent decide(int x, int y, std::uint16_t& marks) const {
    const std::int8_t* ranks = planes_.rank + planes_.index(x, y);
    const std::uint8_t* motions = planes_.motion + planes_.index(x, y);
    const std::ptrdiff_t down = planes_.stride;
    const Bytes rank = load(ranks), rank_left = load(ranks - 1), rank_right = load(ranks + 1);
    const Bytes uneven =
        unless(greater(bytes(kTerrain), rank), equal(rank, rank_left) & equal(rank, rank_right));
    if (!any(uneven)) return {};

    const Bytes motion = load(motions), air = bytes(planes_.air_rank);
    const Bytes gas = greater(bytes(planes_.top_gas_rank + 1), rank);
    const Bytes liquid = has(motion, kFluid | kResting);
    const Bytes powder = uneven & is_zero(unless(motion, bytes(kResting)));
    const Bytes coasting = unless(gas | liquid, is_zero(motion & bytes(kSpeed)));
    const Bytes air_left = equal(rank_left, air), air_right = equal(rank_right, air);
    // From here on, only the top bit of a lane counts: that of the motion byte means "fluid".
    const auto yields = [&](std::ptrdiff_t offset) {
      return greater(rank, load(ranks + offset)) & load(motions + offset);
    };
    const Bytes ready = gas | liquid | powder;
    const std::uint32_t beside_left = bits(ready & yields(-1)),
                        beside_right = bits(ready & yields(1));
    const std::uint32_t coasts_left = bits(coasting & air_left),
                        coasts_right = bits(coasting & air_right);
    if (!(beside_left | beside_right | coasts_left | coasts_right)) return {};

    std::uint32_t left = beside_left & bits(yields(down - 1)),
                  right = beside_right & bits(yields(down + 1));
    const Bytes material = load(planes_.material + planes_.index(x, y));
    const std::uint32_t powders = bits(powder);
    if (powders & (beside_left | beside_right)) {
      const int threshold = slope_threshold(cells_, y);
      const Bytes slope = look_up(slope_, material);
      const std::uint32_t steep = powders & bits(greater(slope, bytes(threshold)));
      const std::uint32_t flat =
          powders & bits(greater(bytes(-threshold), slope)) & ~(left | right);
      if (steep) {
        left &= ~steep | bits(yields(2 * down - 1));
        right &= ~steep | bits(yields(2 * down + 1));
      }
      if (flat) {
        left |= flat & beside_left & bits(yields(-2) & yields(down - 2));
        right |= flat & beside_right & bits(yields(2) & yields(down + 2));
      }
    }
    left |= coasts_left;
    right |= coasts_right;
    if (!(left | right)) return {};
    marks |= kWakeFlow;

    std::uint32_t going = powders;
    if ((left | right) & ~powders) {
      going |= bits(lucky(ready, roll(flow_dice_, x, y), look_up(flow_, material)));
    }
    const std::uint32_t gases = bits(gas), headed = bits(coasting & liquid);
    const Bytes odds = choose(gas, load(draught(cells_, tick_, x, y)), bytes(128));
    std::uint32_t rightward = bits(lucky(ready, roll(side_dice_, x, y), odds)) & ~headed;
    if (headed)
      rightward |= headed & bits(has(load(planes_.look + planes_.index(x, y)), kHeadsRight));
    const std::uint32_t fleeting = gases ? gases & bits(is_zero(look_up(slope_, material))) : 0;
    // A fleeting gas goes the way it drew or not at all. Anything else takes the only way open.
    const std::uint32_t goes_left = going & left & (~rightward | ~(right | fleeting));
    const std::uint32_t goes_right = going & right & (rightward | ~(left | fleeting));
    return {goes_left, goes_right,
            ~fleeting & ((goes_left & bits(air_left)) | (goes_right & bits(air_right)))};
  }

  // Drops moves into a cell that is itself moving, and one of two moves into the same cell.
  static void settle_conflicts(const std::vector<int>& columns, Intent* at, bool right_wins) {
    std::uint32_t movers_before = 0;
    int previous = -2;
    for (const int c : columns) {
      const std::uint32_t movers = at[c].left | at[c].right;
      at[c].left &= ~(movers << 1 | (previous == c - 1 ? movers_before >> 31 : 0));
      at[c].right &= ~(movers >> 1 | (at[c + 1].left | at[c + 1].right) << 31);
      movers_before = movers;
      previous = c;
    }
    for (const int c : columns) {
      if (right_wins) {
        at[c].left &= ~(at[c].right << 2 | at[c - 1].right >> 30);
      } else {
        at[c].right &= ~(at[c].left >> 2 | at[c + 1].left << 30);
      }
    }
  }

  void move_row(FlowBand& work, int y, Intent* at) const {
    const bool right_first = side_dice_.bits(1, y) & 1;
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
  std::int64_t tick_;
  Dice flow_dice_, side_dice_;
  Table flow_, slope_;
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
