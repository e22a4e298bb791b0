// Many worlds with no bodies. They share nothing that changes, so threads cannot change a result.
#pragma once

#include "batch/turn.hpp"

namespace pixelcore::batch {

// The numbers of some worlds. Only `fill`, `push` and `save` take one twice.
using Chosen = std::span<const std::int32_t>;

// An argument with a row for each chosen world, or one for all.
template <class T>
struct Rows {
  const T* data = nullptr;
  std::ptrdiff_t step = 0;  // zero if one row serves all

  const T& operator[](std::size_t n) const { return data[n * step]; }
};

class Batch {
 public:
  // World `i` gets the seed `seed + i`.
  Batch(Kit kit, int count, std::uint64_t seed, int threads);
  Batch(const Batch&) = delete;

  const Kit& kit() const { return kit_; }
  int size() const { return static_cast<int>(worlds_.size()); }

  // How many of the chosen worlds do not rest.
  int count_busy(Chosen chosen) const;
  void step(Chosen chosen, std::int64_t ticks);

  // With no `ids` the worlds are left empty. With no `seeds` each keeps its own, or its state's.
  void reset(Chosen chosen, Rows<std::uint8_t> ids, Rows<std::uint64_t> seeds);
  void restore(Chosen chosen, Rows<const Saved*> states, Rows<std::uint64_t> seeds);
  std::vector<Saved> save(Chosen chosen) const;

  // A world that is chosen twice is edited twice, in order.
  void fill(Chosen chosen, Rows<Box> boxes, Rows<std::uint8_t> materials);
  void push(Chosen chosen, Rows<Box> boxes, Rows<fluids::Pace> paces);

  // These three write a row for every world.
  void read(std::uint8_t* ids) const;
  void read_temperature(float* celsius, float heat_per_degree, float room) const;
  // With no `boxes`, particles and the reserve count too, and air does not.
  void count(Rows<std::uint8_t> materials, Rows<Box> boxes, std::int64_t* counts) const;

  bool repeats(Chosen chosen) const;

 private:
  template <class Work>
  void share_out(std::size_t count, std::size_t cells_each, int threads, Work work) const;
  template <class Work>
  void take_turns(Chosen chosen, std::size_t cells_each, int threads, Work work);
  std::size_t area() const;

  const Kit kit_;
  const int threads_;
  State blank_;
  Slab slab_;
  std::vector<World> worlds_;
  std::vector<std::unique_ptr<Bench>> benches_;  // each is made when a thread first needs it
};

// Zero if there are none.
int highest_id(std::span<const std::uint8_t> ids);

}  // namespace pixelcore::batch
