// A fire makes and ends flames and smoke by the ten thousand. This writes such cells without a
// branch, since which material comes next is a matter of chance.
#pragma once

#include <array>

#include "automaton/plane_copy.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

struct FluidRecipe {
  Cell cell;  // its look is the mask of the shade
  std::uint16_t marks;
  bool is_fluid, keeps_heat;
};

class FluidRecipes {
 public:
  explicit FluidRecipes(const Cells& cells) {
    for (int id = 0; id < cells.rules.count; ++id) {
      const Rule& rule = cells.rules[id];
      const Cell cell = cells.movable(static_cast<std::uint8_t>(id), kShade, rule.start_heat);
      recipes_[id] = {cell, static_cast<std::uint16_t>(kMoved | contents_of(rule)),
                      rule.state >= kLiquid, keeps_heat(rule)};
    }
  }

  const FluidRecipe& operator[](int material) const { return recipes_[material]; }

 private:
  std::array<FluidRecipe, kMaxMaterials> recipes_{};
};

class FluidMaker {
 public:
  FluidMaker(const Cells& cells, std::int64_t tick)
      : planes(cells), tiles_(cells.tiles), shades_(cells.dice(tick, Purpose::kShade)) {}

  // Only over a cell that is not fixed.
  void operator()(Spot at, const FluidRecipe& recipe, int heat) const {
    const auto i = planes.index(at.x, at.y);
    planes.material[i] = recipe.cell.material;
    planes.look[i] = shades_.byte(at.x, at.y) & recipe.cell.look;
    planes.rank[i] = recipe.cell.rank;
    planes.motion[i] = recipe.cell.motion;
    planes.heat[i] = static_cast<std::int16_t>(heat);
    tiles_.at(tile_of(at.x), tile_of(at.y)) |=
        static_cast<std::uint16_t>(recipe.marks | (heat != 0) * kWarm);
  }

  const PlaneCopy planes;

 private:
  View2D<std::uint16_t> tiles_;
  Dice shades_;
};

}  // namespace pixelcore::automaton
