// One of the 128 worlds that Box2D has room for in a process.
#pragma once

#include "physics/metres.hpp"

namespace pixelcore::physics {

struct NoSlotLeft : std::runtime_error {
  NoSlotLeft() : std::runtime_error("Box2D has room for no more worlds") {}
};

class Slot {
 public:
  explicit Slot(const Settings& settings);
  Slot(const Slot&) = delete;
  ~Slot();

  // Starts again with a new world. No other thread can take its place meanwhile.
  void renew();

  b2WorldId world() const { return world_; }
  const Settings& settings() const { return settings_; }

 private:
  void create();

  Settings settings_;
  b2WorldId world_{};
};

}  // namespace pixelcore::physics
