// A fire makes and ends flames and smoke by the ten thousand. This writes such cells without a
// branch on their material, which is random and so would often be mispredicted.
#pragma once

#include <array>
#include <span>

#include "automaton/passes.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

class FluidMaker {
 public:
  FluidMaker(const Cells& cells, std::int64_t tick);

  // Writes what decayed cells leave. It sets no marks, since the heat pass has set them.
  void leave(std::span<const Remains> all, int band) const;
  // Burning cells turn a tongue of the air beside them into flame, which is how a fire uses air up.
  void send(std::span<const Tongue> tongues) const;

 private:
  struct Recipe {
    Cell cell;  // its look is the mask of the shade
    std::uint16_t marks;
    bool is_fluid, keeps_heat;
  };

  const Cells& cells_;
  Dice shades_;
  std::array<Recipe, kMaxMaterials> recipes_{};
};

}  // namespace pixelcore::automaton
