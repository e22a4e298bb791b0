// A particle moves by at most a cell at a time, across and then down, and is stopped by the first
// cell that is not a gas. So however fast it is, it passes no wall, straight or diagonal.
#include <algorithm>
#include <cstdlib>

#include "automaton/particles.hpp"
#include "automaton/running.hpp"
#include "grid/units.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kLeastBounce = 280;  // subcells a tick: a slower grain lands where it hits

// Says whether the grain is still in the air.
bool advance(const Cells& cells, Grain& grain, int gravity) {
  int position[] = {grain.x, grain.y};
  int velocity[] = {std::clamp<int>(grain.vx, -kFastestFlight, kFastestFlight),
                    std::clamp(grain.vy + gravity, -kFastestFlight, kFastestFlight)};
  const auto here = [&] { return cells.index(position[0] >> 8, position[1] >> 8); };
  const int steps = std::max(std::abs(velocity[0]), std::abs(velocity[1])) / kSubcells + 1;
  const int stride[] = {velocity[0] / steps, velocity[1] / steps};
  bool flying = !cells.is_fixed(here()), stopped = !flying;
  for (int n = 0; n < 2 * steps && !stopped; ++n) {
    const int axis = n % 2;
    const auto from = here();
    position[axis] += stride[axis];
    const auto to = here();
    if (to == from || cells.is_gas(to)) continue;
    position[axis] -= stride[axis];
    stopped = true;
    flying = std::abs(velocity[axis]) >= kLeastBounce && !cells.is_liquid(to) &&
             cells.rules[grain.material].state < kLiquid;
    if (flying) {
      velocity[axis] = -velocity[axis] * 3 / 8;
      velocity[1 - axis] = velocity[1 - axis] * 3 / 4;
    }
  }
  grain.x = position[0];
  grain.y = position[1];
  grain.vx = static_cast<std::int16_t>(velocity[0]);
  grain.vy = static_cast<std::int16_t>(velocity[1]);
  return flying;
}

}  // namespace

Flight fly(const Cells& cells, std::int64_t tick, std::span<const Grain> grains) {
  const int gravity = gravity_gain(tick, kSubcells, Rounding::kNearest);
  Flight flight;
  flight.flying.reserve(grains.size());
  for (Grain grain : grains) {
    if (advance(cells, grain, gravity)) {
      flight.flying.push_back(grain);
      continue;
    }
    const int x = grain.x / kSubcells, y = grain.y / kSubcells;
    if (!cells.is_air(cells.index(x, y))) {
      flight.stranded.push_back(grain);
      continue;
    }
    Cell cell = cells.movable(grain.material, grain.look, grain.heat);
    const Rule& rule = cells.rules[grain.material];
    // A drop runs on the way it flew; anything else keeps falling as fast as it did.
    const int speed = rule.state == kLiquid ? std::abs(grain.vx) : std::max<int>(grain.vy, 0);
    if (rule.state == kLiquid && grain.vx) cell.look = heading(cell.look, grain.vx);
    if (rule.state != kGas)
      cell.motion |=
          static_cast<std::uint8_t>(std::min<int>(speed / (kSubcells / kSpeedUnits), kSpeed));
    cells.put(x, y, cell);
  }
  return flight;
}

}  // namespace pixelcore::automaton
