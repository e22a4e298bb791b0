#include "diorama/raster.hpp"

#include <limits>
#include <vector>

#include "diorama/patch.hpp"

namespace pixelcore::diorama {
namespace {

constexpr int kShift = 8, kPixel = 1 << kShift;
constexpr int kFar = 1 << 29;  // Products of two differences still fit in 64 bits.

// In 256ths of a pixel, from the centre of the first pixel.
struct Corner {
  int x, y;
  float depth;
};

std::int64_t twice_area(Corner a, Corner b, int x, int y) {
  return std::int64_t{b.y - a.y} * (x - a.x) - std::int64_t{b.x - a.x} * (y - a.y);
}

void draw(int face, Corner a, Corner b, Corner c, Raster out) {
  const std::int64_t area = twice_area(a, b, c.x, c.y);
  if (area <= 0) return;
  const int left = std::max(0, (std::min({a.x, b.x, c.x}) + kPixel - 1) >> kShift);
  const int top = std::max(0, (std::min({a.y, b.y, c.y}) + kPixel - 1) >> kShift);
  const int right = std::min(out.width - 1, std::max({a.x, b.x, c.x}) >> kShift);
  const int bottom = std::min(out.height - 1, std::max({a.y, b.y, c.y}) >> kShift);
  const float share = 1 / float(area);
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const std::int64_t u = twice_area(b, c, x * kPixel, y * kPixel);
      const std::int64_t v = twice_area(c, a, x * kPixel, y * kPixel);
      const std::int64_t w = area - u - v;
      if ((u | v | w) < 0) continue;
      const Vec3 weights{float(u) * share, float(v) * share, float(w) * share};
      const float depth = dot(weights, {a.depth, b.depth, c.depth});
      const std::ptrdiff_t pixel = std::ptrdiff_t{y} * out.width + x;
      if (depth < out.depths[pixel]) {
        out.depths[pixel] = depth;
        out.faces[pixel] = face;
        out.weights[pixel] = weights;
      }
    }
  }
}

Vec3 blend(std::span<const Vec3> values, Face face, Vec3 weights) {
  const Vec3 &a = values[face[0]], &b = values[face[1]], &c = values[face[2]];
  Vec3 result;
  // As offsets from one corner, so that a wall's points stay exactly in its plane.
  for (int axis = 0; axis < 3; ++axis) {
    result[axis] = a[axis] + (b[axis] - a[axis]) * weights[1] + (c[axis] - a[axis]) * weights[2];
  }
  return result;
}

}  // namespace

void rasterize(std::span<const Vec3> vertices, std::span<const Face> faces,
               const Projection& projection, Raster out) {
  const std::size_t pixels = std::size_t(out.width) * std::size_t(out.height);
  std::fill_n(out.faces, pixels, -1);
  std::fill_n(out.depths, pixels, std::numeric_limits<float>::infinity());
  std::fill_n(out.weights, pixels, Vec3{});

  std::vector<Corner> corners(vertices.size());
  const auto snap = [](float at) { return floor_within(at * kPixel, -kFar, kFar) - kPixel / 2; };
  for (std::size_t at = 0; at < vertices.size(); ++at) {
    const auto [x, y, depth] = projection(vertices[at]);
    corners[at] = {snap(x), snap(y), depth};
  }
  for (std::size_t at = 0; at < faces.size(); ++at) {
    draw(int(at), corners[faces[at][0]], corners[faces[at][1]], corners[faces[at][2]], out);
  }
}

void interpolate(std::span<const Vec3> vertices, std::span<const Vec3> normals,
                 std::span<const Face> faces, std::span<const std::uint8_t> roles,
                 std::span<const int> seen, std::span<const Vec3> weights,
                 std::span<Vec3> out_points, std::span<Vec3> out_normals) {
  for (std::size_t pixel = 0; pixel < seen.size(); ++pixel) {
    if (seen[pixel] < 0) {
      out_points[pixel] = out_normals[pixel] = {};
      continue;
    }
    const Face face = faces[seen[pixel]];
    const bool flat = roles[seen[pixel]] == kWall || roles[seen[pixel]] == kFloor;
    out_points[pixel] = blend(vertices, face, weights[pixel]);
    out_normals[pixel] =
        unit(flat ? area_vector(vertices[face[0]], vertices[face[1]], vertices[face[2]])
                  : blend(normals, face, weights[pixel]));
  }
}

}  // namespace pixelcore::diorama
