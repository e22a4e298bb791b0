#include "geometry/pieces.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "geometry/mesh.hpp"
#include "geometry/outline.hpp"

namespace pixelcore::geometry {
namespace {

constexpr int kMostVertices = 8;
// A piece is the hull of a face. Covering shallow dents saves a quarter of the pieces, and the
// outline, itself within half a cell of the mask, stays within one.
constexpr int kDeepestDent = kHalfCell;
constexpr int kLongFlat = 4 * kCell;
constexpr int kLargestFace = 32;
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

// Which vertices end a long level or upright stretch of outline.
std::vector<std::uint8_t> flat_ends(const Paths& loops) {
  std::vector<std::uint8_t> ends(loops.points.size());
  for (std::size_t loop = 0; loop + 1 < loops.starts.size(); ++loop) {
    for (int b = loops.starts[loop], a = loops.starts[loop + 1] - 1; b < loops.starts[loop + 1];
         a = b++) {
      const Point line = loops.points[b] - loops.points[a];
      if (line.x * line.y == 0 && std::abs(line.x + line.y) >= kLongFlat) ends[a] = ends[b] = 1;
    }
  }
  return ends;
}

// A face's edges from its leftmost vertex round to it again, and which of them start a hull edge.
struct Face {
  int edges[2 * kLargestFace];
  int hull[2 * kLargestFace];
  int size = 0, corners = 0;

  void extend(const Mesh& mesh, int first, int end) {
    for (int edge = first; edge != end; edge = mesh.next(edge)) edges[size++] = edge;
  }

  void find_hull(const Mesh& mesh) {
    const auto position = [&](int edge) { return std::pair(mesh.from(edge).x, mesh.from(edge).y); };
    std::rotate(edges, std::ranges::min_element(edges, edges + size, {}, position), edges + size);
    edges[size] = edges[0];
    const auto at = [&](int i) { return mesh.from(edges[i]); };
    hull[0] = 0;
    for (int i = 1; i <= size; hull[++corners] = i++) {
      while (corners > 0 && turn(at(hull[corners - 1]), at(hull[corners]), at(i)) <= 0) --corners;
    }
  }
};

// Whether the hull covers only dents that are shallow, and leaves long flats where they are.
bool hull_fits(const Mesh& mesh, const Face& face, std::span<const std::uint8_t> flat_end) {
  for (int corner = 0; corner < face.corners; ++corner) {
    const int first = face.hull[corner], last = face.hull[corner + 1];
    const Point from = mesh.from(face.edges[first]), line = mesh.from(face.edges[last]) - from;
    for (int i = first + 1; i < last; ++i) {
      const Point offset = mesh.from(face.edges[i]) - from;
      const std::int64_t depth = cross(line, offset), along = dot(line, offset);
      const int allowed = flat_end[mesh.vertex(face.edges[i])] ? 0 : kDeepestDent;
      if (depth < 0 || depth * depth > allowed * allowed * dot(line, line)) return false;
      if (along < 0 || along > dot(line, line)) return false;
    }
  }
  return true;
}

// Removes every diagonal that it can. The shortest go first, to merge the rim's small triangles.
void merge_faces(Mesh& mesh, std::span<const std::uint8_t> flat_end) {
  std::vector<std::int64_t> order;
  for (int edge = mesh.outline_size(); edge < mesh.size(); edge += 2) {
    const Point line = mesh.to(edge) - mesh.from(edge);
    order.push_back(dot(line, line) << 32 | edge);
  }
  std::ranges::sort(order);
  for (const std::int64_t key : order) {
    const int edge = static_cast<int>(key & 0xffffffff), back = mesh.opposite(edge);
    Face face;
    face.extend(mesh, mesh.next(edge), edge);
    if (std::find(face.edges, face.edges + face.size, back) != face.edges + face.size) continue;
    face.extend(mesh, mesh.next(back), back);
    if (face.size > kLargestFace) continue;
    face.find_hull(mesh);
    if (face.corners >= 3 && face.corners <= kMostVertices && hull_fits(mesh, face, flat_end))
      mesh.remove(edge);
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
  const Paths loops = outlines(mask);
  Mesh mesh = triangulate(loops);
  fatten_triangles(mesh);
  merge_faces(mesh, flat_ends(loops));
  Paths found;
  std::vector<std::uint8_t> seen(mesh.size());
  for (int first = 0; first < mesh.size(); ++first) {
    if (seen[first] || mesh.is_removed(first)) continue;
    Face face;
    face.edges[face.size++] = first;
    face.extend(mesh, mesh.next(first), first);
    face.find_hull(mesh);
    for (int i = 0; i < face.size; ++i) seen[face.edges[i]] = 1;
    Point corners[kMostVertices];
    for (int i = 0; i < face.corners; ++i) corners[i] = mesh.from(face.edges[face.hull[i]]);
    append_thickened(std::span(corners, face.corners), found.points);
    found.end_path();
  }
  return found;
}

}  // namespace pixelcore::geometry
