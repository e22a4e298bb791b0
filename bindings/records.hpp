// Checks the records and tables that both a lone world and a batch hand to the kernels.
#pragma once

#include <cmath>
#include <utility>

#include "air/gusts.hpp"
#include "cells.hpp"
#include "machines/belts.hpp"
#include "machines/roles.hpp"

namespace pixelcore::bindings {

template <class T>
std::vector<T> to_vector(std::span<const T> values) {
  return {values.begin(), values.end()};
}

template <class T>
View2D<T> one_for_each_tile(const Cells& cells, View2D<T> values) {
  require(values.width == cells.tiles.width && values.height == cells.tiles.height,
          "there must be one value for each tile");
  return values;
}

inline automaton::Explosion checked_explosion(double x, double y, double radius) {
  require(std::isfinite(x) && std::isfinite(y) && radius >= 0 && radius <= 1 << 23,
          "the blast is out of range");
  return {x, y, radius};
}

inline fluids::Pace checked_pace(double x, double y) {
  require(std::isfinite(x) && std::isfinite(y), "a velocity must be finite");
  return {x, y};
}

inline std::span<const fluids::FieldTile> checked_field(const Cells& cells,
                                                        const Array<fluids::FieldTile>& tiles) {
  int last = -1;
  for (const fluids::FieldTile& tile : flat(tiles)) {
    require(cells.tiles.contains(tile.column, tile.row), "a tile is outside the window");
    const int place = tile.row * cells.tiles.width + tile.column;
    require(std::exchange(last, place) < place, "the tiles are not in reading order");
  }
  return flat(tiles);
}

inline air::Bodies checked_movers(const Cells& cells, const Array<fluids::Mover>& movers,
                                  const Array<std::uint32_t>& owners) {
  auto owner = view(owners);
  require(!movers.size() || (owner.width >= cells.width && owner.height == cells.height),
          "the owners do not fit the window");
  owner.width = cells.width;
  for (const fluids::Mover& mover : flat(movers)) {
    require(mover.left >= 0 && mover.top >= 0 && mover.right <= cells.width &&
                mover.bottom <= cells.height,
            "a body's box reaches outside the window");
  }
  return {flat(movers), owner};
}

inline air::Traits checked_traits(const Array<air::Airborne>& array) {
  require(array.size() == kMaxMaterials, "expected traits for every value of a byte");
  return flat(array);
}

inline air::Pockets checked_pockets(const Cells& cells, const Array<air::Pocket>& pockets,
                                    const Array<air::Run>& runs) {
  for (const air::Run& run : flat(runs)) {
    require(cells.contains(run.left, run.y) && run.left < run.right && run.right <= cells.width &&
                run.pocket >= 0 && run.pocket < pockets.size() &&
                pockets.data()[run.pocket].volume > 0,
            "a run is outside the window, or in no pocket");
  }
  return {to_vector(flat(pockets)), to_vector(flat(runs))};
}

inline std::shared_ptr<const machines::Roles> checked_roles(const Array<std::uint8_t>& roles,
                                                            const Array<std::uint8_t>& signals) {
  require(roles.size() == kMaxMaterials && signals.size() == kMaxMaterials * kMaxMaterials,
          "expected roles and signals for 256 materials");
  const auto tables = std::make_shared<machines::Roles>();
  std::ranges::copy(flat(roles), tables->of.begin());
  tables->signals = to_vector(flat(signals));
  require(!tables->of[kAir], "air cannot conduct");
  for (int relay = 0; relay < kMaxMaterials; ++relay) {
    require(!tables->signal(relay, kAir), "air cannot control a relay");
  }
  return tables;
}

inline const machines::Belts::Speeds& checked_speeds(const machines::Belts::Speeds& speeds) {
  for (const int speed : speeds) {
    require(speed >= -machines::kFastestBelt && speed <= machines::kFastestBelt,
            "a belt is too fast");
  }
  return speeds;
}

}  // namespace pixelcore::bindings
