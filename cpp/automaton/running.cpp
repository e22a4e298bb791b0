#include "automaton/running.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kLeastRunningSpeed = 8;
constexpr int kLeastRoll = 24;

void move_into_air(const Cells& cells, Cell cell, Spot from, Spot to) {
  cells.put(from.x, from.y, cells.get(to.x, to.y));
  cells.put(to.x, to.y, cell);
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
  const int slope = cells.rules[cell.material].slope, side = roller.side;
  int x = roller.x, y = roller.y;
  const auto air = [&](int dx, int dy) { return cells.is_air(cells.index(x + dx, y + dy)); };
  for (int steps = kLeastRoll + (dice.byte(x, y) & 31); steps > 0; --steps) {
    // Off a ledge it falls as anything does.
    if (air(0, 1) && !cells.is_fixed(cells.index(x - side, y + 1))) {
      ++y;
      continue;
    }
    if ((cells.motion[cells.index(x, y + 1)] & kFluid) || !air(side, 0)) break;
    const int threshold = slope_threshold(cells, y);
    const bool goes_on = air(side, 1) ? slope <= threshold || air(side, 2)
                                      : slope < -threshold && air(2 * side, 0) && air(2 * side, 1);
    if (!goes_on) break;
    x += side;
  }
  move_into_air(cells, cell, {roller.x, roller.y}, {x, y});
}

}  // namespace pixelcore::automaton
