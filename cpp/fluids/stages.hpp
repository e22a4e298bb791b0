// What is done to a patch in a tick, in order. Each stage has a file of its own.
#pragma once

#include "fluids/patch.hpp"
#include "grid/units.hpp"

namespace pixelcore::fluids {

// What gravity adds to a velocity in one substep.
constexpr float kSubstepGravity =
    1.0f * kGravity * kPace / (kTicksPerSecond * kTicksPerSecond * kSubsteps);
// The pressure of a liquid block that has next to none.
constexpr float kLeastPressure = 1.0f / 1024;

// Temperatures this close, in eighths of a degree, count as the same.
constexpr int kLikeHeat = 24;

// A pool's commonest liquid, at its usual temperature.
struct Carrier {
  std::uint8_t material = kAir;  // air, for a pool that carries nothing
  std::int16_t heat = 0;
};

inline bool is_unlike(std::uint8_t material, std::int16_t heat, Carrier carrier) {
  const auto warmer = static_cast<std::int16_t>(heat - carrier.heat);
  return (material != carrier.material) | (warmer > kLikeHeat) | (warmer < -kLikeHeat);
}

// Tells the field where the liquid and the walls are, and how heavy and thick the liquid is.
void lay_out_blocks(Patch& patch, bool has_new_tiles);

// Throws the drops that leave the liquid, as particles. Gives the skin that is left.
std::vector<Spot> shed_spray(Patch& patch, std::int64_t tick, std::vector<Grain>& thrown);

// Gives the field the momentum of what falls into it, and of bodies. Adds to their `currents`.
void stir(Patch& patch, const Stirrers& stirrers, std::span<Current> currents);

// One for each pool.
std::vector<Carrier> find_carriers(const Patch& patch);

// Moves what is unlike the rest of its pool along the flow.
void carry_unlike(const Patch& patch, std::span<const Carrier> carriers, std::int64_t tick);

// Moves the surface along the flow. Adds the new fractions, and gives the cells that are now its
// skin.
std::vector<Spot> move_surface(Patch& patch, std::span<const Spot> old_skin,
                               std::span<const Carrier> carriers, std::vector<Fraction>& fractions);

// The simple rules cannot move the skin, so this lets things sink and rise through it. It also
// raises bubbles by a cell, and adds them to the skin.
void sink_through(const Patch& patch, std::int64_t tick, std::vector<Spot>& skin);

}  // namespace pixelcore::fluids
