// Each edge between a solid and an open cell belongs to the tile of the open one. Where a surface
// passes from one tile to another, both work out the joint from the 4×4 cells round that corner,
// which both can see, so their chains meet exactly.
#include "geometry/terrain.hpp"

#include <bitset>

#include "geometry/smoothing.hpp"

namespace pixelcore::geometry {
namespace {

constexpr int kRamp = 8;

// One cell's length of surface.
struct Edge {
  Point start;
  int heading;

  Point end() const { return start + kSteps[heading]; }
  Point middle() const { return start * kCell + kSteps[heading] * kHalfCell; }
  Point open_cell() const { return cell_ahead(start, heading + 3); }
};

struct Joint {
  Point point;
  int shift;  // along the path, from the corner where the tiles' edges meet
  Point ghost_before, ghost_after;
};

class Tile {
 public:
  Tile(Mask solid, int margin) : solid_(solid), margin_(margin) {}

  Paths chains() {
    std::vector<Edge> edges;
    for (int y = 0; y < kTerrainTile; ++y) {
      for (int x = 0; x < kTerrainTile; ++x) {
        if (is_solid({x, y})) continue;
        for (int heading = 0; heading < 4; ++heading) {
          if (!is_solid(Point{x, y} + kSteps[(heading + 1) & 3])) continue;
          edges.push_back({Point{x, y} - cell_ahead({}, heading + 3), heading});
        }
      }
    }
    for (const Edge edge : edges) {
      if (!owns(previous(edge))) add_open_chain(edge);
    }
    for (const Edge edge : edges) {
      if (!traced_[index(edge)] && turn_in(edge) != 0) add_loop(edge);
    }
    return std::move(chains_);
  }

 private:
  bool is_solid(Point cell) const { return solid_.row(cell.y + margin_)[cell.x + margin_] != 0; }

  // Concave turns come first, so that cells which share only a corner form one wall.
  int turn_between(Point outer, Point inner) const {
    return is_solid(outer) ? -1 : is_solid(inner) ? 0 : 1;
  }
  int turn_out(Edge e) const {
    return turn_between(cell_ahead(e.end(), e.heading + 3), cell_ahead(e.end(), e.heading));
  }
  int turn_in(Edge e) const {
    return turn_between(cell_ahead(e.start, e.heading + 2), cell_ahead(e.start, e.heading + 1));
  }
  Edge next(Edge edge) const { return {edge.end(), (edge.heading + turn_out(edge)) & 3}; }
  Edge previous(Edge edge) const {
    const int heading = (edge.heading - turn_in(edge)) & 3;
    return {edge.start - kSteps[heading], heading};
  }
  bool is_step(Edge edge) const { return turn_in(edge) * turn_out(edge) < 0; }

  static bool owns(Edge edge) {
    const Point cell = edge.open_cell();
    return cell.x >= 0 && cell.x < kTerrainTile && cell.y >= 0 && cell.y < kTerrainTile;
  }
  static int index(Edge edge) {
    return (edge.open_cell().y * kTerrainTile + edge.open_cell().x) * 4 + edge.heading;
  }

  Joint joint(Edge in, Edge out) const {
    const Edge before = previous(in), after = next(out);
    Point point = out.start * kCell;
    if (in.heading == out.heading) {
      // A ramp to a step one cell away has already left the cell edge here.
      const int lean = (turn_in(in) != 0 && is_step(before) ? turn_in(in) : 0) +
                       (turn_out(out) != 0 && is_step(after) ? turn_out(out) : 0);
      if (lean == 1 || lean == -1) point = point + kSteps[(in.heading + lean) & 3];
      return {point, 0, point - kSteps[in.heading] * kCell, point + kSteps[in.heading] * kCell};
    }
    if (is_step(in)) return {in.middle(), -kHalfCell, before.middle(), out.middle()};
    if (is_step(out)) return {out.middle(), kHalfCell, in.middle(), after.middle()};
    return {point, 0, in.start * kCell, out.end() * kCell};
  }

  void extend(Edge edge) {
    if (sides_.empty() || sides_.back().heading != edge.heading) {
      sides_.push_back({edge.start, edge.heading, 0, turn_in(edge), 0, false});
    }
    ++sides_.back().length;
    sides_.back().turn_out = turn_out(edge);
  }

  void add_open_chain(Edge first) {
    sides_.clear();
    extend(previous(first));
    Edge last = first, beyond = first;
    int length = 0;
    for (; owns(beyond); last = beyond, beyond = next(beyond), ++length) {
      traced_[index(beyond)] = true;
      extend(beyond);
    }
    extend(beyond);
    // A side that runs out of sight is taken to be long.
    const int lead = sides_.front().turn_in == 0 ? 2 * kRamp : 0;
    sides_.front().start = sides_.front().start - kSteps[sides_.front().heading] * lead;
    sides_.front().length += lead;
    if (sides_.back().turn_out == 0) sides_.back().length += 2 * kRamp;

    const Joint head = joint(previous(first), first), tail = joint(last, beyond);
    const int from = (lead + 1) * kCell + head.shift, to = (lead + 1 + length) * kCell + tail.shift;
    if (from >= to) return;
    place_stations(sides_, false, kRamp, stations_);
    std::erase_if(stations_,
                  [&](const Station& s) { return s.distance <= from || s.distance >= to; });
    stations_.insert(stations_.begin(), {head.point, from, 0, Role::kPinned});
    stations_.push_back({tail.point, to, 0, Role::kPinned});
    chains_.points.push_back(head.ghost_before);
    simplify_open(stations_, chains_.points);
    chains_.points.insert(chains_.points.end(), {tail.point, tail.ghost_after});
    chains_.end_path();
  }

  void add_loop(Edge first) {
    sides_.clear();
    for (Edge edge = first; !traced_[index(edge)]; edge = next(edge)) {
      traced_[index(edge)] = true;
      extend(edge);
    }
    place_stations(sides_, true, kRamp, stations_);
    std::vector<Point> loop;
    simplify_closed(stations_, loop);
    chains_.points.insert(chains_.points.end(), loop.begin(), loop.end());
    chains_.points.insert(chains_.points.end(), loop.begin(), loop.begin() + 3);
    chains_.end_path();
  }

  Mask solid_;
  int margin_;
  std::bitset<4 * kTerrainTile * kTerrainTile> traced_;
  std::vector<Side> sides_;
  std::vector<Station> stations_;
  Paths chains_;
};

}  // namespace

Paths terrain_chains(Mask solid, int margin) { return Tile(solid, margin).chains(); }

}  // namespace pixelcore::geometry
