// The connected pieces into which walls cut a block. Both liquids and wind keep to the largest.
#pragma once

#include <bit>

namespace pixelcore::fluids {

// The cells of a square of 4 by 4 are the bits of a mask, row by row. This gives those of `open`
// that can be reached from `seeds`.
inline unsigned reached_from(unsigned seeds, unsigned open) {
  for (unsigned before = 0; seeds != before;) {
    before = seeds;
    seeds =
        (seeds | seeds << 4 | seeds >> 4 | (seeds & 0x7777) << 1 | (seeds & 0xEEEE) >> 1) & open;
  }
  return seeds;
}

// Of equal pieces, it gives the first.
inline unsigned largest_piece_of(unsigned open) {
  unsigned largest = 0;
  while (open) {
    const unsigned piece = reached_from(open & (~open + 1), open);
    if (!largest || std::popcount(piece) > std::popcount(largest)) largest = piece;
    open ^= piece;
  }
  return largest;
}

}  // namespace pixelcore::fluids
