// How materials look, as the tables that rendering/palette.py builds.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "grid/cells.hpp"

namespace pixelcore::rendering {

using Rgba = std::array<std::uint8_t, 4>;

constexpr int kAges = 16;
constexpr int kEmbers = 256;
// Matter starts to glow at this heat, which is 404 °C. Each colour of `embers` covers 8 °C more.
constexpr int kFirstGlow = 3072;
constexpr int kEmberShift = 6;

struct Finish {
  // Matter that shines by its own heat looks older as it cools: by `dimming` 4096ths of an age for
  // each unit of heat below `bright_at`.
  std::int32_t bright_at, dimming;
  std::int32_t incandescent;  // whether heat shows as embers
  std::int32_t reflectance;   // 256ths of the light around it that it shows
  std::int32_t shines;        // whether it has any light of its own
};

struct Palette {
  const Rgba* colours;     // [material][look], with the opacity as alpha
  const Rgba* lights;      // [material][age]
  const Rgba* plumes;      // [material][age], multiplied by their alpha
  const Finish* finishes;  // [material]
  const Rgba* embers;      // [kEmbers], with how much of the matter's own colour they hide as alpha

  int age(int material, int look, int heat) const {
    const Finish& finish = finishes[material];
    const int cooled = std::max(finish.bright_at - heat, 0) * finish.dimming >> 12;
    return std::min((look >> kAgeShift) + cooled, kAges - 1);
  }

  // Shade and age show through, so that hot matter keeps its texture and old embers are dull.
  Rgba ember(int material, int look, int heat) const {
    if (heat < kFirstGlow || !finishes[material].incandescent) return {};
    const int step = (heat - kFirstGlow) >> kEmberShift;
    const int varied = step * (44 + 2 * (look & kShade) - (look >> kAgeShift)) >> 6;
    return embers[std::min(varied, kEmbers - 1)];
  }

  // `own` is a body pixel's colour, or transparent. It gives way to the material's as it chars.
  Rgba colour(int material, int look, int heat, Rgba own = {}) const {
    const int aged = age(material, look, heat);
    Rgba result = colours[material << 8 | aged << kAgeShift | (look & kShade)];
    if (own[3]) result = mixed({own[0], own[1], own[2], 255}, result, std::min(aged * 40, 255));
    const Rgba hot = ember(material, look, heat);
    return mixed(result, {hot[0], hot[1], hot[2], 255}, hot[3]);
  }

  Rgba light(int material, int look, int heat) const {
    const Rgba hot = ember(material, look, heat);
    const Rgba own = lights[material * kAges + age(material, look, heat)];
    return mixed(own, {hot[0], hot[1], hot[2], 0}, hot[3] / 3);
  }

  static std::uint8_t mixed(std::uint8_t under, std::uint8_t over, std::uint8_t alpha) {
    const auto weight = static_cast<std::uint16_t>(alpha + (alpha >> 7));
    return static_cast<std::uint8_t>(
        static_cast<std::uint16_t>(under * (256 - weight) + over * weight) >> 8);
  }

  // The same for four channels, two at a time as the halves of one number.
  static Rgba mixed(Rgba under, Rgba over, int alpha) {
    if (alpha == 0) return under;
    constexpr std::uint32_t kEven = 0x00FF00FF;
    const auto weight = static_cast<std::uint32_t>(alpha + (alpha >> 7));
    const auto a = std::bit_cast<std::uint32_t>(under), b = std::bit_cast<std::uint32_t>(over);
    const auto pair = [&](int shift) {
      return ((a >> shift & kEven) * (256 - weight) + (b >> shift & kEven) * weight) >> 8 & kEven;
    };
    return std::bit_cast<Rgba>(pair(0) | pair(8) << 8);
  }
};

}  // namespace pixelcore::rendering
