// Explosions, in steps, so that bodies can give up their broken pixels before those are thrown.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grid/body_cells.hpp"
#include "grid/grain.hpp"

namespace pixelcore::automaton {

struct Blast {
  std::int64_t x, y;  // it may lie outside the window
  std::int64_t radius;
};

// A blast as users and recipes give it, and as the air feels it.
struct Explosion {
  double x, y, radius;
};

// The blast in whole cells, if it can reach the window.
std::optional<Blast> aim(const Cells& cells, Explosion explosion);

struct Detonation {
  std::vector<Blast> blasts;
  std::vector<Spot> cuts;
};

// Each fuse with enough of its explosive around it turns that into flame, and gives a blast.
Detonation detonate(const Cells& cells, const BodyCells& bodies, std::int64_t tick,
                    std::span<const Spot> fuses);

struct Shattering {
  std::vector<Spot> reached;  // row by row
  std::vector<Spot> cuts;
};

// Loosens the solids that the blast breaks and lights the fuel that it touches. It moves nothing.
Shattering shatter(const Cells& cells, std::int64_t tick, Blast blast);

// Throws the loose matter that the blast reached, and leaves a fireball.
std::vector<Grain> scatter(const Cells& cells, std::int64_t tick, Blast blast,
                           std::span<const Spot> reached);

}  // namespace pixelcore::automaton
