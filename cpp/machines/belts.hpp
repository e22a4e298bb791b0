// Conveyors carry the powder and rubble that is stacked on them. Physics moves bodies.
#pragma once

#include <set>

#include "grid/units.hpp"
#include "machines/tiles.hpp"

namespace pixelcore::machines {

// A speed counts 256ths of a cell a second, so this much of it is a cell a tick.
constexpr int kCellPerTick = 256 * kTicksPerSecond;
constexpr int kFastestBelt = 8 * kCellPerTick;

// It only remembers where to look, and so is not state.
class Belts {
 public:
  using Speeds = std::array<std::int32_t, kMaxMaterials>;  // above 0 is to the right

  Belts(MachineTiles& tiles, const Speeds& speeds);

  // Gives the cells of bodies that lie on a belt, in no order.
  std::vector<Spot> convey(const Cells& cells, std::int64_t tick);

  // Whether no belt had a load at the last call.
  bool is_idle() const { return awake_tiles_.empty(); }

 private:
  int speed_at(const Cells& cells, std::ptrdiff_t i) const {
    return cells.rank[i] == kTerrain ? speeds_[cells.material[i]] : 0;
  }

  void wake_changed(const Cells& cells);
  void sweep(const Cells& cells, std::int64_t tick, int step, int way);
  bool has_load(const Cells& cells, int tile, std::vector<Spot>& riders) const;
  template <class Visit>
  void for_each_surface(const Cells& cells, int tile, Visit visit) const;

  MachineTiles& tiles_;
  const Speeds speeds_;
  std::set<int> distinct_speeds_;
  std::set<int> belt_tiles_, awake_tiles_;
};

}  // namespace pixelcore::machines
