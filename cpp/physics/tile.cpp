#include "physics/tile.hpp"

namespace pixelcore::physics {

std::optional<Tile> make_tile(b2WorldId world, const Outlines& chains, const Pair& corner,
                              std::span<const float> surfaces) {
  constexpr int kFewestVertices = 4;  // an edge and two ghosts
  const b2Vec2 position = metres(corner[0], corner[1]);
  std::optional<Tile> tile;
  std::vector<b2Vec2> points;
  std::vector<b2SurfaceMaterial> materials;
  for (std::size_t chain = 1; chain < chains.starts.size(); ++chain) {
    const std::size_t first = chains.starts[chain - 1], last = chains.starts[chain];
    if (last - first < kFewestVertices) continue;
    points.clear();
    materials.clear();
    for (std::size_t n = first; n < last; ++n) {
      points.push_back(metres(chains.coordinates[2 * n], chains.coordinates[2 * n + 1]));
      b2SurfaceMaterial& material = materials.emplace_back(b2DefaultSurfaceMaterial());
      material.friction = surfaces[kSurfaceColumns * n];
      material.restitution = surfaces[kSurfaceColumns * n + 1];
      // Box2D's tangent points back along the chain.
      material.tangentSpeed = -metres(surfaces[kSurfaceColumns * n + 2]);
    }
    if (!tile) {
      b2BodyDef body = b2DefaultBodyDef();
      body.position = position;
      tile = {b2CreateBody(world, &body), {position + points[0], position + points[0]}};
    }
    for (const b2Vec2 point : points) {
      tile->box = b2AABB_Union(tile->box, {position + point, position + point});
    }
    b2ChainDef definition = b2DefaultChainDef();
    definition.points = points.data();
    definition.materials = materials.data();
    definition.count = definition.materialCount = static_cast<int>(points.size());
    b2CreateChain(tile->handle, &definition);
  }
  return tile;
}

}  // namespace pixelcore::physics
