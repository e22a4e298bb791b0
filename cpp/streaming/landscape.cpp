// The underground: strata, tunnels, caverns and ore.
//
// It is at rest because every pool lies in a basin that no tunnel may cut, and powders are buried
// well away from any opening.
#include "streaming/landscape.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "streaming/surface.hpp"

namespace pixelcore::streaming {
namespace {

using enum Stuff;

constexpr int kCavernWidth = 320, kCavernHeight = 224;
constexpr int kDeepestSoil = 64;
// Squared distances from a cavern's middle, in 1024ths of its squared radius.
constexpr int kCavernWall = 1024, kBasinEdge = 1700, kWellBuried = 2400;

// Each block of kCavernWidth by kCavernHeight cells may hold one cavern, well inside it.
struct Cavern {
  Cavern(const Noise& noise, std::int64_t column, std::int64_t row) {
    const std::int64_t bits = noise.draw(Salt::kCaverns, column, row);
    end = (column + 1) * kCavernWidth - (row & 1) * (kCavernWidth / 2);
    x = end - kCavernWidth / 2 - 20 + bits % 41;
    y = row * kCavernHeight + kCavernHeight / 2 - 20 + (bits >> 8) % 41;
    wide = 48 + static_cast<int>((bits >> 16) % 40);
    tall = 26 + static_cast<int>((bits >> 24) % 28);
    level = y + tall / 4;
    exists = (bits >> 32) % 8 < 6 && y - 130 > ground_at(noise, x);
    const std::int64_t pick = (bits >> 40) % 8,
                       lava_below = 3 + std::clamp<std::int64_t>(2 * row, 0, 3);
    liquid = pick < 1 ? kAir : pick < 3 ? kOil : pick < lava_below ? kLava : kWater;
  }

  static Cavern around(const Noise& noise, std::int64_t x, std::int64_t y) {
    const std::int64_t row = floor_div(y, kCavernHeight);
    return {noise, floor_div(x + (row & 1) * (kCavernWidth / 2), kCavernWidth), row};
  }

  int distance(std::int64_t cell_x, std::int64_t cell_y, int bulge) const {
    if (!exists) return 4 * kOne;
    const int dx = static_cast<int>(cell_x - x), dy = static_cast<int>(cell_y - y);
    if (std::abs(dx) > 2 * wide || std::abs(dy) > 2 * tall)
      return 4 * kOne;  // spares two divisions
    return dx * dx * 1024 / (wide * wide) + dy * dy * 1024 / (tall * tall) +
           std::clamp(bulge, -900, 900);
  }

  std::int64_t x, y, level, end;
  int wide, tall;
  bool exists;
  Stuff liquid;
};

// A cell's own noise, and that of its column.
struct Sample {
  int rough, lumps, bends, tunnels, shafts, girth, drips, fold;
};

// Each 64 rows start with a band of softer rock. The last layer is cached for the next cell.
class Strata {
 public:
  explicit Strata(const Noise& noise) : noise_(noise) { enter(0); }

  Stuff at(std::int64_t folded_y) {
    if (folded_y >> 6 != layer_) enter(folded_y >> 6);
    return (folded_y & 63) < thickness_ ? band_ : kStone;
  }

 private:
  void enter(std::int64_t layer) {
    constexpr std::array kBands = {kSandstone, kClay, kDirt, kStone};
    const std::int64_t bits = noise_.draw(Salt::kStrata, 0, layer);
    layer_ = layer;
    thickness_ = 6 + (bits >> 8) % 22;
    band_ = kBands[bits % 4];
  }

  const Noise& noise_;
  std::int64_t layer_ = 0, thickness_ = 0;
  Stuff band_ = kStone;
};

// Below zero inside a tunnel. Tunnels close towards the surface, the sooner the lower it lies.
int tunnel_wall(const Sample& at, int ground, int depth) {
  const int tunnel = std::abs(at.tunnels + (at.bends >> 2)) - 130 - floor_div(at.girth, 7);
  const int shaft = std::abs(at.shafts - (at.bends >> 2)) - 10 + floor_div(at.girth, 9);
  const int cover = std::max(90 - depth, 0) * std::clamp(ground - 10, 2, 16);
  return std::min(tunnel, shaft) + cover + floor_div(at.lumps, 20) + floor_div(at.rough, 48);
}

Stuff earth(Strata& strata, const Column& column, const Cavern& cavern, const Sample& at,
            std::int64_t x, std::int64_t y) {
  const int bulge = floor_div(at.bends, 3) + floor_div(at.lumps, 6) + floor_div(at.rough, 14);
  const int distance = cavern.distance(x, y, bulge);
  if (distance < kBasinEdge) {
    const bool wet = cavern.liquid != kAir;
    if (distance + at.drips * (y < cavern.level - 12) < kCavernWall) {
      return y >= cavern.level ? cavern.liquid : kAir;
    }
    if (wet && y >= cavern.level - 2) return cavern.liquid == kWater ? kClay : kStone;
  }
  const int ground = column.ground();
  const int depth = static_cast<int>(std::min<std::int64_t>(y - ground, kOne));
  const int wall = tunnel_wall(at, ground, depth);
  // Near the surface, a tunnel opens only under meadow, since sand, snow or water would pour in.
  if (wall < 0 && (depth >= 40 || (ground <= kSeaLevel - 40 && column.is_meadow()))) return kAir;
  if (depth < kDeepestSoil && depth < 26 + floor_div(at.lumps, 200) + floor_div(at.rough, 600)) {
    return column.soil(depth, at.rough + (at.lumps >> 1));
  }
  if (wall > 90 && distance > kWellBuried && depth > 50) {
    if (at.lumps + floor_div(at.rough, 6) > 1650) return at.girth > 0 ? kCoal : kGravel;
    if (std::abs(at.bends) < (at.rough >> 4) - floor_div(at.girth, 12) - 40) {
      return y > 250 && at.lumps > 0 ? kGold : kMetal;
    }
  }
  if (wall < 40 && at.lumps + (at.rough >> 1) < -1300 && y > 300) return kGlass;
  return strata.at(y + at.fold + floor_div(at.rough, 900) + floor_div(at.bends, 200));
}

}  // namespace

void landscape(std::uint64_t seed, std::int64_t left, std::int64_t top,
               View2D<std::uint8_t> cells) {
  const Noise noise(seed);
  Strata strata(noise);
  std::vector<Column> columns;
  int highest = kSeaLevel;
  for (int x = 0; x < cells.width; ++x) {
    highest = std::min(highest, columns.emplace_back(noise, left + x).highest());
  }
  const std::vector<int> blank(cells.width);
  auto rough = blank, lumps = blank, bends = blank, tunnels = blank, shafts = blank, girth = blank,
       drips = blank, folds = blank;
  noise.fill(Salt::kDrips, left, 0, 2, 0, drips);
  noise.fill(Salt::kFolds, left, 0, 9, 0, folds);
  for (int row = 0; row < cells.height; ++row) {
    const std::int64_t y = top + row;
    if (y < highest) {
      std::fill_n(cells.row(row), cells.width, static_cast<std::uint8_t>(kAir));
      continue;
    }
    noise.fill(Salt::kRough, left, y, 3, 3, rough);
    noise.fill(Salt::kLumps, left, y, 5, 5, lumps);
    noise.fill(Salt::kBends, left, y, 6, 6, bends);
    noise.fill(Salt::kTunnels, left, y, 8, 7, tunnels);
    noise.fill(Salt::kShafts, left, y, 8, 8, shafts);
    noise.fill(Salt::kWidth, left, y, 8, 8, girth);
    Cavern cavern = Cavern::around(noise, left, y);
    for (int i = 0; i < cells.width; ++i) {
      if (left + i == cavern.end) cavern = Cavern::around(noise, left + i, y);
      const Sample sample{rough[i],
                          lumps[i],
                          bends[i],
                          tunnels[i],
                          shafts[i],
                          girth[i],
                          std::max(drips[i], 0) / 5,
                          floor_div(folds[i], 24)};
      const Column& column = columns[i];
      cells.at(i, row) = static_cast<std::uint8_t>(
          y < column.ground() ? column.sky(y, rough[i])
                              : earth(strata, column, cavern, sample, left + i, y));
    }
  }
}

}  // namespace pixelcore::streaming
