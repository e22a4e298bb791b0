#include "diorama/shading.hpp"

#include <limits>

namespace pixelcore::diorama {
namespace {

bool reaches(const Sun& sun, Vec3 point, Vec3 normal) {
  for (int axis = 0; axis < 3; ++axis) point[axis] += normal[axis] * sun.clearance;
  const auto [x, y, depth] = sun.projection(point);
  const int column = floor_within(x, 0, sun.depths.width - 1);
  return depth < sun.depths.at(column, floor_within(y, 0, sun.depths.height - 1)) + 0.5f;
}

}  // namespace

void light(const Sun& sun, std::span<const Vec3> points, std::span<const Vec3> normals,
           std::span<const std::int8_t> shades, std::span<std::uint8_t> tones) {
  for (std::size_t at = 0; at < points.size(); ++at) {
    const Vec3 normal = normals[at];
    if (normal == Vec3{}) {
      tones[at] = 0;
      continue;
    }
    const float facing = dot(normal, sun.direction);
    const bool lit = facing > 0.08f && reaches(sun, points[at], normal);
    const bool sees_sky = normal[1] == 0 || normal[1] + facing * 0.6f > -0.24f;
    // Walls stay a band darker than the top, so that the pedestal's edge stands out.
    const int tone = lit ? 3 + (facing > 0.38f && normal[1] != 0) + (facing > 0.76f) : 1 + sees_sky;
    tones[at] = std::uint8_t(std::clamp(tone + shades[at], 1, kTones - 1));
  }
}

void paint(View2D<const std::uint8_t> ramp_ids, View2D<const std::uint8_t> tones,
           View2D<const float> depths, std::span<const Ramp> ramps, float gap, View2D<Rgba> out) {
  for (int y = 0; y < out.height; ++y) {
    const int above = std::max(y - 1, 0), below = std::min(y + 1, out.height - 1);
    for (int x = 0; x < out.width; ++x) {
      const int left = std::max(x - 1, 0), right = std::min(x + 1, out.width - 1);
      const float depth = depths.at(x, y);
      const bool covered = depth < std::numeric_limits<float>::infinity();
      int ramp_id = ramp_ids.at(x, y);
      bool outlined = false;
      const auto meet = [&](int other_x, int other_y) {
        if (!(depths.at(other_x, other_y) + gap < depth)) return;
        outlined = true;
        if (!covered) ramp_id = ramp_ids.at(other_x, other_y);
      };
      meet(x, above);
      meet(left, y);
      meet(right, y);
      meet(x, below);
      if (!covered && !outlined) {
        out.at(x, y) = {};
        continue;
      }
      const bool rim = depth + gap < depths.at(x, above) || depth + gap < depths.at(left, y);
      const int tone = outlined ? (tones.at(x, y) - 2) * covered : tones.at(x, y) + rim;
      out.at(x, y) = ramps[ramp_id][std::clamp(tone, 0, kTones - 1)];
    }
  }
}

}  // namespace pixelcore::diorama
