#pragma once

#include "bodies/kernels.hpp"
#include "bodies/placement.hpp"

namespace pixelcore::bodies {

// The loose matter that one step of one body disturbs.
class Wake {
 public:
  Wake(const Cells& cells, std::int64_t tick, Spill& spill)
      : cells_(cells), dice_(cells.dice(tick, Purpose::kDisplace)), spill_(spill) {}

  // Takes the powder that lies on the body off the grid, to be set down after the step.
  void lift_riders(const Store& store, const Body& body, const Placement& from,
                   const Placement& to);
  void vacate(int x, int y) { vacated_.push_back({x, y}); }
  // Call it before the body writes over the cell.
  void displace(int x, int y) { displaced_.push_back({cells_.get(x, y), {x, y}}); }

  // Finds a place for everything, looking no further than a little beyond `box`.
  void settle(const Body& body, Box box);
  // Leaves everything to the reserve, for a body that did not come from anywhere.
  void hold_all();

 private:
  struct Loose {
    Cell cell;
    Spot spot;
  };
  struct Rider {
    Cell cell;
    Spot from, to;
  };
  // A stretch of connected matter, and the free cells along its edge.
  struct Pool {
    std::vector<Spot> vacated, open;
    std::size_t displaced = 0, used = 0;
    Spot outlet{-1, -1};  // a cell of it that no body covers
  };
  struct Note {
    int pool = -1;  // the last to reach the cell
    bool vacated = false, displaced = false;
  };

  void set_down_riders();
  void settle_kind(const Body& body, bool gas);
  Pool explore(Spot start, int number, bool gas);
  void place(const Body& body, const Loose& loose, Pool& pool, bool gas);
  bool splashes(const Body& body, const Loose& loose, const Pool& pool);
  bool holds(Spot spot, bool gas) const;
  Note& note(Spot spot) {
    return notes_[(spot.y - area_.top) * area_.width() + spot.x - area_.left];
  }

  const Cells& cells_;
  Dice dice_;
  Spill& spill_;
  std::vector<Rider> riders_;
  std::vector<Spot> vacated_, queue_;
  std::vector<Loose> displaced_;
  Box area_{};
  std::vector<Note> notes_;
};

}  // namespace pixelcore::bodies
