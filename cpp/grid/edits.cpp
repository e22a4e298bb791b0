#include "grid/edits.hpp"

#include <algorithm>

#include "grid/masks.hpp"

namespace pixelcore::grid {

namespace {

// A shorter run is quicker to paint cell by cell.
constexpr int kShortestRun = 4;

// New cells of one material differ only in their looks, so a run within a tile is written at once.
void paint_run(const Cells& cells, const Dice shades, Spot first, int length, std::uint8_t id,
               std::vector<Spot>& cuts) {
  const Cell cell = cells.fresh(id, first.x, first.y, shades);
  const auto i = cells.index(first.x, first.y);
  std::uint8_t looks[kTile];
  std::int8_t highest = 0;
  for (int n = 0; n < length; ++n) {
    looks[n] = cells.fresh(id, first.x + n, first.y, shades).look;
    highest = std::max(highest, cells.rank[i + n]);
  }
  for (int n = 0; highest >= kTerrain && cell.rank != kTerrain && n < length; ++n) {
    if (cells.rank[i + n] == kTerrain) cuts.push_back({first.x + n, first.y});
  }
  cells.put(first.x, first.y, cell);
  if (highest == kBody) cells.mark(first.x, first.y, kChanged);
  std::copy_n(looks, length, cells.look + i);
  std::fill_n(cells.material + i, length, cell.material);
  std::fill_n(cells.rank + i, length, cell.rank);
  std::fill_n(cells.motion + i, length, cell.motion);
  std::fill_n(cells.heat + i, length, cell.heat);
}

}  // namespace

std::vector<Spot> paint(const Cells& cells, std::int64_t tick, Spot at, Mask mask,
                        View2D<const std::uint8_t> ids) {
  const Dice shades = cells.dice(tick, Purpose::kShade);
  const bool uniform = ids.width == 1 && ids.height == 1;
  std::vector<Spot> cuts;
  for (int y = 0; y < mask.height; ++y) {
    const bool* const covered = mask.row(y);
    const std::uint8_t* const row = uniform ? nullptr : ids.row(y);
    const auto id_at = [&](int x) { return row ? row[x] : *ids.data; };
    for (int x = 0; x < mask.width; ++x) {
      x = static_cast<int>(std::find(covered + x, covered + mask.width, true) - covered);
      if (x == mask.width) break;
      const Spot spot{at.x + x, at.y + y};
      const std::uint8_t id = id_at(x);
      const int most = std::min(kTile - spot.x % kTile, mask.width - x);
      // It has no branch for each cell, since in a speckled level those would be mispredicted.
      bool is_run = most >= kShortestRun;
      if (is_run) {
        for (int n = 1; n < kShortestRun; ++n) is_run &= covered[x + n] & (id_at(x + n) == id);
      }
      if (is_run) {
        auto length =
            static_cast<int>(std::find(covered + x, covered + x + most, false) - covered - x);
        if (row) {
          const auto is_same = [=](std::uint8_t other) { return other == id; };
          length = static_cast<int>(std::find_if_not(row + x, row + x + length, is_same) - row - x);
        }
        paint_run(cells, shades, spot, length, id, cuts);
        x += length - 1;
        continue;
      }
      const Cell cell = cells.fresh(id, spot.x, spot.y, shades);
      if (cells.rank[cells.index(spot.x, spot.y)] == kTerrain && cell.rank != kTerrain) {
        cuts.push_back(spot);
      }
      cells.put(spot.x, spot.y, cell);
    }
  }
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
