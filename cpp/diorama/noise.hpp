// Seeded noise, the same on every machine.
#pragma once

#include <cstdint>
#include <span>

#include "diorama/lattice.hpp"

namespace pixelcore::diorama {

inline std::uint32_t hash_cell(int x, int y, int z, std::uint32_t seed) {
  std::uint32_t bits = seed + std::uint32_t(x) * 0x8DA6B343u + std::uint32_t(y) * 0xD8163841u +
                       std::uint32_t(z) * 0xCB1AB31Fu;
  bits = (bits ^ bits >> 16) * 0x7FEB352Du;
  bits = (bits ^ bits >> 15) * 0x846CA68Bu;
  return bits ^ bits >> 16;
}

// Gradient noise of wavelength about 1, roughly between -1 and 1.
float gradient_noise(Vec3 point, std::uint32_t seed);

// Each octave has twice the frequency of the last, and `gain` times its strength.
void fractal_noise(std::span<const Vec3> points, std::uint32_t seed, int octaves, float gain,
                   std::span<float> out);

}  // namespace pixelcore::diorama
