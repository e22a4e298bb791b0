// Walls and floor. A wall is the solid part of the outermost cells' faces, cut along the very
// segments that bound the top surface and through the same vertices, so the two always meet.
#pragma once

#include "diorama/cells.hpp"
#include "diorama/patch.hpp"

namespace pixelcore::diorama {

// `node_vertex` and `edge_vertex` give the patch's vertex for a node and for an edge of the cell.
template <class NodeVertex, class EdgeVertex>
void add_wall(Patch& patch, const Lattice& lattice, const CellFace& face, unsigned pattern,
              NodeVertex node_vertex, EdgeVertex edge_vertex) {
  std::array<int, 5> polygon;
  std::size_t size = 0;
  const auto finish = [&] {
    patch.add_fan({polygon.data(), size}, kWall);
    // The floor is a fan from its middle to the foot of each wall.
    for (std::size_t at = 0; at < size; ++at) {
      const int a = polygon[at], b = polygon[at + 1 == size ? 0 : at + 1];
      if (patch.vertices[a][1] != 0 || patch.vertices[b][1] != 0) continue;
      const Vec3 middle{float(lattice.size_x) / 2, 0, float(lattice.size_z) / 2};
      patch.add_face({b, a, patch.add_vertex(middle, true)}, kFloor);
    }
    size = 0;
  };

  if (std::ranges::all_of(face.nodes, [&](int node) { return pattern >> node & 1; })) {
    for (const int node : face.nodes) polygon[size++] = node_vertex(node);
    finish();
    return;
  }
  for_each_solid_run(face, pattern, [&](int entry, int exit) {
    polygon[size++] = edge_vertex(face.edges[entry]);
    for (int at = entry; at != exit;) {
      at = (at + 1) % int(face.nodes.size());
      polygon[size++] = node_vertex(face.nodes[at]);
    }
    polygon[size++] = edge_vertex(face.edges[exit]);
    finish();
  });
}

}  // namespace pixelcore::diorama
