// A lid is a body that closes a shaft over liquid. No liquid lies beside it to tell of a level, and
// none can get past it, so it rests on the liquid as on a floor, whatever it weighs or carries.
#pragma once

#include "bodies/body_arrays.hpp"

namespace pixelcore::bodies {

// A row of a body's cells, from `left` up to `right`. The body's lowest cells end at `bottom`.
struct Seal {
  int left, right, y, bottom;
};

struct Lid {
  bool found = false;
  Seal seal{};
  std::int64_t seat = 0;     // the row of the world that stops it
  std::int64_t thrust = 0;   // the upward push of liquid that stands higher elsewhere, as density
  std::int64_t density = 0;  // of the liquid under it
  Box sounded{};             // holds every cell far from the body that all this depends on
};

// How many cells under a body to look for liquid, so that a falling lid finds it in time.
int lid_lookahead(const Body& body);

// Whether the row is unbroken and meets a wall at each end.
bool closes_shaft(const Cells& cells, const Body& body, Seal seal);

Lid sound_lid(const Cells& cells, const Body& body, Seal seal);

}  // namespace pixelcore::bodies
