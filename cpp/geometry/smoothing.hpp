// Turns a path along cell edges into a few straight lines.
#pragma once

#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace pixelcore::geometry {

// Headings count quarter turns from +x. A path has solid cells towards its heading + 1.
inline constexpr Point kSteps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// The cell ahead of a cell corner, on the solid side of a path with this heading.
inline Point cell_ahead(Point corner, int heading) {
  constexpr Point kOffsets[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
  return corner + kOffsets[heading & 3];
}

// A straight stretch of a path, in cells.
struct Side {
  Point start;
  int heading;
  int length;
  int turn_in, turn_out;  // 1 at a convex corner, -1 at a concave one, 0 if unknown
  bool ends_at_saddle;
};

enum class Role : std::uint8_t { kGate, kOptional, kPinned };

// A point of the path that the lines must pass near, may bend at, or must bend at.
struct Station {
  Point point;
  int distance;  // along the path
  std::uint8_t heading;
  Role role;
};

// A one-cell step becomes a ramp that reaches at most `ramp` cells to either side.
void place_stations(std::span<const Side> sides, bool closed, int ramp,
                    std::vector<Station>& stations);

// Appends the vertices from the first station to the last, which is left out.
void simplify_open(std::span<const Station> stations, std::vector<Point>& vertices);

// Appends the vertices of a loop. Reorders `stations`.
void simplify_closed(std::vector<Station>& stations, std::vector<Point>& vertices);

}  // namespace pixelcore::geometry
