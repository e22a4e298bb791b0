// An orthographic triangle rasteriser. Corners snap to a fine grid and coverage is decided in
// integers, so no pixel falls between two triangles.
#pragma once

#include <cstdint>
#include <span>

#include "diorama/vector.hpp"

namespace pixelcore::diorama {

// Three rows that take a point to pixels right, pixels down and cells away.
struct Projection {
  std::array<std::array<float, 4>, 3> rows;

  Vec3 operator()(Vec3 point) const {
    Vec3 result;
    for (int axis = 0; axis < 3; ++axis) {
      result[axis] = dot({rows[axis][0], rows[axis][1], rows[axis][2]}, point) + rows[axis][3];
    }
    return result;
  }
};

struct Raster {
  int width, height;
  int* faces;     // The nearest front face at each pixel, or -1.
  float* depths;  // Infinite where there is none.
  Vec3* weights;  // Of that face's corners, or zero.
};

void rasterize(std::span<const Vec3> vertices, std::span<const Face> faces,
               const Projection& projection, Raster out);

// The point and the normal that each pixel shows: smooth on top, and flat on walls and floor.
void interpolate(std::span<const Vec3> vertices, std::span<const Vec3> normals,
                 std::span<const Face> faces, std::span<const std::uint8_t> roles,
                 std::span<const int> seen, std::span<const Vec3> weights,
                 std::span<Vec3> out_points, std::span<Vec3> out_normals);

}  // namespace pixelcore::diorama
