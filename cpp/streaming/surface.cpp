#include "streaming/surface.hpp"

#include <algorithm>
#include <cstdlib>

namespace pixelcore::streaming {
namespace {

using enum Stuff;

constexpr int kShore = 90, kSnowLine = -80;
constexpr int kDry = 600;
constexpr int kTreeSpacing = 48;
constexpr int kClearing = 96;  // no tree stands this near the origin, where users start

int climate_at(const Noise& noise, std::int64_t x) { return noise.wave(Salt::kClimate, x, 11); }

bool meadow(int ground, int climate) {
  return ground < kShore && ground >= kSnowLine && climate <= kDry;
}

}  // namespace

int ground_at(const Noise& noise, std::int64_t x) {
  const int ranges = noise.wave(Salt::kRanges, x, 10);
  const int rugged = 1024 + std::max(-ranges, 0) * 2;
  const int hills =
      noise.wave(Salt::kHills, x, 8) * 3 + (noise.wave(Salt::kKnolls, x, 6) * rugged >> 11);
  const int bumps = noise.wave(Salt::kBumps, x, 4) * rugged >> 13;
  const int away = smooth(static_cast<int>(std::min<std::int64_t>(std::abs(x) * 8, kOne)));
  return 48 + ((((ranges * 12 + hills) * away >> 12) + (hills >> 2) + bumps) >> 7);
}

Column::Column(const Noise& noise, std::int64_t x)
    : ground_(ground_at(noise, x)),
      climate_(climate_at(noise, x)),
      level_(std::abs(ground_at(noise, x + 2) - ground_at(noise, x - 2)) < 3) {
  const std::int64_t slot = floor_div(x, kTreeSpacing), bits = noise.draw(Salt::kTrees, slot, 0);
  const std::int64_t trunk = slot * kTreeSpacing + 18 + bits % 12;
  tree_.dx = static_cast<int>(x - trunk);
  tree_.root = ground_at(noise, trunk);
  tree_.grows = (bits >> 8) % 8 < 5 && meadow(tree_.root, climate_at(noise, trunk)) &&
                std::abs(trunk) > kClearing;
  tree_.crown = tree_.root - 22 - static_cast<int>((bits >> 16) % 20);
  tree_.radius = 10 + static_cast<int>((bits >> 24) % 6);
}

bool Column::is_meadow() const { return meadow(ground_, climate_); }

int Column::highest() const { return std::min({kSeaLevel, ground_, tree_.crown - 20}); }

Stuff Column::sky(std::int64_t world_y, int rough) const {
  if (world_y >= kSeaLevel) return kWater;
  if (world_y < highest()) return kAir;
  const int y = static_cast<int>(world_y), dx = tree_.dx, dy = y - tree_.crown;
  if (tree_.grows && std::abs(dx) < 18) {
    const int spread = (dx * dx + 2 * dy * dy) * 1024 / (tree_.radius * tree_.radius);
    if (spread + floor_div(rough, 5) < 1024) return 2 * dy + dx + (rough >> 7) > 3 ? kVine : kGrass;
    if (dy > 0 && std::abs(dx) <= 1 + (y > tree_.root - 3)) return kWood;
  }
  return kAir;
}

// Powders lie only where the ground is level enough for them to stay.
Stuff Column::soil(int depth, int mottle) const {
  if (depth < std::min((kSnowLine - ground_) >> 1, 7)) return level_ ? kSnow : kIce;
  if ((climate_ > kDry || ground_ >= kShore) && depth < 5) return level_ ? kSand : kSandstone;
  if (depth < 3 + floor_div(mottle, 1000)) return kGrass;
  const bool sandy =
      climate_ + floor_div(mottle, 24) > kDry || ground_ + floor_div(mottle, 200) >= kShore;
  return sandy ? kSandstone : kDirt;
}

}  // namespace pixelcore::streaming
