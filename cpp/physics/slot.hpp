// One of the 128 worlds that Box2D has room for in a process.
#pragma once

#include <optional>

#include "physics/heap.hpp"
#include "physics/metres.hpp"
#include "physics/tasks.hpp"

namespace pixelcore::physics {

struct NoSlotLeft : std::runtime_error {
  NoSlotLeft() : std::runtime_error("Box2D has room for no more worlds") {}
};

class Slot {
 public:
  // Box2D has no snapshots of its own, so this is all of its memory for the world.
  struct Image {
    std::vector<std::byte> row;  // in its table of worlds
    Heap::Image blocks;
    Counted::Total total;  // of the slot that it is from
  };

  Slot(const Settings& settings, bool with_images);
  Slot(const Slot&) = delete;
  ~Slot();

  // Starts again with a new world. No other thread can take its place meanwhile.
  void renew();

  // A thread calls this before it uses the world.
  void enter() { heap_.enter(); }

  bool has_images() const { return empty_ && heap_.knows_all_blocks(); }
  Image image() const;
  void restore(const Image& image);
  // The bytes of all images that are still in use.
  std::size_t image_bytes() const { return *heap_.total(); }

  b2WorldId world() const { return world_; }
  const Settings& settings() const { return settings_; }
  Tasks& tasks() { return tasks_; }

 private:
  void create();

  Settings settings_;
  Heap heap_;
  Tasks tasks_;
  b2WorldId world_{};
  std::optional<Image> empty_;  // of the new world
};

}  // namespace pixelcore::physics
