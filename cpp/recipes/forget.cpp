#include <algorithm>

#include "grid/widest.hpp"
#include "recipes/kernels.hpp"

namespace pixelcore::recipes {
namespace {

// The planes are padded to whole tiles, so each row is a whole tile wide.
template <bool kAdopt>
bool forget_in_tile(const Cells& cells, std::uint16_t* memory, Spot corner) {
  std::uint16_t kept = 0, changed = 0;
  for (int y = corner.y; y < std::min(corner.y + kTile, cells.height); ++y) {
    const std::uint8_t* __restrict material = cells.material + cells.index(corner.x, y);
    const std::int8_t* __restrict rank = cells.rank + cells.index(corner.x, y);
    std::uint16_t* __restrict row = memory + cells.index(corner.x, y);
    std::uint16_t any = 0;
    for (int x = 0; x < kTile; ++x) any |= row[x];
    if (!any) continue;
    for (int x = 0; x < kTile; ++x) {
      const auto own = static_cast<std::uint16_t>(material[x] << kMaterialShift | (row[x] & 0xFF));
      const bool stays = (rank[x] == kTerrain) & (kAdopt ? row[x] != 0 : row[x] == own);
      const std::uint16_t word = stays ? own : std::uint16_t{0};
      changed |= word ^ row[x];
      kept |= word;
      row[x] = word;
    }
  }
  if (changed) cells.mark(corner.x, corner.y, kUnsaved);
  return kept;
}

}  // namespace

bool forget_in(const Cells& cells, std::uint16_t* memory, Spot tile, bool adopt) {
  return with_widest_vectors(cells.vectors, [&] {
    const Spot corner = {tile.x * kTile, tile.y * kTile};
    return adopt ? forget_in_tile<true>(cells, memory, corner)
                 : forget_in_tile<false>(cells, memory, corner);
  });
}

void forget(const Cells& cells, std::uint16_t* memory, View2D<bool> tiles, bool adopt) {
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x) {
      if (tiles.at(x, y)) tiles.at(x, y) = forget_in(cells, memory, {x, y}, adopt);
    }
  }
}

}  // namespace pixelcore::recipes
