// All the circuits of a window. It only remembers where to look, and so is not state.
#pragma once

#include <cstdlib>
#include <memory>

#include "bodies/body_arrays.hpp"
#include "machines/roles.hpp"
#include "machines/tiles.hpp"

namespace pixelcore::machines {

class Network {
 public:
  Network(MachineTiles& tiles, std::shared_ptr<const Roles> roles);

  // Takes the place of `update` while the cells have no charge plane.
  bool finds_battery(const Cells& cells, const bodies::BodyArrays& arrays);

  // Brings the plane from the last tick's charge to this one's. `controls` is of the last tick too.
  // Gives the bodies whose charged controls are no longer the same. Many networks can share one
  // plane of `flags`, indexed as the cells are and all zero. Without it, each makes its own.
  ChargedControls update(const Cells& cells, const bodies::BodyArrays& arrays,
                         const ChargedControls& controls, std::uint8_t* flags = nullptr);

  // For when the cells have been replaced or moved, and all tiles are marked.
  void forget() { is_stale_ = true; }

 private:
  // Pixels that no cell shows can move or go while every cell stays the same. One of these fields
  // then changes, which is how such a body is noticed.
  struct Likeness {
    std::int64_t id;
    bodies::Pose shown;
    double mass;
    std::int32_t wear;

    bool operator==(const Likeness&) const = default;
  };

  struct Free {
    void operator()(std::uint8_t* flags) const { std::free(flags); }
  };

  struct ChangedBody {
    int row, roles;  // the roles of all its pixels together
  };

  void gather_changes(const Cells& cells, const bodies::BodyArrays& arrays);
  void add_change(int tile);
  void drop_changes();
  void survey_charge(const Cells& cells, int tile);
  bool is_near_circuit(const Cells& cells, int tile) const;

  MachineTiles& tiles_;
  const std::shared_ptr<const Roles> roles_;
  bool is_stale_ = true;
  std::vector<Likeness> likenesses_;
  std::vector<int> changed_tiles_;
  std::vector<ChangedBody> changed_bodies_;
  // For each tile. The flag of charge may be set needlessly, but is never missing.
  std::vector<std::uint8_t> is_changed_, is_charged_;
  // For each cell. Pages from `calloc` take no memory until a search comes to them.
  std::unique_ptr<std::uint8_t, Free> flags_;
};

}  // namespace pixelcore::machines
