// Velocity and pressure on a box of blocks. It knows nothing of cells or of what the fluid is: its
// caller says which faces are open, and how readily the fluid at each gives way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fluids/state.hpp"

namespace pixelcore::fluids {

// A block's distance from the fluid, through open faces, is 0 inside it and at most this outside.
constexpr std::uint8_t kFarthest = 3, kBeyond = kFarthest + 1;
// The mobility of water.
constexpr int kMobilityUnit = 2048;
constexpr int kSubsteps = 12;

// The faces that one axis crosses. Face `i` lies between blocks `i - along` and `i`.
struct Faces {
  std::ptrdiff_t along, across;
  std::vector<float> velocity;
  std::vector<std::uint8_t> lanes;      // how many of its four rows of cells pass through
  std::vector<std::uint16_t> mobility;  // zero unless the face is open and touches the fluid
};

// Blocks in one row, from `first` up to `end`.
struct Span {
  std::ptrdiff_t first, end;
};

struct Field {
  // The outermost blocks must stay closed, so that every other has neighbours.
  Field(int columns, int rows);

  // Carries velocity along itself, and evens it out a little.
  void advect();
  // Lets gravity and pressure act for one tick. Velocities come out whole and within the limit.
  void press(float gravity);
  // Gives the faces just outside the fluid the velocity of those inside, and stills the rest.
  void extend();

  std::ptrdiff_t pitch;
  std::array<Faces, 2> faces;  // for x and for y
  std::vector<float> pressure;
  // What moving walls drive into each block, in `kInflowUnit`s. It is empty if there are none.
  std::vector<std::int16_t> inflow;
  std::vector<std::uint8_t> distance;
  std::vector<Span> spans;            // these hold every block and face of the fluid
  std::vector<std::int32_t> outside;  // the blocks from 1 to `kFarthest` away, nearest first
  int threads = 1;
  Vectors vectors = Vectors::kBaseline;

  static constexpr int kInflowUnit = 16;
};

}  // namespace pixelcore::fluids
