// What the air keeps between ticks. docs/air.md explains the method.
#pragma once

#include <cstdint>
#include <span>

#include "fluids/kernels.hpp"

namespace pixelcore::air {

using fluids::kBlock;
using fluids::kBlocks;
using fluids::Mover;
using fluids::Velocity;

constexpr int kPace = 1024;  // the velocity of one cell a tick
constexpr int kTopSpeed = 6 * kPace, kMostPressure = 30 * kPace;
constexpr int kFullDrag = 256;

// What air needs to know of a material. core/materials/airborne.py explains each field.
struct Airborne {
  std::int32_t drag, lift, blows_x, blows_y, demand, condenses;
};
using Traits = std::span<const Airborne>;  // one for each value of a byte

// The planes of the wind. The first four are state, and hold whole numbers between ticks.
enum Layer {
  kU,  // the velocity through a block's left face
  kV,  // and through its top face
  kPressure,
  kSwell,   // gas that a blast is still adding
  kLanesU,  // the open share of a face
  kLanesV,
  kLift,
  kDriveU,  // the sum of the velocities of fans and bodies, each times its grip
  kDriveV,
  kGrip,
  kNextU,
  kNextV,
  kOpenU,  // 1 for a face that is at all open, and else 0
  kOpenV,
  kFelt,
  kLayers,
};

// Each plane has a value for each block and a border of one, and is zero in sleeping tiles.
struct Wind {
  float* layers;
  View2D<std::uint16_t> pieces;  // for each block, a bit for each cell that the wind reaches
  View2D<std::uint8_t> timers;   // for each tile, the ticks until it sleeps

  float* operator[](int layer) const { return layers + layer * pieces.height * pieces.stride; }
  std::ptrdiff_t pitch() const { return pieces.stride; }
  std::ptrdiff_t block_at(int x, int y) const { return ((y >> 2) + 1) * pitch() + (x >> 2) + 1; }
  bool reaches(int x, int y) const {
    return pieces.data[block_at(x, y)] >> ((y & 3) * 4 + (x & 3)) & 1;
  }

  // Each component runs evenly from one face of the block to the other.
  Velocity at(int x, int y) const {
    if (!reaches(x, y)) return {0, 0};
    const std::ptrdiff_t i = block_at(x, y);
    return {between((*this)[kU][i], (*this)[kU][i + 1], x & 3),
            between((*this)[kV][i], (*this)[kV][i + pitch()], y & 3)};
  }

  static int between(float first, float second, int cell) {
    return (static_cast<int>(first) * (7 - 2 * cell) + static_cast<int>(second) * (1 + 2 * cell)) /
           8;
  }
};

constexpr int kCellOfGas = 1024;            // the amount in a cell of the open air
constexpr int kAtmosphere = 512000;         // as the sum of the densities of a column of cells
constexpr int kMostGas = 256 * kCellOfGas;  // of either kind, in each cell of a pocket

// Gas that is sealed in.
struct Pocket {
  std::int64_t air, vapour;  // the amounts that stay, and that come and go with its cells
  std::int64_t demand;       // the sum over its cells, when they were last counted
  std::int32_t volume;
  std::int32_t lasting;  // its cells that cannot condense
};

// Cells of one row, from `left` up to `right`. Runs are kept in reading order.
struct Run {
  std::int32_t y, left, right, pocket;
};

// Above that of the open air, were the pocket of this volume.
inline std::int64_t pressure_of(const Pocket& pocket, int volume) {
  return (pocket.air + pocket.vapour) * (kAtmosphere / kCellOfGas) / (volume > 0 ? volume : 1) -
         kAtmosphere;
}

}  // namespace pixelcore::air
