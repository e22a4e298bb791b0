#pragma once

#include "automaton/selection.hpp"

namespace pixelcore::bodies {

// How many threads a pass over so many pixels of bodies is worth.
inline int threads_for_pixels(const Cells& cells, std::int64_t pixels) {
  return automaton::threads_for(cells, static_cast<int>((pixels - 1) / (kTile * kTile) + 1));
}

}  // namespace pixelcore::bodies
