// The inner loop of a blit. A stroke gives up the cells that a body has left, repaints those that
// it keeps, and takes those that hold air. What it does to a cell depends on that cell alone, so
// bands of rows can be painted at the same time, each with its strokes in order.
#pragma once

#include <vector>

#include "bodies/placement.hpp"

namespace pixelcore::bodies {

constexpr std::uint32_t kEveryRow = ~0u;
constexpr int kWakeMotion = kWakeFall | kWakeFlow | kWakePressure;
// A blit changes no ground and its cells equal their pixels, so it skips the marks for those two.
constexpr int kReplaced = kChanged & ~(kForReadback | kForColliders | kForBlit);

inline std::uint32_t row_bit(int y) { return 1u << (y & 31); }

struct Stroke {
  Body* body;
  Placement from, to;
  Box box;                         // round both placements
  std::uint32_t rows = kEveryRow;  // a bit for each row to paint, modulo 32
};

// A cell of loose matter that a stroke wants for a pixel. The caller must displace the matter.
struct Claim {
  int stroke;
  Spot spot;
  std::uint32_t pixel;
};

// What strokes have done to each tile.
struct Traces {
  explicit Traces(const Cells& cells)
      : freed_rows(cells.tiles.stride * cells.tiles.height), replaced(freed_rows.size()) {}

  std::vector<std::uint32_t> freed_rows;
  std::vector<std::uint8_t> replaced;
};

struct Painted {
  std::vector<Claim> claims;  // by stroke, and then in reading order
  std::vector<Spot> vacated;
};

// Paints each stroke in turn, on the world's threads if there are many. With `traces`, it is for
// the caller to give the tiles that are noted as replaced the marks of `kWakeMotion`.
std::vector<Claim> paint_all(const Cells& cells, const BodyArrays& arrays,
                             std::span<const Stroke> strokes, Traces* traces);

// The same for one stroke, with the cells that it gave up.
void paint(const Cells& cells, const BodyArrays& arrays, const Stroke& stroke, Traces* traces,
           Painted& painted);

}  // namespace pixelcore::bodies
