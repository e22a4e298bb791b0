#include "automaton/motion.hpp"

#include <algorithm>

#include "automaton/passes.hpp"
#include "automaton/pressure.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kGrainBounce = 512;  // the chance, out of 1024, that a hard landing bounces

// What bounces becomes particles: drops fly high, and grains flat.
void splash(const Cells& cells, std::int64_t tick, std::vector<Landing> landings,
            std::vector<Grain>& thrown) {
  const Dice dice = cells.dice(tick, Purpose::kSplash);
  std::ranges::sort(landings, reads_before, &Landing::at);
  for (const auto [at, speed] : landings) {
    const Cell cell = cells.get(at.x, at.y);
    const std::uint64_t draw = dice.bits(at.x, at.y);
    const int across = speed * (3 + static_cast<int>(draw >> 16 & 7));
    const int up = speed * (5 + static_cast<int>(draw >> 24 & 7)) / (cell.motion & kFluid ? 1 : 4);
    thrown.push_back(grain_of(cell, at.x, at.y, draw >> 32 & 1 ? across : -across, -up));
    cells.put(at.x, at.y, cells.air());
  }
}

}  // namespace

void keep_bouncing(const Cells& cells, std::int64_t tick, std::vector<Landing>& landings) {
  const Dice dice = cells.dice(tick, Purpose::kSplash);
  std::erase_if(landings, [&](const Landing& landing) {
    const auto i = cells.index(landing.at.x, landing.at.y);
    const int chance = cells.is_liquid(i) ? cells.rules[cells.material[i]].flow : kGrainBounce;
    return !cells.is_air(i - cells.stride) ||
           static_cast<int>(dice.bits(landing.at.x, landing.at.y) & 1023) >= chance;
  });
}

std::vector<Grain> move(const Cells& cells, std::int64_t tick, Depths depths) {
  std::vector<Grain> thrown;
  splash(cells, tick, passes(cells).fall(cells, tick), thrown);
  // Heat takes the even ticks, so that the two share the load.
  if (tick % 2 == 1) press(cells, tick, depths, thrown);
  passes(cells).flow(cells, tick);
  return thrown;
}

}  // namespace pixelcore::automaton
