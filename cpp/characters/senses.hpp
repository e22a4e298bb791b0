// The cells as one character finds them.
#pragma once

#include "characters/crowd.hpp"

namespace pixelcore::characters {

enum class Stuff { kOpen, kPowder, kWall, kBody };

// The cells of one body that lie in a character's box.
struct Overlap {
  const Body* body;
  Box cells;
};

struct Liquid {
  double share = 0;      // of the box
  double mass = 0;       // in kg
  double thickness = 0;  // its mean viscosity
  Pair flow{};
};

struct Survey {
  bool in_wall = false, in_powder = false;
  std::vector<Overlap> overlaps;
  Liquid liquid;
};

// The mean over the height of a box, at its middle.
Pair wind_at(const Scene& scene, Box box);

class Senses {
 public:
  Senses(const Scene& scene, Crowd& crowd) : scene_(scene), cells_(scene.cells), crowd_(crowd) {}

  Stuff at(int x, int y) {
    if (!cells_.contains(x, y)) return Stuff::kWall;
    return cells_.motion[cells_.index(x, y)] & kFluid ? Stuff::kOpen : firm_at(x, y);
  }

  // Tests of a cell, for the moves of a `Frame`.
  auto firm() {
    return [this](int x, int y) { return at(x, y) != Stuff::kOpen; };
  }
  auto hard() {
    return [this](int x, int y) { return at(x, y) >= Stuff::kWall; };
  }
  auto only(Stuff stuff) {
    return [this, stuff](int x, int y) { return at(x, y) == stuff; };
  }

  // The body that a cell shows, or that its powder lies on.
  const Body* body_at(int x, int y);
  std::int64_t belt_at(int x, int y) const;
  bool shows(const Body& body, Box box) const;
  Survey survey(const Frame& frame);

  // The bodies that count as open for now.
  std::vector<const Body*> passing;
  // Whether it has seen something that can change with no change to the cells near it.
  bool must_stay_awake = false;

 private:
  Stuff firm_at(int x, int y);
  bool is_speck(std::ptrdiff_t i) const;
  Pair flow_at(int x, int y);

  const Scene& scene_;
  const Cells& cells_;
  Crowd& crowd_;
  Spot tile_place_{-1, -1};
  const fluids::FieldTile* tile_ = nullptr;
};

}  // namespace pixelcore::characters
