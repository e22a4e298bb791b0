// Gas is sparse, and cell by cell it looks like confetti. Each gas cell therefore tints its eight
// neighbours, and each flame adds to a taller patch, so that they join into clouds and tongues.
#pragma once

#include "rendering/palette.hpp"

namespace pixelcore::rendering {

// What lies over each gas cell of a tile: colours already multiplied by their alpha.
using Plumes = std::array<Row, kTile>;

// Gives false, and leaves `plumes` alone, if there is no gas near the tile.
bool find_plumes(const Cells& cells, const Palette& palette, Spot tile, Plumes& plumes);

}  // namespace pixelcore::rendering
