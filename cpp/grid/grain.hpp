#pragma once

#include <cstdint>

#include "grid/cells.hpp"

namespace pixelcore {

constexpr int kSubcells = 256;

// One unit of matter outside the grid: in flight, or waiting in the reserve. Its position is in
// 256ths of a cell from the window's corner, and its velocity in the same for each tick.
struct Grain {
  std::int32_t x, y;
  std::int16_t vx, vy;
  std::int16_t heat;
  std::uint8_t material, look;
};

inline Grain grain_of(Cell cell, int x, int y, int vx = 0, int vy = 0) {
  return {x * kSubcells + kSubcells / 2,
          y * kSubcells + kSubcells / 2,
          static_cast<std::int16_t>(vx),
          static_cast<std::int16_t>(vy),
          cell.heat,
          cell.material,
          cell.look};
}

}  // namespace pixelcore
