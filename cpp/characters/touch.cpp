#include <cstdlib>
#include <optional>

#include "characters/kernels.hpp"

namespace pixelcore::characters {
namespace {

// A particle that could cross the whole box in its next tick counts if its way there is clear.
bool reaches(const Cells& cells, bodies::Box box, const Grain& grain) {
  if (box.contains(grain.x / kSubcells, grain.y / kSubcells)) return true;
  const int steps = std::max(std::abs(grain.vx), std::abs(grain.vy)) / kSubcells;
  if (steps < std::min(box.width(), box.height()) ||
      !box.grown(steps + 1, steps + 1).contains(grain.x / kSubcells, grain.y / kSubcells)) {
    return false;
  }
  for (int n = 1; n <= steps + 1; ++n) {
    const int x = (grain.x + grain.vx * n / (steps + 1)) >> 8;
    const int y = (grain.y + grain.vy * n / (steps + 1)) >> 8;
    if (!cells.contains(x, y) || !cells.is_gas(cells.index(x, y))) return false;
    if (box.contains(x, y)) return true;
  }
  return false;
}

}  // namespace

Touch touch(const Cells& cells, bodies::Box box, std::span<const Grain> grains) {
  Touch found;
  std::optional<int> of_air, of_matter;
  const auto add = [&](std::uint8_t material, int heat) {
    std::optional<int>& hottest = material == kAir ? of_air : of_matter;
    heat += cells.rules[material].heat_bias;
    hottest = std::max(hottest.value_or(heat), heat);
    found.amounts[material] += material != kAir;
  };
  bodies::for_each_in(box, [&](int x, int y) {
    add(cells.material[cells.index(x, y)], cells.heat[cells.index(x, y)]);
  });
  for (const Grain& grain : grains) {
    if (reaches(cells, box, grain)) add(grain.material, grain.heat);
  }
  found.hottest = of_matter.value_or(of_air.value_or(0));
  if (of_air > 0) found.hottest = std::max(found.hottest, *of_air);
  return found;
}

}  // namespace pixelcore::characters
