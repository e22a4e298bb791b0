#pragma once

#include "geometry/bit_rows.hpp"
#include "geometry/point.hpp"

namespace pixelcore::geometry {

inline constexpr int kTerrainTile = 32;
inline constexpr int kTerrainMargin = 2;

// The surfaces that face a tile's open cells, as chains that begin and end with a ghost vertex.
// `solid` is the tile and `margin` cells round it; `margin` is at least kTerrainMargin.
Paths terrain_chains(Mask solid, int margin);

}  // namespace pixelcore::geometry
