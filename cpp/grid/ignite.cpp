// Only fuel that touches air burns, yet lighting the middle of a crate has to set it on fire. So
// the heat travels through the fuel to the nearest surface. Fuel that is sealed in just gets hot.
#include <algorithm>
#include <unordered_set>

#include "grid/edits.hpp"
#include "grid/spots.hpp"

namespace pixelcore::grid {
namespace {

constexpr std::size_t kMaxSearch = 1 << 16;
// Surface cells this many steps beyond the nearest catch too, so that the fire takes hold.
constexpr int kExtraSteps = 2;

struct Step {
  Spot spot;
  int from, distance;
};

int traits_at(const Cells& cells, int x, int y) {
  return cells.contains(x, y) ? cells.rules[cells.material[cells.index(x, y)]].traits : 0;
}

bool can_burn(const Cells& cells, Spot spot) {
  if (traits_at(cells, spot.x, spot.y) & kBurnsWithoutAir) return true;
  return std::ranges::any_of(kSides, [&](Spot side) {
    const int x = spot.x + side.x, y = spot.y + side.y;
    return (traits_at(cells, x, y) & kFeedsFire) && !cells.is_fixed(cells.index(x, y));
  });
}

void light(const Cells& cells, Spot spot) {
  const auto i = cells.index(spot.x, spot.y);
  const int heat = std::max<int>(cells.heat[i], cells.rules[cells.material[i]].burn_heat);
  cells.heat[i] = static_cast<std::int16_t>(heat);
  cells.mark(spot.x, spot.y, kHeatChanged | kWarm);
}

}  // namespace

void ignite(const Cells& cells, const BodyCells& bodies, Spot at, Mask mask) {
  const auto is_fuel = [&](int x, int y) {
    return (traits_at(cells, x, y) & kFuel) && !bodies.inert_at({x, y});
  };
  std::vector<Step> steps;
  bool burning = false;
  for (int y = at.y; y < at.y + mask.height; ++y) {
    for (int x = at.x; x < at.x + mask.width; ++x) {
      if (!mask.at(x - at.x, y - at.y) || !is_fuel(x, y)) continue;
      light(cells, {x, y});
      burning = burning || can_burn(cells, {x, y});
      if (!burning && steps.size() < kMaxSearch) steps.push_back({{x, y}, -1, 0});
    }
  }
  if (burning) return;

  std::unordered_set<std::ptrdiff_t> seen;
  for (const Step& step : steps) seen.insert(cells.index(step.spot.x, step.spot.y));
  int nearest = -1;
  for (std::size_t n = 0; n < std::min(steps.size(), kMaxSearch); ++n) {
    const Step step = steps[n];
    if (nearest >= 0 && step.distance > nearest + kExtraSteps) return;
    if (can_burn(cells, step.spot)) {
      light(cells, step.spot);
      if (nearest < 0) {
        nearest = step.distance;
        for (int back = step.from; back >= 0; back = steps[back].from) {
          light(cells, steps[back].spot);
        }
      }
    }
    for (const Spot side : kSides) {
      const int x = step.spot.x + side.x, y = step.spot.y + side.y;
      if (is_fuel(x, y) && seen.insert(cells.index(x, y)).second) {
        steps.push_back({{x, y}, static_cast<int>(n), step.distance + 1});
      }
    }
  }
}

}  // namespace pixelcore::grid
