#pragma once

#include <cstdint>
#include <vector>

namespace pixelcore::geometry {

// Points are whole numbers of quarter cells, so every predicate is exact.
inline constexpr int kCell = 4;
inline constexpr int kHalfCell = kCell / 2;

struct Point {
  int x, y;

  friend bool operator==(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, int scale) { return {a.x * scale, a.y * scale}; }
};

inline std::int64_t dot(Point a, Point b) {
  return std::int64_t{a.x} * b.x + std::int64_t{a.y} * b.y;
}

inline std::int64_t cross(Point a, Point b) {
  return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x;
}

// Twice the signed area of a triangle: positive at an outline's convex corners.
inline std::int64_t turn(Point a, Point b, Point c) { return cross(b - a, c - a); }

// Polygons or chains, end to end: number i is points[starts[i]] up to points[starts[i + 1]].
struct Paths {
  std::vector<Point> points;
  std::vector<std::int32_t> starts{0};

  void end_path() { starts.push_back(static_cast<std::int32_t>(points.size())); }
};

}  // namespace pixelcore::geometry
