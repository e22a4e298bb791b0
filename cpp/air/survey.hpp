#pragma once

#include "air/kernels.hpp"

namespace pixelcore::air {

// The grip of one cell of a fan. A face with this much reaches the fan's speed in one tick.
constexpr int kFullGrip = 16;

// Reads what the cells of a tile do to the wind.
class Survey {
 public:
  Survey(const Cells& cells, Traits traits);

  bool knows_fans() const { return !fans_.empty(); }
  // Whether the tile holds a fan, or gas that rises or sinks.
  bool drives(Spot tile) const;
  // Writes the pieces, lift and drive of the tile's blocks, and says whether it drives.
  bool write(Spot tile, const Wind& wind) const;

 private:
  bool write_blocks(Spot tile, const Wind& wind) const;
  void add_lift(int x, int y, std::int16_t* lifts) const;
  std::uint32_t fans_in(int x, int y) const;

  const Cells& cells_;
  Traits traits_;
  std::vector<std::uint8_t> gases_, fans_;
};

}  // namespace pixelcore::air
