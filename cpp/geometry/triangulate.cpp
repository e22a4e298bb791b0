// A sweep in raster order. Each stretch of solid that the sweep line crosses is a bay. Above the
// line, all of a bay is cut into triangles up to a front with no convex corner, so the front's
// newest vertex can be seen from anywhere in the bay.
#include <algorithm>

#include "geometry/mesh.hpp"

namespace pixelcore::geometry {
namespace {

struct Bay {
  Point right_top, right_bottom;  // the outline edge that bounds it on the right
  int newest;                     // the edge that leaves the front's newest vertex
};

// The sweep's order. Coordinates are below 2^16.
std::uint32_t raster(Point point) { return static_cast<std::uint32_t>(point.y) << 16 | point.x; }

// Cuts off the ears that follow `edge`, and returns the edge that now leaves its start.
int cut_ears_after(Mesh& mesh, int edge) {
  const Point apex = mesh.from(edge);
  while (true) {
    const int beyond = mesh.next(mesh.next(edge));
    const Point far = mesh.from(beyond);
    if (raster(far) >= raster(apex) || turn(apex, mesh.to(edge), far) <= 0) return edge;
    if (mesh.next(beyond) == edge) return edge;
    edge = mesh.connect(edge, beyond);
  }
}

// Cuts off the ears that lead up to the start of `edge`.
void cut_ears_before(Mesh& mesh, int edge) {
  const Point apex = mesh.from(edge);
  while (true) {
    const int beyond = mesh.previous(mesh.previous(edge));
    const Point far = mesh.from(beyond);
    if (raster(far) >= raster(apex) || turn(far, mesh.to(beyond), apex) <= 0) return;
    mesh.connect(beyond, edge);
  }
}

}  // namespace

Mesh triangulate(const Paths& loops) {
  Mesh mesh(loops);
  std::vector<std::uint64_t> order(loops.points.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = std::uint64_t{raster(loops.points[i])} << 32 | i;
  }
  std::ranges::sort(order);

  std::vector<Bay> bays;
  for (const std::uint64_t key : order) {
    // No diagonal reaches a vertex before the sweep does, so its links are still the outline's.
    const int edge = static_cast<int>(key & 0xffffffff);
    const Point here = mesh.from(edge), before = mesh.from(mesh.previous(edge));
    const Point after = mesh.to(edge);
    const bool from_above = raster(before) < raster(here), to_above = raster(after) < raster(here);
    const bool convex = turn(before, here, after) > 0;
    const auto bay = std::ranges::partition_point(
        bays, [&](const Bay& b) { return turn(b.right_top, b.right_bottom, here) < 0; });

    if (from_above && to_above && convex) {
      cut_ears_after(mesh, edge);
      bays.erase(bay);
    } else if (from_above && to_above) {
      cut_ears_before(mesh, edge);
      bays.erase(bay)->newest = cut_ears_after(mesh, edge);
    } else if (from_above) {
      cut_ears_before(mesh, edge);
      *bay = {here, after, edge};
    } else if (to_above) {
      bay->newest = cut_ears_after(mesh, edge);
    } else {
      if (!convex) {
        const int bridge = mesh.connect(edge, bay->newest);
        cut_ears_before(mesh, edge);
        bay->newest = cut_ears_after(mesh, bridge);
      }
      bays.insert(bay, {here, after, edge});
    }
  }
  return mesh;
}

}  // namespace pixelcore::geometry
