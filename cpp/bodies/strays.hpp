// The grains outside the grid, in reserve and in flight, as moving bodies meet them.
#pragma once

#include <vector>

#include "bodies/kernels.hpp"
#include "bodies/placement.hpp"

namespace pixelcore::bodies {

inline Spot spot_of(const Grain& grain) { return {grain.x / kSubcells, grain.y / kSubcells}; }

// The grain keeps its place within a cell.
inline void move_to(Grain& grain, Spot spot) {
  grain.x = spot.x * kSubcells + grain.x % kSubcells;
  grain.y = spot.y * kSubcells + grain.y % kSubcells;
}

// A grain's number is twice its place in `held`, or one more than twice its place in `thrown`.
class Strays {
 public:
  Strays(const Cells& cells, Spill& spill) : cells_(cells), spill_(spill) {}

  // Whether the tiles under a box hold any grain.
  bool any(Box box);
  // The numbers of the grains in a box, in no set order. They last until the next call.
  std::span<const int> in(Box box);
  Spot spot(int number) { return spot_of(grain(number)); }
  void move(int number, Spot to);
  void hold(Cell cell, Spot at) { spill_.held.push_back(grain_of(cell, at.x, at.y)); }

  // Keeps the grains that one step of a body has run into on their own side of its walls.
  void push_along(const BodyArrays& arrays, const Body& body, const Placement& from,
                  const Placement& to);

 private:
  // A tile's list has its own copy of each spot, so that a search reads memory in order.
  struct Entry {
    int number;
    Spot spot;
  };

  Grain& grain(int number) { return (number % 2 ? spill_.thrown : spill_.held)[number / 2]; }
  std::vector<Entry>& list_at(Spot spot);
  void list(int number);
  void list_new_grains();

  const Cells& cells_;
  Spill& spill_;
  std::vector<std::vector<Entry>> lists_;  // for each tile, once there is any grain
  std::vector<int> places_;                // for each grain, where it is in its list
  std::vector<int> found_;
  int held_listed_ = 0, thrown_listed_ = 0;
};

}  // namespace pixelcore::bodies
