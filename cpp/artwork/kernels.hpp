// The colours that terrain keeps from an image.
//
// A cell's word holds red, green and blue from its lowest byte up, and above them the material that
// the colour was laid on. A cell with no colour of its own has a word of zero.
#pragma once

#include <array>
#include <cstdint>

#include "grid/cells.hpp"

namespace pixelcore::artwork {

// Drops stale colours, as `words::prune` does.
void prune(const Cells& cells, View2D<std::uint32_t> plane, View2D<bool> tiles, bool adopt);

// Copies the colours in the flagged tiles to an image inside the window, with its corner at `at`.
// It leaves out any that `prune` would clear.
void show(const Cells& cells, View2D<const std::uint32_t> words, View2D<const bool> tiles, Spot at,
          View2D<std::array<std::uint8_t, 4>> image);

}  // namespace pixelcore::artwork
