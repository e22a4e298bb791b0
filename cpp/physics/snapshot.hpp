// A world between two steps, with its contacts, its warm starts and the timers of its sleepers.
// Restored, it goes on exactly as it did. It is good only for the slot that it was taken in.
#pragma once

#include <memory>

#include "physics/world.hpp"

namespace pixelcore::physics {

class Snapshot {
 public:
  Snapshot(const Slot& slot, const World& world);

  // The world that the slot had is of no more use.
  std::unique_ptr<World> restore(Slot& slot) const;

 private:
  const Slot::Image image_;
  const std::unique_ptr<const World> world_;
  const Counted counted_;
};

}  // namespace pixelcore::physics
