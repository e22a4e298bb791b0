// Terrain that has set inside a body, as ice does in a bucket, and that nothing else holds up.
#pragma once

#include <vector>

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// Those of the spots that lie within some body's pixel grid, row by row.
std::vector<Spot> inside_bodies(const BodyArrays& arrays, std::vector<Spot> spots);

struct Mould {
  int row = -1;        // of a body whose pixel grid holds most of a piece
  bool grips = false;  // whether the piece touches that body, and can become part of it
};

Mould mould_of(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> piece);

// Makes pixels of a piece, from the body's walls inward. A cell that finds no pixel comes loose.
void cast(const Cells& cells, const BodyArrays& arrays, Body& body, std::span<const Spot> piece);

}  // namespace pixelcore::bodies
