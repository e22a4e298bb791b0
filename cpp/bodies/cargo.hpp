// What is in the chambers of moving bodies. It is taken off the grid before any body moves. After
// they all have, whatever lies in a chamber has come from outside, and is put out again. Then the
// cargo goes back. So no speed, turn or jump takes anything through a sealed wall.
#pragma once

#include <unordered_set>
#include <vector>

#include "bodies/chambers.hpp"
#include "bodies/strays.hpp"

namespace pixelcore::bodies {

// A body with chambers, and its move.
struct Vessel {
  Body* body;
  Chambers chambers;
  Placement from, to;
  std::vector<Spot> inside = {};  // the cells of its chambers before the move
};

class Cargo {
 public:
  // Takes the cargo off the grid.
  Cargo(const Cells& cells, const BodyArrays& arrays, Strays& strays, std::vector<Vessel> vessels);

  void set_down();

 private:
  struct Item {
    Cell cell;
    Spot spot;
  };
  struct Passenger {
    int number;  // among the strays
    Spot spot;
  };
  struct Load {
    std::vector<Item> items;
    std::vector<Passenger> passengers;
  };
  class Hold;

  void add_vessels_inside();
  Load pick_up(const Vessel& vessel);
  void put_out_intruders(const Vessel& vessel);

  const Cells& cells_;
  const BodyArrays& arrays_;
  Strays& strays_;
  std::vector<Vessel> vessels_;  // from the smallest up, so a jar in a drum comes before the drum
  std::vector<Load> loads_;
  std::unordered_set<int> aboard_;  // the strays that are in some load
};

}  // namespace pixelcore::bodies
