// How materials look, as the tables that rendering/palette.py builds.
#pragma once

#include <vector>

#include "grid/grain.hpp"
#include "rendering/rows.hpp"

namespace pixelcore::rendering {

constexpr int kAges = 16;
constexpr int kEmbers = 256;
// Matter starts to glow at this heat, which is 404 °C. Each colour of `embers` covers 8 °C more.
constexpr int kFirstGlow = 3072;
constexpr int kEmberShift = 6;
// An ember lights its surroundings less than it colours its own cell.
constexpr int kEmberLightDivisor = 3;

struct Finish {
  // Matter that shines by its own heat looks older as it cools: by `dimming` 4096ths of an age for
  // each unit of heat below `bright_at`.
  std::int32_t bright_at, dimming;
  std::int32_t incandescent;  // whether heat shows as embers
  std::int32_t reflectance;   // 256ths of the light around it that it shows
  std::int32_t shines;        // whether it has any light of its own
  std::int32_t brightness;    // 255ths of its colour that show in the dark
  // What covers it while it is charged, as an ember would. The last is 0 for all but lamps.
  std::array<std::int32_t, 4> lamp;
};

// The ids from `first` to `first + more`.
struct IdRun {
  std::uint8_t first, more;
};

struct Palette {
  const Rgba* colours;     // [material][look], with the opacity as alpha
  const Rgba* lights;      // [material][age]
  const Rgba* plumes;      // [material][age], multiplied by their alpha
  const Finish* finishes;  // [material]
  const Rgba* embers;      // [kEmbers], with how much of the matter's own colour they hide as alpha
  // The materials that shine, dim or light up. Rows are searched for these, which needs no table.
  std::vector<IdRun> glowing = glowing_runs(finishes);

  static std::vector<IdRun> glowing_runs(const Finish* finishes) {
    std::vector<IdRun> runs;
    for (int id = 0; id < kMaxMaterials; ++id) {
      if (!finishes[id].shines && !finishes[id].dimming && !finishes[id].lamp[3]) continue;
      if (!runs.empty() && runs.back().first + runs.back().more + 1 == id) {
        ++runs.back().more;
      } else {
        runs.push_back({static_cast<std::uint8_t>(id), 0});
      }
    }
    return runs;
  }

  static int aged(int age, int bright_at, int dimming, int heat) {
    return std::min(age + (std::max(bright_at - heat, 0) * dimming >> 12), kAges - 1);
  }

  int age(int material, int look, int heat) const {
    const Finish& finish = finishes[material];
    return aged(look >> kAgeShift, finish.bright_at, finish.dimming, heat);
  }

  // Shade and age show through, so that hot matter keeps its texture and old embers are dull.
  // The first entry, which is that of cold matter, is transparent.
  static std::uint16_t ember_entry(std::uint8_t look, std::int16_t heat) {
    const auto above =
        static_cast<std::uint16_t>(std::max<std::int16_t>(heat, kFirstGlow) - kFirstGlow);
    const auto share = static_cast<std::uint16_t>(44 + 2 * (look & kShade) - (look >> kAgeShift));
    return capped(scaled(above >> kEmberShift, share, 6));
  }

  Rgba ember(const Grain& grain) const {
    return embers[finishes[grain.material].incandescent ? ember_entry(grain.look, grain.heat) : 0];
  }

  Rgba colour(const Grain& grain) const {
    const int shown_age = age(grain.material, grain.look, grain.heat);
    const Rgba cold = colours[grain.material << 8 | shown_age << kAgeShift | (grain.look & kShade)];
    const Rgba hot = ember(grain);
    return mixed(cold, {hot[0], hot[1], hot[2], 255}, hot[3]);
  }

  Rgba light(const Grain& grain) const {
    const Rgba own = lights[grain.material * kAges + age(grain.material, grain.look, grain.heat)];
    const Rgba hot = ember(grain);
    return mixed(own, {hot[0], hot[1], hot[2], 0}, hot[3] / kEmberLightDivisor);
  }

  // How much of its colour shows in the dark, out of 255.
  int brightness(const Grain& grain) const {
    return std::max<int>(finishes[grain.material].brightness, ember(grain)[3]);
  }

  // Mixes four channels, two at a time as the halves of one number.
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
