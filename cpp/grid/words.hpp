// Planes that keep something for cells of terrain, as core/words.py explains.
#pragma once

#include <algorithm>

#include "grid/cells.hpp"
#include "grid/widest.hpp"

namespace pixelcore::words {

// The material that a word was given to is its top byte.
template <class Word>
constexpr int kMaterialShift = 8 * (sizeof(Word) - 1);

// The planes are padded to whole tiles, so each row is a whole tile wide.
template <bool kAdopt, class Word>
bool prune_rows(const Cells& cells, Word* plane, Spot corner, std::uint16_t marks) {
  constexpr Word kValue = (Word{1} << kMaterialShift<Word>)-1;
  Word kept = 0, changed = 0;
  for (int y = corner.y; y < std::min(corner.y + kTile, cells.height); ++y) {
    const std::uint8_t* __restrict material = cells.material + cells.index(corner.x, y);
    const std::int8_t* __restrict rank = cells.rank + cells.index(corner.x, y);
    Word* __restrict row = plane + cells.index(corner.x, y);
    Word any = 0;
    for (int x = 0; x < kTile; ++x) any |= row[x];
    if (!any) continue;
    for (int x = 0; x < kTile; ++x) {
      const auto own =
          static_cast<Word>(Word{material[x]} << kMaterialShift<Word> | (row[x] & kValue));
      const bool stays = (rank[x] == kTerrain) & (kAdopt ? row[x] != 0 : row[x] == own);
      const Word word = stays ? own : Word{0};
      changed |= word ^ row[x];
      kept |= word;
      row[x] = word;
    }
  }
  if (changed) cells.mark(corner.x, corner.y, marks);
  return kept;
}

// Zeroes the words of one tile whose cells are no longer terrain of their material, and says
// whether a word remains. With `adopt`, words first take their cells' materials. If any changes,
// the tile gets `marks`. `plane` is indexed as the cells are.
template <class Word>
bool prune_tile(const Cells& cells, Word* plane, Spot tile, bool adopt, std::uint16_t marks) {
  return with_widest_vectors(cells.vectors, [&] {
    const Spot corner = {tile.x * kTile, tile.y * kTile};
    return adopt ? prune_rows<true>(cells, plane, corner, marks)
                 : prune_rows<false>(cells, plane, corner, marks);
  });
}

// The same for each flagged tile. A flag stays set only if a word remains.
template <class Word>
void prune(const Cells& cells, Word* plane, View2D<bool> tiles, bool adopt, std::uint16_t marks) {
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x) {
      if (tiles.at(x, y)) tiles.at(x, y) = prune_tile(cells, plane, {x, y}, adopt, marks);
    }
  }
}

}  // namespace pixelcore::words
