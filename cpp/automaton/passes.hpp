// The vectorised passes. Each is written once, in sweeps/, and compiled for every kind of vector.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "automaton/motion.hpp"
#include "automaton/selection.hpp"
#include "grid/body_cells.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

// A drop that has just landed hard, or a grain that has done so on other grains.
struct Landing {
  Spot at;
  int speed;
};

// Keeps the landings that bounce: a random share of those with air above them. Call it only once
// their columns have been swept.
void keep_bouncing(const Cells& cells, std::int64_t tick, std::vector<Landing>& landings);

// Connected resting liquid of one material, by the cells at which it can give or take.
struct Pool {
  std::vector<Spot> tops;                     // under a lighter fluid
  std::vector<Spot> ceilings;                 // under a body
  std::vector<Spot> left_faces, right_faces;  // beside air, or more of it that is falling
};

struct Liquids {
  std::vector<Pool> pools;  // in the order of their first tops
  std::vector<Spot>
      layer_ends;  // tops that lie on their own liquid, beside a lighter fluid but air
};

// A flame that rises from `root` through up to `length` cells of air.
struct Tongue {
  Spot root;
  std::uint8_t fuel, length;
};

// The fluid that takes the place of a decayed cell.
struct Remains {
  std::int32_t cell;       // its index, counted from its band's first cell
  std::int16_t heat_bias;  // of what was there
  std::uint8_t material, shade;
};

// New heat for a tile's first or last row, which must wait until the next band has read the old.
struct BorderHeat {
  std::ptrdiff_t index;
  std::array<std::int16_t, kTile> row;
};

// What a heat pass found in one band, tile by tile.
struct HeatFindings {
  std::vector<Spot> near_a_phase_change, burnt_out, fuses;
  std::vector<Remains> remains;
  std::vector<std::pair<Spot, int>> decayed;  // those not in `remains`, with their products
  std::vector<Tongue> flames;
  std::vector<BorderHeat> borders;
};

// Two touching cells that react now. The second is right of the first, or below it.
struct Contact {
  Spot first;
  bool vertical;
  std::uint8_t first_material, second_material;
};

struct Passes {
  std::vector<Landing> (*fall)(const Cells&, std::int64_t tick);
  void (*flow)(const Cells&, std::int64_t tick);
  Liquids (*find_liquids)(const Cells&, Depths);
  HeatFindings (*spread_heat)(const Cells&, const BodyCells&, std::int64_t tick, const Selection&,
                              int band);
  std::vector<Contact> (*find_contacts)(const Cells&, const BodyCells&, std::int64_t tick);
};

const Passes& passes(const Cells& cells);

}  // namespace pixelcore::automaton
