// Banded light, shadows and outlines. A tone is 0 for an outline, and 1 to 5 from dark to bright.
#pragma once

#include "diorama/raster.hpp"
#include "grid/view.hpp"

namespace pixelcore::diorama {

constexpr int kTones = 6;
using Rgba = std::array<std::uint8_t, 4>;
using Ramp = std::array<Rgba, kTones>;

struct Sun {
  Vec3 direction;  // Towards it.
  Projection projection;
  View2D<const float> depths;  // Of the ground as the sun sees it.
  float clearance;             // How far off the ground to look, so that it cannot shade itself.
};

// A zero normal marks an empty pixel.
void light(const Sun& sun, std::span<const Vec3> points, std::span<const Vec3> normals,
           std::span<const std::int8_t> shades, std::span<std::uint8_t> tones);

// Where depth jumps by more than `gap`, the far pixel is darkened and the near one catches light.
void paint(View2D<const std::uint8_t> ramp_ids, View2D<const std::uint8_t> tones,
           View2D<const float> depths, std::span<const Ramp> ramps, float gap, View2D<Rgba> out);

}  // namespace pixelcore::diorama
