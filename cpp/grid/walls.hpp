// Shows the rules a wall in place of some cells, for a while.
#pragma once

#include <span>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::grid {

class Walls {
 public:
  // The wall has a speed, since powder would otherwise take it for ground and come to rest.
  Walls(const Cells& cells, std::span<const Spot> spots) {
    hidden_.reserve(spots.size());
    for (const Spot spot : spots) {
      const auto i = cells.index(spot.x, spot.y);
      hidden_.push_back({i, cells.material[i], cells.rank[i], cells.motion[i]});
      show(cells, {i, kAir, kTerrain, kSpeed});
    }
  }

  // It goes backward, since a spot that came twice hid only the wall the second time.
  void remove(const Cells& cells) {
    for (auto face = hidden_.rbegin(); face != hidden_.rend(); ++face) show(cells, *face);
    hidden_.clear();
  }

 private:
  struct Face {
    std::ptrdiff_t cell;
    std::uint8_t material;
    std::int8_t rank;
    std::uint8_t motion;
  };

  static void show(const Cells& cells, Face face) {
    cells.material[face.cell] = face.material;
    cells.rank[face.cell] = face.rank;
    cells.motion[face.cell] = face.motion;
  }

  std::vector<Face> hidden_;
};

}  // namespace pixelcore::grid
