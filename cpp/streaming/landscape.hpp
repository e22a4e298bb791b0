// The built-in endless landscape. A cell depends on the seed and its own place alone.
//
// Saved worlds go on with the landscape that they began with, so no cell of it may ever change.
#pragma once

#include <cstdint>

#include "grid/view.hpp"

namespace pixelcore::streaming {

// What a cell is to be. Python turns these into the ids of a world's materials.
enum class Stuff : std::uint8_t {
  kAir,
  kStone,
  kSandstone,
  kClay,
  kDirt,
  kGrass,
  kSand,
  kSnow,
  kIce,
  kWood,
  kVine,
  kCoal,
  kGravel,
  kMetal,
  kGold,
  kGlass,
  kWater,
  kOil,
  kLava,
};

void landscape(std::uint64_t seed, std::int64_t left, std::int64_t top, View2D<std::uint8_t> cells);

}  // namespace pixelcore::streaming
