// How a cell becomes another material.
#pragma once

#include <algorithm>
#include <vector>

#include "automaton/selection.hpp"
#include "grid/cells.hpp"
#include "grid/edits.hpp"

namespace pixelcore::automaton {

class Transmuter {
 public:
  Transmuter(const Cells& cells, std::int64_t tick)
      : cells_(cells), shades_(cells.dice(tick, Purpose::kShade)) {}

  void operator()(Spot at, int product, bool change_of_phase = false) {
    const Cell cell = product_at(at, product, change_of_phase);
    const bool was_terrain = cells_.rank[cells_.index(at.x, at.y)] == kTerrain;
    if (was_terrain != (cell.rank == kTerrain)) cuts.push_back(at);
    cells_.put(at.x, at.y, cell);
  }

  // A product that has a temperature of its own starts at it, unless this is a change of phase.
  Cell product_at(Spot at, int product, bool change_of_phase = false) const {
    const Cell old = cells_.get(at.x, at.y);
    const Rule &was = cells_.rules[old.material], &rule = cells_.rules[product];
    Cell cell = cells_.fresh(static_cast<std::uint8_t>(product), at.x, at.y, shades_);
    if (change_of_phase || keeps_heat(rule)) {
      cell.heat = static_cast<std::int16_t>(
          std::clamp(old.heat + was.heat_bias - rule.heat_bias, kMinHeat, kMaxHeat));
    }
    // What sets in mid-air, or was rubble already, must not hang there as terrain.
    const bool in_place = was.state != kSolid && (old.motion & kResting);
    if (rule.state == kSolid && !in_place) {
      cell.rank = old.rank >= kTerrain ? old.rank : static_cast<std::int8_t>(rule.rank);
    }
    return cell;
  }

  std::vector<Spot> cuts;  // where terrain went, or set

 private:
  const Cells& cells_;
  Dice shades_;
};

// Puts cuts in the form that kernels return: only those beside terrain, sorted row by row.
inline std::vector<Spot> reported(const Cells& cells, std::vector<Spot> cuts) {
  grid::keep_cuts_beside_terrain(cells, cuts);
  std::sort(cuts.begin(), cuts.end(), [](Spot a, Spot b) { return reads_before(a, b); });
  return cuts;
}

}  // namespace pixelcore::automaton
