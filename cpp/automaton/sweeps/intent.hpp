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

// The same for all its rows, laid out so that compilers vectorise the loops over them.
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
          by_rank_ ? &Decider::decide_for_gas<true> : &Decider::decide_for_gas<false>;
      open = (this->*decide_rows)(corner, std::countr_zero(gas_rows), std::bit_width(gas_rows),
                                  draughts, ahead, intents);
    }
    for_each_lane(heavy_rows, 0, [&](int row) {
      const std::ptrdiff_t soon = ahead[row];
      prefetch(planes_.material + soon, planes_.look + soon, planes_.rank + soon,
               planes_.motion + soon);
      intents.set(row, decide_row(corner.x, corner.y + row, draughts[row], open));
    });
    return open;
  }

 private:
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
      const Bytes rank = load(ranks), uneven = uneven_of(rank, load(ranks - 1), load(ranks + 1));
      uneven_rows = 2 * uneven_rows + any(uneven);
      heavy_rows = 2 * heavy_rows + any(uneven & greater(rank, bytes(planes_.top_gas_rank)));
    }
    return {(uneven_rows ^ heavy_rows) << std::countr_zero(rows),
            heavy_rows << std::countr_zero(rows)};
  }

  Intent decide_row(int x, int y, int draught_phase, bool& open) const {
    const std::int8_t* ranks = planes_.rank + planes_.index(x, y);
    const std::uint8_t* motions = planes_.motion + planes_.index(x, y);
    const std::ptrdiff_t down = planes_.stride;
    const Bytes rank = load(ranks), rank_left = load(ranks - 1), rank_right = load(ranks + 1);
    const Bytes uneven = uneven_of(rank, rank_left, rank_right);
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
    open = true;

    std::uint32_t going = powders;
    if ((left | right) & ~powders) {
      going |= bits(lucky(ready, roll(flow_dice_, x, y), look_up(flow_, material)));
    }
    const std::uint32_t gases = bits(gas), headed = bits(coasting & liquid);
    const Bytes odds = choose(gas, load(draught(draught_phase, x)), bytes(128));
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

  // What is left of `decide_row` where only gas can move, as in most of a fire.
  template <bool kByRank>
  PIXELCORE_APART bool decide_for_gas(Spot corner, int first_row, int end_row,
                                      const Draughts& draughts, Lookahead ahead,
                                      TileIntents& intents) const {
    const PlaneCopy planes = planes_;
    const TileRolls flow_rolls(flow_dice_, corner, first_row),
        side_rolls(side_dice_, corner, first_row);
    const Bytes air = bytes(planes.air_rank), above_gas = bytes(planes.top_gas_rank + 1);
    const int x = corner.x;
    Bytes any_open = bytes(0);
    std::ptrdiff_t i = planes.index(x, corner.y + first_row);
    for (std::ptrdiff_t row = first_row; row < end_row; ++row, i += planes.stride) {
      planes.prefetch_cell(ahead[row]);
      const Bytes rank = load(planes.rank + i), gas = greater(above_gas, rank);
      const Bytes settled = is_zero(load(planes.motion + i) & bytes(kSpeed));
      const auto air_at = [&](int side) { return equal(load(planes.rank + i + side), air); };
      // Whatever is lighter than a gas is a gas, and yields.
      const auto open = [&](int side) {
        const auto lighter = [&](auto j) { return greater(rank, load(planes.rank + j)); };
        return (lighter(i + side) & lighter(i + planes.stride + side)) |
               unless(air_at(side), settled);
      };
      const Bytes left = open(-1), right = open(1), able = gas & (left | right);
      any_open = any_open | able;

      const Bytes flow = look_up_gas<kByRank>(gas_flow_, rank, planes.material + i);
      const Bytes going = lucky(able, flow_rolls[row], flow);
      const Bytes leftward = is_zero(load(draught(draughts[row], x)) - side_rolls[row]);
      const Bytes slope = look_up_gas<kByRank>(gas_slope_, rank, planes.material + i);
      if (all_zero(going & slope)) [[likely]] {
        intents.left[row] = bits(going & left & leftward);
        intents.right[row] = bits(unless(going & right, leftward));
        continue;
      }
      const Bytes fleeting = is_zero(slope);
      const Bytes goes_left = unless(going & left, unless(right | fleeting, leftward));
      const Bytes goes_right = unless(going & right, (left | fleeting) & leftward);
      const Bytes runners = unless((goes_left & air_at(-1)) | (goes_right & air_at(1)), fleeting);
      intents.set(row, {bits(goes_left), bits(goes_right), bits(runners)});
    }
    return any(any_open);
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
