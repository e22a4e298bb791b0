#include "grid/words.hpp"
#include "recipes/kernels.hpp"

namespace pixelcore::recipes {

static_assert(kMaterialShift == words::kMaterialShift<std::uint16_t>);

bool forget_in(const Cells& cells, std::uint16_t* memory, Spot tile, bool adopt) {
  return words::prune_tile(cells, memory, tile, adopt, kUnsaved);
}

void forget(const Cells& cells, std::uint16_t* memory, View2D<bool> tiles, bool adopt) {
  words::prune(cells, memory, tiles, adopt, kUnsaved);
}

}  // namespace pixelcore::recipes
