// Liquids with momentum. docs/fluids.md explains the method.
#pragma once

#include <span>
#include <vector>

#include "fluids/state.hpp"
#include "grid/grain.hpp"

namespace pixelcore::fluids {

// What can stir a liquid from outside.
struct Stirrers {
  std::span<const Mover> movers;
  View2D<const std::uint32_t> owner;
  std::span<const Grain> grains;
};

struct Uneven {
  std::vector<Spot> waking;     // tiles that the field must take over
  std::vector<Spot> levelling;  // tiles of pools that it has just handed to the simple rules
};

// Looks through the sleeping liquid near any change for pools that are out of level, and for what
// a fast body or a jet strikes. Both lists are in reading order.
Uneven find_uneven(const Cells& cells, std::span<const FieldTile> tiles, const Stirrers& stirrers);

struct Activity {
  std::int32_t blocks;  // of liquid, in a tile
  std::int32_t speed;   // the sum over those
  std::int32_t volume;  // its wet cells
};

struct Stepped {
  std::vector<Activity> activity;  // for each tile
  std::vector<Fraction> fractions;
  std::vector<Grain> thrown;
  std::vector<Spot> skin;         // the cells that the simple rules must not move in this tick
  std::vector<Current> currents;  // for each mover
};

// One tick of the awake tiles, which must be in reading order.
Stepped step(const Cells& cells, std::int64_t tick, std::span<FieldTile> tiles,
             std::span<const Fraction> fractions, const Stirrers& stirrers);

// Writes the velocity of each wet cell of the awake tiles that lies in `flow`.
void read_flow(const Cells& cells, std::span<const FieldTile> tiles, Spot corner,
               View2D<Velocity> flow);

// Calls `visit(cell, side)` for each cell that lies on that side of a cell of the body.
template <class Visit>
void for_each_edge(const Mover& mover, View2D<const std::uint32_t> owner, Visit visit) {
  const auto owns = [&](int x, int y) {
    return owner.at(x, y) - static_cast<std::uint32_t>(mover.first_pixel) <
           static_cast<std::uint32_t>(mover.end_pixel - mover.first_pixel);
  };
  for (int y = mover.top; y < mover.bottom; ++y) {
    for (int x = mover.left; x < mover.right; ++x) {
      if (!owns(x, y)) continue;
      for (const Spot side : kSides) {
        const Spot next{x + side.x, y + side.y};
        if (owner.contains(next.x, next.y) && !owns(next.x, next.y)) visit(next, side);
      }
    }
  }
}

inline Velocity velocity_of(const Mover& mover, Spot at) {
  const auto capped = [](std::int64_t speed) {
    return static_cast<int>(speed < -kTopSpeed  ? -kTopSpeed
                            : speed > kTopSpeed ? kTopSpeed
                                                : speed);
  };
  const std::int64_t spin = mover.spin;
  return {capped(mover.vx - spin * (std::int64_t{at.y} - mover.y) / kSpinUnits),
          capped(mover.vy + spin * (std::int64_t{at.x} - mover.x) / kSpinUnits)};
}

}  // namespace pixelcore::fluids
