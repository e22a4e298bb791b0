// Upright boxes that move by the cells. docs/characters.md explains how they behave.
#pragma once

#include <span>
#include <vector>

#include "bodies/body_arrays.hpp"
#include "characters/state.hpp"
#include "fluids/state.hpp"
#include "grid/grain.hpp"

namespace pixelcore::characters {

// All that characters read. They write none of it.
struct Scene {
  const Cells& cells;
  const bodies::BodyArrays& bodies;
  std::span<const std::int64_t> belts;  // the speed of each material's surface
  std::span<const fluids::FieldTile> field;
  std::array<View2D<const float>, 2> wind;  // along each axis; empty while none blows
};

// Lets a character at rest be skipped until a cell near it changes. It is not state.
struct Naps {
  View2D<std::uint32_t> changes;   // the tally of core/grid/logs.py
  std::span<std::int64_t> stamps;  // for each character, or 0 if it must be looked at
};

struct Outcome {
  std::vector<Load> loads;  // in the order of the bodies
  std::vector<Strike> strikes;
};

// One tick of the characters that are wholly inside the window.
Outcome step(const Scene& scene, std::span<Character> characters, const Naps& naps);

// Finds what a character that has just been placed stands on and in. It moves nothing.
void place(const Scene& scene, Character& character);

struct Touch {
  std::array<std::int32_t, kMaxMaterials> amounts{};
  int hottest = 0;  // as heat, with the material's bias
};

// The cells and particles in a box inside the window. Air counts for heat only if it is alone or
// warmer than the room, so that cold ground can be felt.
Touch touch(const Cells& cells, bodies::Box box, std::span<const Grain> grains);

}  // namespace pixelcore::characters
