// What a recipe makes of two cells. The search asks too, to tell whether anything could change.
#pragma once

#include <algorithm>

#include "recipes/kernels.hpp"

namespace pixelcore::recipes {

using Reactants = std::array<Reactant, 2>;

inline int material_of(const Book& book, Product product, const Reactants& both, int side) {
  const int material = product.material == kRemembered ? both[0].memory : product.material;
  return material == kUnchanged || material >= book.count ? both[side].material : material;
}

// The memory of one side, once it is of this material.
inline int memory_of(const Cells& cells, const Book& book, const Outcome& outcome,
                     const Reactants& both, int side, int material) {
  if (cells.rules[material].state != kSolid) return 0;
  const int own = material == both[side].material ? both[side].memory : book.new_memory[material];
  const int sources[] = {
      own, 0, both[0].memory, both[1].memory, both[0].material, both[1].material};
  return std::clamp(sources[outcome.memory_source] + outcome.memory_offset, 0, 255);
}

}  // namespace pixelcore::recipes
