#pragma once

#include "bodies/kernels.hpp"
#include "bodies/neighbours.hpp"
#include "bodies/placement.hpp"

namespace pixelcore::bodies {

// The loose matter that one step of one body disturbs.
class Displacer {
 public:
  Displacer(const Cells& cells, std::int64_t tick, Spill& spill)
      : cells_(cells), dice_(cells.dice(tick, Purpose::kDisplace)), spill_(spill) {}

  // Takes the powder that lies on the body off the grid, to be set down after the step.
  void pick_up_riders(const BodyArrays& arrays, const Body& body, const Placement& from,
                      const Placement& to);
  void vacate(std::span<const Spot> spots) {
    vacated_.insert(vacated_.end(), spots.begin(), spots.end());
  }
  // Call it before the body writes over the cell.
  void displace(int x, int y) { displaced_.push_back({cells_.get(x, y), {x, y}}); }

  // Finds a place for everything, looking no further than a little beyond `box`.
  void settle(const Body& body, Box box);
  // Sends all displaced matter to the reserve. It is for pixels that showed without moving.
  // If the body was there before, the matter had seeped into its wall, and goes back to its like.
  void hold_all(bool seeped);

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
    std::size_t first = 0, vacated = 0, open = 0;  // in `free_`, where the vacated cells come first
    std::size_t displaced = 0, used = 0;
    int outlet = -1;  // a cell of it that no body covers
  };
  enum Note : std::uint8_t {
    kUnreached = 1,  // matter of the kind being settled, or a cell that it was displaced from
    kFree = 2,
    kCovered = 4,
    kVacated = 8,
    kDisplaced = 16,
  };

  void set_down_riders();
  void settle_kind(const Body& body, bool gas);
  void take_notes(bool gas);
  void explore(int start, bool gas);
  void place(const Body& body, const Loose& loose, Pool& pool, bool gas);
  bool splashes(const Body& body, const Loose& loose, const Pool& pool);
  bool holds(Spot spot, bool gas) const;
  // The notes have a blank border, so a search needs no bounds.
  int pitch() const { return area_.width() + 1; }
  int slot(Spot spot) const { return (spot.y - area_.top + 1) * pitch() + spot.x - area_.left; }
  Spot spot_of(int slot) const {
    return {slot % pitch() + area_.left, slot / pitch() + area_.top - 1};
  }

  const Cells& cells_;
  Dice dice_;
  Spill& spill_;
  std::vector<Rider> riders_;
  std::vector<Spot> vacated_;
  std::vector<Loose> displaced_;
  Box area_{};
  std::vector<std::uint8_t> notes_;
  std::vector<int> queue_, pool_of_;
  std::vector<Pool> pools_;
  std::vector<int> free_;  // the free cells of each pool in turn
};

}  // namespace pixelcore::bodies
