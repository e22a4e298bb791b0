#pragma once

#include <span>

#include "rendering/blocks.hpp"

namespace pixelcore::rendering {

// The first and last rows of the scenery repeat above and below it, this many at a time.
constexpr int kSceneryRepeat = 128;

// Pictures of one size, whose corner is at the cell `corner`. `props` and `own` may be empty.
struct Layers {
  Spot corner;
  View2D<Rgba> picture;
  View2D<const Rgba> props;  // drawn over the scenery and behind matter
  View2D<const Rgba> own;    // cells' own colours, read only for terrain and bodies
};

// Its width is a multiple of a tile, and its first row is at the world's row `top`. With no sheet,
// the picture starts transparent, and its colours come out multiplied by their alpha.
struct Scenery {
  View2D<const Rgba> sheet;
  std::int64_t top;
};

// `ambient` is out of 255. With no field, the picture is in full daylight.
struct Lighting {
  LightField field;
  std::uint8_t ambient = 255;
};

// Draws the wanted tiles, as far as they lie in the picture, and leaves its other pixels alone.
void draw(const Cells& cells, const Palette& palette, const Scenery& scenery,
          std::span<const Grain> grains, View2D<const bool> wanted, const Layers& layers,
          const Lighting& lighting);

}  // namespace pixelcore::rendering
