// The chains of one tile of terrain, on a static body of their own.
#pragma once

#include <optional>

#include "physics/metres.hpp"

namespace pixelcore::physics {

struct Tile {
  b2BodyId handle;
  b2AABB box;
};

inline constexpr std::size_t kSurfaceColumns = 3;

// `surfaces` has a friction, a bounce and a speed for the edge that starts at each vertex. There is
// no tile if there is no chain.
std::optional<Tile> make_tile(b2WorldId world, const Outlines& chains, const Pair& corner,
                              std::span<const float> surfaces);

}  // namespace pixelcore::physics
