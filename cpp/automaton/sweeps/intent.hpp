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
        slope_(cells.rules, &Rule::slope) {}

  bool right_goes_first(int y) const { return side_dice_.bits(1, y) & 1; }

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
    if (!any(unless(uneven, gas))) return decide_for_gas(x, y, rank, gas, motion, marks);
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
    const std::ptrdiff_t soon = planes_.index(x, y + 1);
    prefetch(planes_.material + soon, planes_.look + soon);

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

 private:
  // What is left of `decide` where only gas can move, as in most of a fire.
  Intent decide_for_gas(int x, int y, Bytes rank, Bytes gas, Bytes motion,
                        std::uint16_t& marks) const {
    const std::ptrdiff_t i = planes_.index(x, y), down = planes_.stride;
    const Bytes wandering = unless(gas, is_zero(motion & bytes(kSpeed)));
    const auto air_at = [&](int side) {
      return equal(load(planes_.rank + i + side), bytes(planes_.air_rank));
    };
    // Whatever is lighter than a gas is a gas, and yields.
    const auto open = [&](int side) {
      const auto lighter = [&](auto j) { return greater(rank, load(planes_.rank + j)); };
      return (gas & lighter(i + side) & lighter(i + down + side)) | (wandering & air_at(side));
    };
    const Bytes left = open(-1), right = open(1);
    if (!any(left | right)) return {};
    marks |= kWakeFlow;
    prefetch(planes_.material + i + down, planes_.look + i + down, planes_.heat + i + down);

    const Bytes material = load(planes_.material + i);
    const Bytes going = lucky(gas, roll(flow_dice_, x, y), look_up(flow_, material));
    const Bytes rightward = lucky(gas, roll(side_dice_, x, y), load(draught(cells_, tick_, x, y)));
    const Bytes fleeting = is_zero(look_up(slope_, material));
    const Bytes goes_left = unless(going & left, rightward & (right | fleeting));
    const Bytes goes_right = unless(going & right, unless(left | fleeting, rightward));
    return {bits(goes_left), bits(goes_right),
            bits(unless((goes_left & air_at(-1)) | (goes_right & air_at(1)), fleeting))};
  }

  const Cells& cells_;
  PlaneCopy planes_;
  std::int64_t tick_;
  Dice flow_dice_, side_dice_;
  Table flow_, slope_;
};

// Drops moves into a cell that is itself moving, and one of two moves into the same cell.
inline void settle_conflicts(const std::vector<int>& columns, Intent* at, bool right_wins) {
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

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
