#include "automaton/motion.hpp"

#include <algorithm>

#include "automaton/passes.hpp"
#include "automaton/pressure.hpp"

namespace pixelcore::automaton {
namespace {

// A quarter of the drops that land hard in the open bounce off as particles.
void splash(const Cells& cells, std::int64_t tick, std::vector<Spot> landings,
            std::vector<Grain>& thrown) {
  const Dice dice = cells.dice(tick, Purpose::kSplash);
  std::erase_if(landings, [&](Spot at) {
    const auto i = cells.index(at.x, at.y);
    return !cells.is_air(i - cells.stride) ||
           static_cast<int>(dice.bits(at.x, at.y) & 1023) >= cells.rules[cells.material[i]].flow;
  });
  std::ranges::sort(landings, reads_before);
  for (const auto [x, y] : landings) {
    const Cell drop = cells.get(x, y);
    const std::uint64_t draw = dice.bits(x, y);
    const int speed = drop.motion & kSpeed;
    const int across = speed * (3 + static_cast<int>(draw >> 16 & 7));
    const int up = speed * (5 + static_cast<int>(draw >> 24 & 7));
    thrown.push_back(grain_of(drop, x, y, draw >> 32 & 1 ? across : -across, -up));
    cells.put(x, y, cells.air());
  }
}

}  // namespace

std::vector<Grain> move(const Cells& cells, std::int64_t tick) {
  std::vector<Grain> thrown;
  splash(cells, tick, passes(cells).fall(cells, tick), thrown);
  // Heat takes the even ticks, so that the two share the load.
  if (tick % 2 == 1) press(cells, tick, thrown);
  passes(cells).flow(cells, tick);
  return thrown;
}

}  // namespace pixelcore::automaton
