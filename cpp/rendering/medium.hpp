// What each block of cells does to light: how much it gives, how it tints it, and what it lets by.
#pragma once

#include "rendering/blocks.hpp"
#include "rendering/sheets.hpp"

namespace pixelcore::rendering {

// Four beams of this strength still add up to a `Level`.
constexpr int kBrightest = 0x3FFF;
// The emission of a block whose face has a light of 1 in the palette.
constexpr int kEmissionGain = 32;

// The way across a block is this much longer along its diagonal.
constexpr Level kDiagonalExcess = 27'146;

// A tint over a way that is longer by the share `excess`.
inline Level deepened(Level tint, Level excess) {
  return share_of(tint, static_cast<Level>(~share_of(static_cast<Level>(~tint), excess)));
}

// What one cell of a material does to light. rendering/optics.py builds the table.
struct Optics {
  std::uint16_t depth[3];  // in 4096ths, the power of e by which it dims red, green and blue
  std::uint8_t opaque;
  std::uint8_t dense;  // opaque or glowing: it hides the glow of cells behind it
};

// Each sheet has a value for each block of the window.
struct Medium {
  Sheets emission, tint;
  Sheet open_x, open_y;  // the share that passes its opaque cells, going sideways and vertically
  // The share of its light that shows in a solid block beside it: all if it glows, and otherwise
  // the share of its cells that are not opaque. A solid block is one where this is zero.
  Sheet spill;
};

constexpr int kMediumSheets = 9;

// Brings the blocks of the wanted tiles up to date.
void survey(const Cells& cells, const Palette& palette, const Optics* optics,
            View2D<const bool> wanted, const Medium& medium);

}  // namespace pixelcore::rendering
