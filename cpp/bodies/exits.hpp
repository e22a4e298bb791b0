// The way out of a body, for matter that is under its pixels or has no business in its chambers.
#pragma once

#include <optional>
#include <vector>

#include "bodies/chambers.hpp"
#include "grid/grain.hpp"

namespace pixelcore::bodies {

// An exit is an open cell beside the body, and not in a chamber. Matter takes the nearest that
// holds gas, or else the highest, which is nearest to the surface. It never crosses terrain.
class Exits {
 public:
  Exits(const Cells& cells, const BodyArrays& arrays, const Body& body, const Chambers& chambers);

  std::optional<Spot> from(Spot spot) const;

 private:
  int slot(Spot spot) const { return (spot.y - box_.top) * box_.width() + spot.x - box_.left; }

  Box box_;
  std::vector<Spot> exits_;
  std::vector<int> exit_of_;  // for each cell of the box; negative for none
};

// Moves each grain that lies in a cell of a body to its own heap, or else to that body's exit.
void let_out_covered_grains(const Cells& cells, const BodyArrays& arrays, std::span<Grain> grains);

}  // namespace pixelcore::bodies
