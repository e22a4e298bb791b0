// A smoothed edge runs over many cells. It is sampled once for each, a little way into the ground.
#include "geometry/coating.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/terrain.hpp"

namespace pixelcore::geometry {
namespace {

// In cells behind an edge, in the order in which they are tried. A ramp can run above its cells.
constexpr double kDepths[] = {0.5, 1.25, -0.25};

class Coater {
 public:
  Coater(Mask surfaces, int margin) : surfaces_(surfaces), margin_(margin) {
    for (int y = 0; y < surfaces.height && !current_; ++y) {
      current_ = *std::max_element(surfaces.row(y), surfaces.row(y) + surfaces.width);
    }
  }

  void add_vertex(Point point) { add(point.x, point.y); }

  // Adds its start, and a vertex at each change of surface along it.
  void add_edge(Point from, Point to) {
    const Point way = to - from;
    const int parts = std::max(std::max(std::abs(way.x), std::abs(way.y)) / kCell, 1);
    for (int part = 0; part < parts; ++part) {
      const std::uint8_t before = current_;
      sample(from, way, (part + 0.5) / parts);
      if (part && current_ == before) continue;
      add(from.x + 1.0 * way.x * part / parts, from.y + 1.0 * way.y * part / parts);
    }
  }

  CoatedChains chains;

 private:
  void add(double x, double y) {
    chains.coordinates.insert(chains.coordinates.end(),
                              {static_cast<float>(x / kCell), static_cast<float>(y / kCell)});
    chains.surfaces.push_back(current_);
  }

  // Where it finds no solid cell, the last surface goes on.
  void sample(Point from, Point way, double share) {
    const double length = std::max({std::abs(way.x), std::abs(way.y), 1});
    for (const double depth : kDepths) {
      const double x = (from.x + way.x * share) / kCell - depth * way.y / length;
      const double y = (from.y + way.y * share) / kCell + depth * way.x / length;
      const int column = static_cast<int>(std::floor(x)) + margin_;
      const int row = static_cast<int>(std::floor(y)) + margin_;
      if (surfaces_.contains(column, row) && surfaces_.at(column, row)) {
        current_ = surfaces_.at(column, row);
        return;
      }
    }
  }

  Mask surfaces_;
  int margin_;
  std::uint8_t current_ = 0;
};

}  // namespace

CoatedChains coated_chains(Mask surfaces, int margin) {
  const auto [points, starts] = terrain_chains(surfaces, margin);
  Coater coater(surfaces, margin);
  for (std::size_t chain = 1; chain < starts.size(); ++chain) {
    const int first = starts[chain - 1], last = starts[chain] - 1;
    // Nothing touches the edges to the two ghosts.
    coater.add_vertex(points[first]);
    for (int n = first + 1; n < last - 1; ++n) coater.add_edge(points[n], points[n + 1]);
    coater.add_vertex(points[last - 1]);
    coater.add_vertex(points[last]);
    coater.chains.starts.push_back(static_cast<std::int32_t>(coater.chains.surfaces.size()));
  }
  return std::move(coater.chains);
}

}  // namespace pixelcore::geometry
