// Cell shapes, and the tables of the surface inside them.
//
// The contour on a face depends on that face's signs alone: each run of solid corners is cut off
// by one segment. Two cells that share a face therefore draw the same segments on it, and the
// surface has no cracks. No other edge of a triangle lies in a side of the cell, so each mesh
// edge has exactly two faces, and no triangle is flat or lies in a wall.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pixelcore::diorama {

// A cell has right-handed axes u, v and w, where v is up.
enum Side { kLowW, kHighW, kLowV, kHighU, kHighV, kLowU };

struct CellFace {
  Side side;
  std::vector<int> nodes;  // Counter-clockwise from outside.
  std::vector<int> edges;  // From each node to the next.
};

struct CellEdge {
  int from, to;
  unsigned sides;  // A bit for each side that it lies in.
};

// A closed contour, as the edges that it crosses.
struct Loop {
  std::vector<int> edges;
  bool needs_hub;  // A fan round a new vertex; otherwise a fan from the first edge.
  bool flat;       // It lies in one side of the cell.
};

// A box whose low-w side is split into `across` by `up` faces, each 1 or 2. Its nodes are that
// side's, row by row, and then the four of the high-w side. Unsplit, it is a regular cell. Split
// both ways, it is a transition cell; a size that is no multiple of the stride leaves the others.
class CellShape {
 public:
  static constexpr int kMaxNodes = 13, kMaxEdges = 28;
  static const CellShape& get(int across, int up);

  // The loops for a pattern that has a bit set for each solid node.
  std::vector<Loop> trace(unsigned pattern) const;

  int node_count;
  std::vector<CellFace> faces;
  std::vector<CellEdge> edges;

 private:
  CellShape(int across, int up);
  void add_face(Side side, std::vector<int> nodes);
  Loop triangulate(std::vector<int> loop) const;
};

// Calls `visit(entry, exit)` for each run of solid corners of a face that the contour crosses.
// Both are positions round the face: the run is the nodes after `entry`, up to `exit`.
template <class Visit>
void for_each_solid_run(const CellFace& face, unsigned pattern, Visit visit) {
  const int count = int(face.nodes.size());
  const auto next = [&](int at) { return at + 1 == count ? 0 : at + 1; };
  const auto solid = [&](int at) { return (pattern >> face.nodes[at] & 1) != 0; };
  for (int entry = 0; entry < count; ++entry) {
    if (solid(entry) || !solid(next(entry))) continue;
    int exit = next(entry);
    while (solid(next(exit))) exit = next(exit);
    visit(entry, exit);
  }
}

// A regular cell's triangles, packed for the inner loop. None needs a hub.
struct RegularCase {
  static constexpr int kMaxTriangles = 5;
  std::uint8_t count;
  std::array<std::array<std::uint8_t, 3>, kMaxTriangles> triangles;  // As edges of the cell.
};

const std::array<RegularCase, 256>& regular_cases();

}  // namespace pixelcore::diorama
