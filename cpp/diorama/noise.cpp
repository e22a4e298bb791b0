#include "diorama/noise.hpp"

#include "diorama/vector.hpp"

namespace pixelcore::diorama {

float gradient_noise(Vec3 point, std::uint32_t seed) {
  constexpr int kFar = 1 << 24;
  int cell[3];
  Vec3 offset, blend;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = floor_within(point[axis], -kFar, kFar);
    const float t = offset[axis] = point[axis] - float(cell[axis]);
    blend[axis] = t * t * t * (t * (t * 6 - 15) + 10);
  }
  float values[8];
  for (int corner = 0; corner < 8; ++corner) {
    const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
    const std::uint32_t bits = hash_cell(cell[0] + x, cell[1] + y, cell[2] + z, seed);
    const auto slope = [&](int shift) { return float(int(bits >> shift & 255)) - 127.5f; };
    values[corner] = dot({slope(0), slope(8), slope(16)},
                         {offset[0] - float(x), offset[1] - float(y), offset[2] - float(z)});
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (int at = 0; at < 4 >> axis; ++at) {
      values[at] = values[2 * at] + (values[2 * at + 1] - values[2 * at]) * blend[axis];
    }
  }
  return values[0] / 64;
}

void fractal_noise(std::span<const Vec3> points, std::uint32_t seed, int octaves, float gain,
                   std::span<float> out) {
  for (std::size_t at = 0; at < points.size(); ++at) {
    Vec3 point = points[at];
    float sum = 0, strength = 1;
    for (int octave = 0; octave < octaves; ++octave) {
      sum += strength * gradient_noise(point, seed + std::uint32_t(octave));
      strength *= gain;
      // The shift keeps the octaves' lattices, where each is zero, from lining up.
      for (float& value : point) value = value * 2 + 0.375f;
    }
    out[at] = sum;
  }
}

}  // namespace pixelcore::diorama
