// One world of a batch, and what all of them share.
#pragma once

#include <memory>
#include <optional>

#include "air/sealed.hpp"
#include "automaton/full_pools.hpp"
#include "batch/layout.hpp"
#include "fluids/tiles.hpp"
#include "machines/belts.hpp"
#include "machines/network.hpp"
#include "recipes/book.hpp"

namespace pixelcore::batch {

// What all the worlds share: their size, and their materials in the kernels' form. A table is empty
// if the materials, or the kind of fluids, have no use for it.
struct Kit {
  Cells cells;  // it points at no planes
  Layout layout;
  std::optional<recipes::Book> book;
  std::shared_ptr<const machines::Roles> roles;
  std::optional<machines::Belts::Speeds> belt_speeds;
  std::vector<air::Airborne> traits;

  bool is_dynamic() const { return !traits.empty(); }
  int tiles() const { return cells.tiles.width * cells.tiles.height; }

  template <class Values>
  auto by_tile(Values& values) const {
    const int columns = cells.tiles.width;
    return View2D<typename Values::value_type>{values.data(), columns, cells.tiles.height, columns};
  }
};

// The layers of the wind that are state, in one awake tile.
constexpr int kKeptLayers = air::kSwell + 1;
struct WindTile {
  std::int16_t column, row, timer;
  std::int16_t blocks[kKeptLayers][air::kBlocks][air::kBlocks];
};

// With the pockets of gas, this is all that decides a world's future.
struct State {
  std::int64_t tick = 0;
  std::uint64_t seed = 0;
  Planes planes;
  std::array<int, kPlanes> band_tops{};  // the first row of each plane that is kept as a band
  std::vector<Grain> flying, reserve;
  fluids::Tiles field;
  std::vector<fluids::Fraction> fractions;
  std::vector<WindTile> wind;
};

struct Saved {
  State state;
  air::Pockets sealed;
  Layout layout;
  int width = 0, height = 0, materials = 0;
};

struct Machines {
  machines::MachineTiles tiles;
  std::optional<machines::Network> network;
  std::optional<machines::Belts> belts;
};

struct alignas(kCacheLine) World {
  explicit World(Slab& slab)
      : state{0, 0, slab.planes(), {}, {}, {}, {}, {}, {}},
        marks(slab.arena()),
        depths(slab.arena()),
        changes(slab.arena()) {}

  // A tick that both starts and ends with nothing to do shows that no later one will have any.
  bool rests() const { return quiet_ticks >= 2; }

  int quiet_ticks = 0;
  State state;
  std::optional<air::Sealed> sealed;

  // The rest is not state. It only lets a tick skip tiles in which nothing can happen.
  ArenaVector<std::uint16_t> marks;
  ArenaVector<std::uint8_t> depths;
  // For each tile, its count of changes, and that count when the wind and the memory last looked.
  ArenaVector<std::uint32_t> changes;
  std::vector<std::uint32_t> seen_by_wind, seen_by_memory;
  std::unique_ptr<bool[]> has_memories;  // for each tile
  bool reserve_grew = false;
  std::unique_ptr<automaton::FullPools> full_pools;
  std::unique_ptr<Machines> machines;
};

}  // namespace pixelcore::batch
