// The gas that is sealed in, and the liquid that it holds up or down.
#pragma once

#include "air/kernels.hpp"
#include "automaton/blast.hpp"

namespace pixelcore::air {

// The pockets and their runs are state. All else follows from them and the cells.
class Sealed {
 public:
  // What each call works on. `counts` is the tally of the grid's change log.
  struct Window {
    const Cells& cells;
    Traits traits;
    View2D<std::uint32_t> counts;
  };

  // For a new world, which is all gas and need not be read.
  Sealed(const Window& window, bool endless);

  // For cells that have been replaced or moved.
  void load(const Window& window, Pockets state);

  // Brings the pockets up to date with the cells, and says whether any cell had changed.
  bool follow(const Window& window, bool edited);

  // An explosion leaves gas behind in the pocket at its centre.
  void blast(const Window& window, automaton::Explosion explosion);

  // Moves liquid in or out of pockets, and says whether any changed.
  bool balance(const Window& window);

  const Pockets& state() const { return state_; }
  // The gas that a pool must not push aside.
  std::span<const Spot> film() const { return film_; }
  bool is_balanced() const { return balanced_; }

 private:
  Masks masks(const Cells& cells);

  bool endless_, balanced_ = false;
  Pockets state_;
  std::vector<std::uint32_t> masks_, seen_;
  std::vector<Spot> film_;
  // For each tile, whether a change in it can move liquid in or out of a pocket.
  std::vector<bool> watched_;
};

}  // namespace pixelcore::air
