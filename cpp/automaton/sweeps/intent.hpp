// Which way each cell would step, from its own row and the two below.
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

// The intents of all a tile's rows, laid out so that compilers vectorise the loops over them.
struct TileIntents {
  using Rows = std::array<std::uint32_t, kTile>;

  Intent get(int row) const { return {left[row], right[row], runners[row]}; }
  void set(int row, Intent intent) {
    left[row] = intent.left;
    right[row] = intent.right;
    runners[row] = intent.runners;
  }

  Rows left{}, right{}, runners{};
};

// For each row of a band, the phase of the draught at the window's left edge.
using Draughts = std::array<std::uint8_t, kTile>;

class Decider {
 public:
  Decider(const Cells& cells, std::int64_t tick)
      : cells_(cells),
        planes_(cells),
        tick_(tick),
        flow_dice_(cells.dice(tick, Purpose::kFlow)),
        side_dice_(cells.dice(tick, Purpose::kSide)),
        flow_(cells.rules,
              [](const Rule& rule) {
                // A gas with no slope is fleeting: it ends before it can pile up.
                return rule.state == kGas && !rule.slope ? rule.flow / 2 : rule.flow;
              }),
        slope_(cells.rules, &Rule::slope),
        by_rank_(gases_go_by_rank(cells.rules)),
        gas_flow_(cells.rules, flow_, by_rank_),
        gas_slope_(cells.rules, slope_, by_rank_) {}

  bool right_goes_first(int y) const { return side_dice_.bits(1, y) & 1; }

  Draughts draughts(int top, int first_row, int end_row) const {
    Draughts phases{};
    for (int row = first_row; row < end_row; ++row) {
      phases[row] = draught_phase(cells_, tick_, top + row);
    }
    return phases;
  }

  // Decides some rows of a tile, and says whether any cell has a way open.
  bool decide(Spot corner, int first_row, int end_row, const Draughts& draughts, Lookahead ahead,
              TileIntents& intents) const {
    if (first_row >= end_row) return false;
    const Filling filling = filling_of(planes_, corner.x, corner.y + first_row, corner.y + end_row);
    const std::uint32_t rows = ~0u >> (kTile - end_row) & ~0u << first_row;
    const auto [gas_rows, heavy_rows] = filling == Filling::kGas     ? Busy{rows, 0}
                                        : filling == Filling::kHeavy ? Busy{0, rows}
                                                                     : busy_rows(corner, rows);
    bool open = false;
    if (gas_rows) {
      const auto decide_rows =
          by_rank_ ? &Decider::decide_gas_rows<true> : &Decider::decide_gas_rows<false>;
      open = (this->*decide_rows)(corner, std::countr_zero(gas_rows), std::bit_width(gas_rows),
                                  draughts, ahead, intents);
    }
    QuickMask open_lanes{};
    for_each_lane(heavy_rows, 0, [&](int row) {
      const std::ptrdiff_t soon = ahead[row];
      prefetch(planes_.material + soon, planes_.look + soon, planes_.rank + soon,
               planes_.motion + soon);
      const int x = corner.x, y = corner.y + row;
      intents.set(row, decide_row(AnyRow{*this, x, y}, planes_, planes_.index(x, y),
                                  draught(draughts[row], x), open_lanes));
    });
    return open || any(open_lanes);
  }

 private:
  // The cells that are free to move and have a different rank to their left or right.
  static Bytes uneven_of(Bytes rank, Bytes left, Bytes right) {
    return unless(greater(bytes(kTerrain), rank), equal(rank, left) & equal(rank, right));
  }

  // The rows in which only gas has a neighbour unlike itself, and those in which heavy matter has.
  struct Busy {
    std::uint32_t gas_rows, heavy_rows;
  };

  Busy busy_rows(Spot corner, std::uint32_t rows) const {
    std::uint32_t uneven_rows = 0, heavy_rows = 0;
    for (int row = std::bit_width(rows) - 1; row >= std::countr_zero(rows); --row) {
      const std::int8_t* ranks = planes_.rank + planes_.index(corner.x, corner.y + row);
      const Bytes rank = load(ranks), left = load(ranks - 1), right = load(ranks + 1);
      const Bytes uneven = uneven_of(rank, left, right);
      // Air has no speed, so it moves only into a lighter gas. Beside a wall it has nothing to do.
      const Bytes idle =
          unless(equal(rank, bytes(planes_.air_rank)), greater(rank, left) | greater(rank, right));
      uneven_rows = 2 * uneven_rows + any(unless(uneven, idle));
      heavy_rows = 2 * heavy_rows + any(uneven & greater(rank, bytes(planes_.top_gas_rank)));
    }
    return {(uneven_rows ^ heavy_rows) << std::countr_zero(rows),
            heavy_rows << std::countr_zero(rows)};
  }

  // Rolls and table entries for a row that may hold anything. Each is worked out only if asked for.
  struct AnyRow {
    static constexpr Matter kMatter = Matter::kAny;
    using Mask = QuickMask;
    static Mask mask(Bytes lanes) { return quick_mask(lanes); }

    Bytes flow_roll() const { return roll(decider.flow_dice_, x, y); }
    Bytes side_roll() const { return roll(decider.side_dice_, x, y); }
    Bytes flow(Bytes, const std::uint8_t* ids) const { return look_up(decider.flow_, load(ids)); }
    Bytes slope(Bytes, const std::uint8_t* ids) const { return look_up(decider.slope_, load(ids)); }

    const Decider& decider;
    int x, y;
  };

  // The same for a row in which only gas can move, from its tile's rolls and the gases' own tables.
  template <bool kByRank>
  struct GasRow {
    static constexpr Matter kMatter = Matter::kGasOnly;
    // It has no early exit, so its lanes stay in vectors to the end.
    using Mask = Bytes;
    static Mask mask(Bytes lanes) { return lanes; }

    Bytes flow_roll() const { return flow_rolls[row]; }
    Bytes side_roll() const { return side_rolls[row]; }
    Bytes flow(Bytes rank, const std::uint8_t* ids) const {
      return look_up_gas<kByRank>(decider.gas_flow_, rank, ids);
    }
    Bytes slope(Bytes rank, const std::uint8_t* ids) const {
      return look_up_gas<kByRank>(decider.gas_slope_, rank, ids);
    }

    const Decider& decider;
    const TileRolls &flow_rolls, &side_rolls;
    std::ptrdiff_t row;
  };

  // The flow rule, for the 32 cells from `i`. `Row` is `AnyRow` or `GasRow`, and `gas_odds` are the
  // draught's. The cells that have a way open are added to `open`.
  template <class Row, class Mask = typename Row::Mask>
  static Intent decide_row(const Row& row, const PlaneCopy& planes, std::ptrdiff_t i,
                           const std::uint8_t* gas_odds, Mask& open) {
    constexpr bool kHeavy = Row::kMatter == Matter::kAny;
    const std::int8_t* ranks = planes.rank + i;
    const std::uint8_t *motions = planes.motion + i, *materials = planes.material + i;
    const std::ptrdiff_t down = planes.stride;
    const Bytes rank = load(ranks), rank_left = load(ranks - 1), rank_right = load(ranks + 1);
    const Bytes uneven = uneven_of(rank, rank_left, rank_right);
    if (kHeavy && !any(uneven)) return {};

    const Bytes motion = load(motions), air = bytes(planes.air_rank);
    const Bytes gas = greater(bytes(planes.top_gas_rank + 1), rank);
    const Bytes liquid = has(motion, kFluid | kResting);
    const Bytes powder = uneven & is_zero(unless(motion, bytes(kResting)));
    const Bytes still = is_zero(motion & bytes(kSpeed));
    const Bytes air_left = equal(rank_left, air), air_right = equal(rank_right, air);
    const Mask ready = Row::mask(kHeavy ? gas | liquid | powder : gas);
    // A cell yields if it is a lighter fluid, and whatever is lighter than a gas is one. `kFluid`
    // is the top bit of the motion byte, which is the bit that `AnyRow::mask` keeps.
    const auto yields = [&](std::ptrdiff_t offset) {
      const Bytes lighter = greater(rank, load(ranks + offset));
      return Row::mask(kHeavy ? lighter & load(motions + offset) : lighter);
    };

    // A way is open if it leads downhill, or if a fluid with speed left can coast into air.
    const Mask beside_left = yields(-1), beside_right = yields(1);
    const Mask coasts_left = Row::mask(unless(air_left, still));
    const Mask coasts_right = Row::mask(unless(air_right, still));
    if (kHeavy && !any(ready & (beside_left | beside_right | coasts_left | coasts_right)))
      return {};
    Mask left = (beside_left & yields(down - 1)) | coasts_left;
    Mask right = (beside_right & yields(down + 1)) | coasts_right;
    if constexpr (kHeavy) {
      // In some rows, a steep powder needs a drop of two cells, and a flat one looks two ahead.
      if (const Mask powders = Row::mask(powder); any(powders & (beside_left | beside_right))) {
        const int threshold = slope_threshold(row.decider.cells_, row.y);
        const Bytes slope = row.slope(rank, materials);
        const Mask steep = powders & Row::mask(greater(slope, bytes(threshold)));
        const Mask flat =
            unless(powders & Row::mask(greater(bytes(-threshold), slope)), left | right);
        if (any(steep)) {
          left = unless(left, unless(steep, yields(2 * down - 1)));
          right = unless(right, unless(steep, yields(2 * down + 1)));
        }
        if (any(flat)) {
          left = left | (flat & beside_left & yields(-2) & yields(down - 2));
          right = right | (flat & beside_right & yields(2) & yields(down + 2));
        }
      }
    }
    const Mask able = ready & (left | right);
    if (kHeavy && !any(able)) return {};
    open = open | able;

    // A powder always goes, and a fluid by chance.
    Mask going = able;
    if (const Mask fluids = kHeavy ? unless(able, Row::mask(powder)) : able;
        !kHeavy || any(fluids)) {
      const Mask unlucky = Row::mask(loses(row.flow_roll(), row.flow(rank, materials)));
      going = unless(able, kHeavy ? fluids & unlucky : unlucky);
    }
    // A gas draws its side by the draught, and a running liquid keeps its heading.
    const Bytes odds = kHeavy ? choose(gas, load(gas_odds), bytes(kEvenOdds)) : load(gas_odds);
    Mask leftward = Row::mask(loses(row.side_roll(), odds));
    if constexpr (kHeavy) {
      if (const Mask headed = Row::mask(unless(liquid, still)); any(headed)) {
        const Mask heads_right = Row::mask(has(load(planes.look + i), kHeadsRight));
        leftward = (leftward | headed) ^ (headed & heads_right);
      }
    }
    const Mask drawn_left = going & left & leftward, drawn_right = unless(going & right, leftward);

    // A fleeting gas goes the way it drew or not at all. Anything else takes the only way open.
    Mask lasting = going;
    if (!kHeavy || any(gas)) {
      const Bytes no_slope = is_zero(row.slope(rank, materials));
      lasting = unless(going, Row::mask(kHeavy ? gas & no_slope : no_slope));
    }
    if (!kHeavy && !any(lasting)) [[likely]] {
      return {bits(drawn_left), bits(drawn_right)};
    }
    const Mask goes_left = drawn_left | unless(lasting, right);
    const Mask goes_right = drawn_right | unless(lasting, left);
    const Mask into_air = (goes_left & Row::mask(air_left)) | (goes_right & Row::mask(air_right));
    return {bits(goes_left), bits(goes_right), bits(lasting & into_air)};
  }

  // Decides a run of rows as if only gas could move, as in most of a fire.
  template <bool kByRank>
  PIXELCORE_APART bool decide_gas_rows(Spot corner, int first_row, int end_row,
                                       const Draughts& draughts, Lookahead ahead,
                                       TileIntents& intents) const {
    const PlaneCopy planes = planes_;
    const TileRolls flow_rolls(flow_dice_, corner, first_row),
        side_rolls(side_dice_, corner, first_row);
    Bytes open = bytes(0);
    std::ptrdiff_t i = planes.index(corner.x, corner.y + first_row);
    for (std::ptrdiff_t row = first_row; row < end_row; ++row, i += planes.stride) {
      planes.prefetch_cell(ahead[row]);
      intents.set(row, decide_row(GasRow<kByRank>{*this, flow_rolls, side_rolls, row}, planes, i,
                                  draught(draughts[row], corner.x), open));
    }
    return any(open);
  }

  const Cells& cells_;
  PlaneCopy planes_;
  std::int64_t tick_;
  Dice flow_dice_, side_dice_;
  Table flow_, slope_;
  bool by_rank_;
  GasTable gas_flow_, gas_slope_;
};

// Drops moves into a cell that is itself moving, and one of two moves into the same cell. `tiles`
// lie side by side, with an empty one at each end. `right_wins` is all ones or zero for each row.
inline void settle_conflicts(std::span<TileIntents> tiles, const TileIntents::Rows right_wins) {
  TileIntents::Rows movers_before{};
  for (std::size_t n = 1; n + 1 < tiles.size(); ++n) {
    TileIntents &own = tiles[n], &next = tiles[n + 1];
    for (int row = 0; row < kTile; ++row) {
      const std::uint32_t movers = own.left[row] | own.right[row];
      own.left[row] &= ~(movers << 1 | movers_before[row] >> 31);
      own.right[row] &= ~(movers >> 1 | (next.left[row] | next.right[row]) << 31);
      movers_before[row] = movers;
    }
  }
  for (std::size_t n = 1; n + 1 < tiles.size(); ++n) {
    TileIntents &previous = tiles[n - 1], &own = tiles[n], &next = tiles[n + 1];
    for (int row = 0; row < kTile; ++row) {
      own.left[row] &= ~((own.right[row] << 2 | previous.right[row] >> 30) & right_wins[row]);
    }
    for (int row = 0; row < kTile; ++row) {
      own.right[row] &= ~((own.left[row] >> 2 | next.left[row] << 30) & ~right_wins[row]);
    }
  }
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
