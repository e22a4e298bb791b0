// The last step of a picture: what was drawn is enlarged, and laid over the user's background.
#pragma once

#include "rendering/rows.hpp"

namespace pixelcore::rendering {

// RGB or RGBA with straight alpha, the size of the picture, or a single pixel that fills it.
struct Background {
  const std::uint8_t* bytes = nullptr;
  int channels = 4;
  bool is_plain = false;
};

// `drawn` has its corner at the cell `at` of the picture, and round it all is transparent. Its
// colours are multiplied by their alpha, and exceed it where they glow. With no background, they
// are taken as they are. The background may be the picture itself.
void compose(const Cells& cells, View2D<const Rgba> drawn, Spot at, int scale,
             const Background& background, View2D<Rgba> picture);

}  // namespace pixelcore::rendering
