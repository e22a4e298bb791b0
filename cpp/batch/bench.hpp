// Where one thread works on one world at a time. It has all that need not last between turns.
#pragma once

#include "batch/world.hpp"
#include "grid/edits.hpp"

namespace pixelcore::batch {

class Bench {
 public:
  explicit Bench(const Kit& kit);

  // Points `cells` at a world where it lies, perhaps with no border, memory or charge. That serves
  // plain edits.
  void open(World& world);

  // Readies a world for any rule. `unload` must follow.
  void load(World& world);
  void unload(World& world);

  // Gives the world in hand a plane of memory or of charge, all zero.
  void add_plane(World& world, Plane plane);

  // A mask that covers all of a rect.
  grid::Mask whole(int width, int height) const { return {trues_.get(), width, height, 0}; }
  // For a search of circuits. It is indexed as loaded cells are.
  std::uint8_t* circuit_flags();

  Cells cells;
  std::uint16_t* memory = nullptr;
  air::Wind wind{};
  bool blowing = false;

 private:
  void point_at(Planes& planes, Layout layout);
  void copy_in(World& world);
  void copy_out(World& world);
  void band_in(State& state, Plane plane);
  void band_out(State& state, Plane plane);
  void load_wind(const World& world);
  void unload_wind(World& world);

  const Kit& kit_;
  const Layout layout_;
  Slab slab_;
  Planes planes_;
  bool holds_copy_ = false;
  std::vector<std::uint8_t> is_warm_;  // for each tile of `planes_`, whether it may have any heat
  std::unique_ptr<bool[]> trues_;
  std::vector<std::uint8_t> circuit_flags_;
  std::vector<float> layers_;
  std::vector<std::uint16_t> pieces_;
  std::vector<std::uint8_t> timers_;
};

}  // namespace pixelcore::batch
