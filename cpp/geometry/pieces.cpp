#include "geometry/pieces.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "geometry/mesh.hpp"
#include "geometry/outline.hpp"

namespace pixelcore::geometry {
namespace {

constexpr int kMostVertices = 8;
// Flips only improve the shapes, so a budget can rule out their quadratic worst case.
constexpr int kFlipsPerEdge = 8;

bool in_circle(Point a, Point b, Point c, Point point) {
  a = a - point, b = b - point, c = c - point;
  return dot(a, a) * cross(b, c) + dot(b, b) * cross(c, a) + dot(c, c) * cross(a, b) > 0;
}

// Delaunay flips: the sweep leaves long slivers, which merge badly.
void fatten_triangles(Mesh& mesh) {
  std::vector<int> pending;
  for (int edge = mesh.outline_size(); edge < mesh.size(); edge += 2) pending.push_back(edge);
  for (int budget = kFlipsPerEdge * mesh.size(); budget > 0 && !pending.empty();) {
    const int edge = pending.back(), back = mesh.opposite(edge);
    pending.pop_back();
    const int rim[] = {mesh.next(edge), mesh.previous(edge), mesh.next(back), mesh.previous(back)};
    if (!in_circle(mesh.from(edge), mesh.from(back), mesh.from(rim[1]), mesh.from(rim[3])))
      continue;
    mesh.flip(edge);
    --budget;
    for (const int other : rim) {
      if (other >= mesh.outline_size()) pending.push_back(other);
    }
  }
}

int face_size(const Mesh& mesh, int first) {
  int size = 1;
  for (int edge = mesh.next(first); edge != first; edge = mesh.next(edge)) ++size;
  return size;
}

bool start_stays_convex(const Mesh& mesh, int diagonal) {
  return turn(mesh.from(mesh.previous(diagonal)), mesh.from(diagonal),
              mesh.to(mesh.next(mesh.opposite(diagonal)))) >= 0;
}

// Removes every diagonal that convexity can spare, longest first.
void merge_faces(Mesh& mesh) {
  std::vector<std::pair<std::int64_t, int>> diagonals;
  for (int edge = mesh.outline_size(); edge < mesh.size(); edge += 2) {
    const Point line = mesh.to(edge) - mesh.from(edge);
    diagonals.emplace_back(-dot(line, line), edge);
  }
  std::ranges::sort(diagonals);
  for (const auto& [_, edge] : diagonals) {
    const int back = mesh.opposite(edge);
    if (start_stays_convex(mesh, edge) && start_stays_convex(mesh, back) &&
        face_size(mesh, edge) + face_size(mesh, back) - 2 <= kMostVertices) {
      mesh.remove(edge);
    }
  }
}

// Calls `visit` with the corners of each face.
template <class Visit>
void for_each_face(const Mesh& mesh, Visit visit) {
  std::vector<std::uint8_t> seen(mesh.size());
  for (int first = 0; first < mesh.size(); ++first) {
    if (seen[first] || mesh.is_removed(first)) continue;
    Point corners[kMostVertices];
    std::size_t count = 0;
    for (int edge = first; !seen[edge]; edge = mesh.next(edge)) {
      seen[edge] = 1;
      if (turn(mesh.from(mesh.previous(edge)), mesh.from(edge), mesh.to(edge)) != 0) {
        corners[count++] = mesh.from(edge);
      }
    }
    visit(std::span<const Point>(corners, count));
  }
}

// Box2D drops corners within 0.16 cells of a chord, one after another, so a sliver would vanish.
// It becomes a parallelogram half a cell thick along its longest chord.
void append_thickened(std::span<const Point> face, std::vector<Point>& points) {
  Point from{}, chord{};
  for (std::size_t i = 0; i < face.size(); ++i) {
    for (std::size_t j = i + 1; j < face.size(); ++j) {
      const Point line = face[j] - face[i];
      if (dot(line, line) > dot(chord, chord)) from = face[i], chord = line;
    }
  }
  std::int64_t low = 0, high = 0;
  for (const Point corner : face) {
    low = std::min(low, cross(chord, corner - from));
    high = std::max(high, cross(chord, corner - from));
  }
  const std::int64_t thickness = high - low;  // times the chord's length
  const int sixteenths = face.size() == 3 ? 3 : 5;
  if (thickness * thickness >= sixteenths * sixteenths * dot(chord, chord) / 16) {
    points.insert(points.end(), face.begin(), face.end());
    return;
  }
  const Point across = std::abs(chord.x) >= std::abs(chord.y) ? Point{0, chord.x > 0 ? 1 : -1}
                                                              : Point{chord.y > 0 ? -1 : 1, 0};
  const Point near = from - across * (low == 0 ? 0 : high == 0 ? kHalfCell : kHalfCell / 2);
  const Point far = near + across * kHalfCell;
  points.insert(points.end(), {near, near + chord, far + chord, far});
}

}  // namespace

Paths triangles(Mask mask) {
  const Mesh mesh = triangulate(outlines(mask));
  Paths found;
  found.points.reserve(mesh.size()), found.starts.reserve(mesh.size() / 3 + 1);
  for (int edge = 0; edge < mesh.size(); ++edge) {
    if (edge > mesh.next(edge) || edge > mesh.previous(edge)) continue;
    for (const int side : {edge, mesh.next(edge), mesh.previous(edge)}) {
      found.points.push_back(mesh.from(side));
    }
    found.end_path();
  }
  return found;
}

Paths convex_pieces(Mask mask) {
  Mesh mesh = triangulate(outlines(mask));
  fatten_triangles(mesh);
  merge_faces(mesh);
  Paths found;
  for_each_face(mesh, [&](std::span<const Point> face) {
    append_thickened(face, found.points);
    found.end_path();
  });
  return found;
}

}  // namespace pixelcore::geometry
