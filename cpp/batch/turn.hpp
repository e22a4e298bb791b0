// Ticks and edits of the world that is on a bench.
//
// No rule is stated here, only the order of the kernels. That must be the order in which the parts
// of a lone world call them, with no bodies. tests/api/batches holds the two together.
#pragma once

#include "batch/bench.hpp"
#include "fluids/push.hpp"

namespace pixelcore::batch {

// Cells inside the window. It may be empty.
struct Box {
  std::int32_t x, y, width, height;

  bool holds(const Grain& grain) const {
    const int column = grain.x / kSubcells - x, row = grain.y / kSubcells - y;
    return column >= 0 && row >= 0 && column < width && row < height;
  }
};

class Turn {
 public:
  Turn(const Kit& kit, Bench& bench, World& world)
      : kit_(kit), bench_(bench), cells_(bench.cells), world_(world), state_(world.state) {}

  void step(std::int64_t ticks);

  // `ids` is null, or has one for each cell.
  void reset(const State& blank, std::uint64_t seed, const std::uint8_t* ids);
  void restore(const Saved& saved, std::uint64_t seed);
  void fill(Box box, std::uint8_t material);
  void push(Box box, fluids::Pace by);

 private:
  void tick();
  void move_air();
  void move_liquids();
  void move_simply();
  void fly();
  void react();
  void explode(automaton::Explosion explosion);
  void update_circuits();
  bool is_quiet() const;

  void start_afresh(const State& state, std::uint64_t seed, int marks);
  template <class Edit>
  void edit(Edit change);
  void throw_grains(const std::vector<Grain>& grains);
  void remember(std::span<const std::int32_t> memories);
  void drop_stale_memories();
  air::Sealed::Window window() const { return {cells_, kit_.traits, kit_.by_tile(world_.changes)}; }

  const Kit& kit_;
  Bench& bench_;
  const Cells& cells_;
  World& world_;
  State& state_;
};

}  // namespace pixelcore::batch
