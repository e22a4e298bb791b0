// A transition cell has nine samples on its fine side and four on its coarse side. The four are
// read where they stand, a quarter of a cell in, and not copied from the fine side's corners. So
// the strip follows the ground, where copies would leave a ledge on every slope.
#include "diorama/mesher.hpp"
#include "diorama/walls.hpp"

namespace pixelcore::diorama {
namespace {

// The mean of a loop's vertices, drawn into the cell if it would lie in one of the cell's sides.
Vec3 hub(const Patch& patch, std::span<const int> loop, bool flat, std::span<const Node> nodes) {
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    double mean = 0, centre = 0;
    for (const int vertex : loop) mean += patch.vertices[vertex][axis];
    for (const Node& node : nodes) centre += node.position()[axis];
    mean /= double(loop.size());
    centre /= double(nodes.size());
    result[axis] = float(flat ? mean + (centre - mean) / 4 : mean);
  }
  return result;
}

void add_cell(const Lattice& lattice, const CellShape& shape, std::span<const Node> nodes,
              unsigned walls, Patch& patch) {
  unsigned pattern = 0;
  for (int at = 0; at < shape.node_count; ++at) pattern |= unsigned{nodes[at].solid()} << at;
  if (pattern == 0 || (pattern + 1 == 1u << shape.node_count && !walls)) return;

  const auto node_vertex = [&](int node) { return patch.add_vertex(nodes[node].position(), true); };
  const auto edge_vertex = [&](int edge) {
    const CellEdge& ends = shape.edges[edge];
    return patch.add_vertex(lattice.crossing(nodes[ends.from], nodes[ends.to]), true);
  };
  for (const Loop& loop : shape.trace(pattern)) {
    std::vector<int> polygon;
    for (const int edge : loop.edges) polygon.push_back(edge_vertex(edge));
    if (loop.needs_hub) {
      const int middle = patch.add_vertex(hub(patch, polygon, loop.flat, nodes), false);
      polygon.push_back(polygon.front());
      polygon.insert(polygon.begin(), middle);
    }
    patch.add_fan(polygon, kTransition);
  }
  for (const CellFace& face : shape.faces) {
    if (walls >> face.side & 1) add_wall(patch, lattice, face, pattern, node_vertex, edge_vertex);
  }
}

// The planes that the finer neighbour has within one cell.
std::vector<int> finer_planes(int low, int high, int stride) {
  if (low + stride / 2 < high) return {low, low + stride / 2, high};
  return {low, high};
}

void add_side(const Lattice& lattice, const Pillar& pillar, int dx, int dz, Patch& patch) {
  const std::vector<int>& along = dx ? pillar.zs : pillar.xs;
  const int rim = dx > 0 ? pillar.cells_x() : dz > 0 ? pillar.cells_z() : 0;
  const auto is_wall = [&](int u) { return u == 0 || u == (dx ? lattice.size_z : lattice.size_x); };
  // With w pointing into the pillar, u runs backwards on two sides to stay right-handed.
  const bool backwards = dx < 0 || dz > 0;

  std::vector<Node> nodes;
  for (int cell = 0; cell + 1 < int(along.size()); ++cell) {
    std::vector<int> us = finer_planes(along[cell], along[cell + 1], pillar.stride);
    if (backwards) std::reverse(us.begin(), us.end());
    const unsigned walls = is_wall(us.front()) << kLowU | is_wall(us.back()) << kHighU;
    for (int j = 0; j < pillar.cells_y(); ++j) {
      const std::vector<int> ys = finer_planes(pillar.ys[j], pillar.ys[j + 1], pillar.stride);
      nodes.clear();
      for (const int y : ys) {
        for (const int u : us) {
          nodes.push_back(lattice.node(dx ? pillar.xs[rim] : u, y, dx ? u : pillar.zs[rim]));
        }
      }
      for (const int y : {ys.front(), ys.back()}) {
        for (const int end : {cell + backwards, cell + !backwards}) {
          const auto [x, z] = dx ? pillar.place(rim, end) : pillar.place(end, rim);
          nodes.push_back(lattice.node(x, y, z));
        }
      }
      add_cell(lattice, CellShape::get(int(us.size()) - 1, int(ys.size()) - 1), nodes, walls,
               patch);
    }
  }
}

}  // namespace

void add_transition_cells(const Lattice& lattice, const Pillar& pillar, Patch& patch) {
  constexpr int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  for (const auto& [dx, dz] : sides) {
    if (pillar.finer(dx, dz)) add_side(lattice, pillar, dx, dz, patch);
  }
}

}  // namespace pixelcore::diorama
