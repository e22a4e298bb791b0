#include "automaton/fluid_maker.hpp"

#include <algorithm>

#include "automaton/plane_copy.hpp"

namespace pixelcore::automaton {
namespace {

// How far down its list each loop prefetches.
constexpr int kRemainsAhead = 16, kTonguesAhead = 12;

void write(const PlaneCopy& planes, std::ptrdiff_t i, const Cell& cell, int shade, int heat) {
  planes.material[i] = cell.material;
  planes.look[i] = static_cast<std::uint8_t>(shade & cell.look);
  planes.rank[i] = cell.rank;
  planes.motion[i] = cell.motion;
  planes.heat[i] = static_cast<std::int16_t>(heat);
}

}  // namespace

FluidMaker::FluidMaker(const Cells& cells, std::int64_t tick)
    : cells_(cells), shades_(cells.dice(tick, Purpose::kShade)) {
  for (int id = 0; id < cells.rules.count; ++id) {
    const Rule& rule = cells.rules[id];
    const int marks = kMoved | contents_of(rule) | (rule.start_heat ? kWarm : 0);
    recipes_[id] = {cells.movable(static_cast<std::uint8_t>(id), kShade, rule.start_heat),
                    static_cast<std::uint16_t>(marks), rule.state >= kLiquid, keeps_heat(rule)};
  }
}

void FluidMaker::leave(std::span<const Remains> all, int band) const {
  const PlaneCopy planes = PlaneCopy(cells_).from(cells_.index(0, band * kTile));
  for (std::size_t n = 0; n < all.size(); ++n) {
    const Remains& remains = all[n];
    planes.prefetch_cell(all[std::min(n + kRemainsAhead, all.size() - 1)].cell);
    const Recipe& recipe = recipes_[remains.material];
    const int kept = std::clamp(planes.heat[remains.cell] + remains.heat_bias, kMinHeat, kMaxHeat);
    write(planes, remains.cell, recipe.cell, remains.shade,
          recipe.cell.heat + recipe.keeps_heat * kept);
  }
}

void FluidMaker::send(std::span<const Tongue> tongues) const {
  const PlaneCopy planes(cells_);
  const View2D<std::uint16_t> tiles = cells_.tiles;
  const Dice shades = shades_;
  for (std::size_t n = 0; n < tongues.size(); ++n) {
    const auto [root, fuel, length] = tongues[n];
    const Spot soon = tongues[std::min(n + kTonguesAhead, tongues.size() - 1)].root;
    planes.prefetch_cell(planes.index(soon.x, soon.y));
    const Recipe& flame = recipes_[cells_.rules[fuel].flame];
    const int x = root.x, end = root.y - length;
    std::ptrdiff_t i = planes.index(x, root.y);
    for (int y = root.y; planes.rank[i] == planes.air_rank; i -= planes.stride) {
      if (flame.is_fluid) [[likely]] {
        write(planes, i, flame.cell, shades.byte(x, y), flame.cell.heat);
        tiles.at(tile_of(x), tile_of(y)) |= flame.marks;
      } else {
        cells_.put(x, y, cells_.released(flame.cell.material, x, y, shades_));
      }
      if (--y == end) break;
    }
  }
}

}  // namespace pixelcore::automaton
