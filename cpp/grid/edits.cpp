#include "grid/edits.hpp"

#include <algorithm>

#include "grid/masks.hpp"

namespace pixelcore::grid {

std::vector<Spot> paint(const Cells& cells, std::int64_t tick, Spot at, Mask mask,
                        View2D<const std::uint8_t> ids) {
  const Dice shades = cells.dice(tick, Purpose::kShade);
  const bool uniform = ids.width == 1 && ids.height == 1;
  std::vector<Spot> cuts;
  for_each_masked(at, mask, [&](int x, int y) {
    const Cell cell = cells.fresh(uniform ? *ids.data : ids.at(x - at.x, y - at.y), x, y, shades);
    if (cells.rank[cells.index(x, y)] == kTerrain && cell.rank != kTerrain) cuts.push_back({x, y});
    cells.put(x, y, cell);
  });
  keep_cuts_beside_terrain(cells, cuts);
  return cuts;
}

void set_heat(const Cells& cells, Spot at, Mask mask, int heat) {
  for_each_masked(at, mask, [&](int x, int y) {
    const auto i = cells.index(x, y);
    const int stored = heat - cells.rules[cells.material[i]].heat_bias;
    cells.heat[i] = static_cast<std::int16_t>(std::clamp(stored, kMinHeat, kMaxHeat));
    cells.mark(x, y, kHeatChanged | kWarm);
  });
}

void keep_cuts_beside_terrain(const Cells& cells, std::vector<Spot>& cuts) {
  std::erase_if(cuts, [&](Spot cut) {
    for (int y = cut.y - 1; y <= cut.y + 1; ++y) {
      for (int x = cut.x - 1; x <= cut.x + 1; ++x) {
        if (cells.contains(x, y) && cells.rank[cells.index(x, y)] == kTerrain) return false;
      }
    }
    return true;
  });
}

}  // namespace pixelcore::grid
