#include "automaton/running.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kLeastRunningSpeed = 8;
constexpr int kLeastRoll = 12;

void move_into_air(const Cells& cells, Cell cell, Spot from, Spot to) {
  cells.put(from.x, from.y, cells.get(to.x, to.y));
  cells.put(to.x, to.y, cell);
}

void seep_on(const Cells& cells, Cell gas, Roller from, int steps) {
  const int onward = cells.rules[gas.material].slope;
  int x = from.x, y = from.y;
  for (; steps > 0; --steps) {
    const auto ahead = cells.index(x, y + onward);
    if (cells.is_air(ahead) && cells.material[ahead - from.side] == gas.material) {
      y += onward;
    } else if (!cells.is_air(ahead) && cells.is_air(cells.index(x + from.side, y))) {
      x += from.side;
    } else {
      break;
    }
  }
  move_into_air(cells, gas, {from.x, from.y}, {x, y});
}

}  // namespace

void run_on(const Cells& cells, int x, int y, int side) {
  Cell cell = cells.get(x, y);
  const int speed = cell.motion & kSpeed;
  cell.look = heading(cell.look, side);
  if (speed == 0) cell.motion |= kLeastRunningSpeed;
  int end = x;
  for (int reach = speed * cells.rules[cell.material].flow >> 11; reach > 0; --reach) {
    if (!cells.is_air(cells.index(end + side, y))) break;
    end += side;
  }
  move_into_air(cells, cell, {x, y}, {end, y});
}

void roll_on(const Cells& cells, const Dice& dice, Roller roller) {
  const Cell cell = cells.get(roller.x, roller.y);
  int steps = kLeastRoll + (dice.byte(roller.x, roller.y) & 15);
  if (cell.motion & kFluid) return seep_on(cells, cell, roller, steps);
  const int slope = cells.rules[cell.material].slope, side = roller.side;
  int x = roller.x, y = roller.y;
  Spot last_air{x, y};
  // Grains that have not come to rest are overtaken, or each would stop all that follow it.
  const auto open = [&](int dx, int dy) {
    const auto i = cells.index(x + dx, y + dy);
    return cells.is_air(i) || (cells.motion[i] < kResting && !cells.is_fixed(i));
  };
  for (; steps > 0; --steps) {
    const int threshold = slope_threshold(cells, y);
    if (open(0, 1)) {
      // Off a ledge it falls as anything does.
      if (cells.is_fixed(cells.index(x - side, y + 1))) break;
      ++y;
    } else if (open(side, 0) && !(cells.motion[cells.index(x, y + 1)] & kFluid) &&
               (open(side, 1) ? slope <= threshold || open(side, 2)
                              : slope < -threshold && open(2 * side, 0) && open(2 * side, 1))) {
      x += side;
    } else {
      break;
    }
    if (cells.is_air(cells.index(x, y))) last_air = {x, y};
  }
  move_into_air(cells, cell, {roller.x, roller.y}, last_air);
}

}  // namespace pixelcore::automaton
