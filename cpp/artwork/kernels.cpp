#include "artwork/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "grid/widest.hpp"
#include "grid/words.hpp"

namespace pixelcore::artwork {
namespace {

static_assert(std::endian::native == std::endian::little, "a word is copied as an RGBA pixel");

constexpr int kMaterialShift = words::kMaterialShift<std::uint32_t>;
constexpr std::uint32_t kColour = (1u << kMaterialShift) - 1;

// All ones where a word's colour still belongs to its cell, and otherwise zero.
std::uint32_t belongs(std::uint32_t word, std::uint8_t material, std::int8_t rank) {
  return 0u - ((rank == kTerrain) & (word >> kMaterialShift == material));
}

void show_run(const std::uint32_t* __restrict words, const std::uint8_t* __restrict material,
              const std::int8_t* __restrict rank, std::uint8_t* __restrict pixels, int count) {
  for (int x = 0; x < count; ++x) {
    const std::uint32_t shown = belongs(words[x], material[x], rank[x]);
    std::uint32_t pixel;
    std::memcpy(&pixel, pixels + 4 * x, 4);
    pixel = (pixel & ~shown) | ((words[x] | ~kColour) & shown);
    std::memcpy(pixels + 4 * x, &pixel, 4);
  }
}

}  // namespace

void prune(const Cells& cells, View2D<std::uint32_t> plane, View2D<bool> tiles, bool adopt) {
  words::prune(cells, plane.data, tiles, adopt, kUndrawn | kUnsaved);
}

void show(const Cells& cells, View2D<const std::uint32_t> words, View2D<const bool> tiles, Spot at,
          View2D<std::array<std::uint8_t, 4>> image) {
  const int right = at.x + image.width;
  with_widest_vectors(cells.vectors, [&] {
    for (int y = at.y; y < at.y + image.height; ++y) {
      for (int x = at.x, end; x < right; x = end) {
        end = std::min((tile_of(x) + 1) * kTile, right);
        if (!tiles.at(tile_of(x), tile_of(y))) continue;
        const auto i = cells.index(x, y);
        show_run(&words.at(x, y), cells.material + i, cells.rank + i,
                 reinterpret_cast<std::uint8_t*>(&image.at(x - at.x, y - at.y)), end - x);
      }
    }
  });
}

}  // namespace pixelcore::artwork
