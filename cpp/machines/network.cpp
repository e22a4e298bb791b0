#include "machines/network.hpp"

#include <new>
#include <utility>

#include "machines/recharge.hpp"

namespace pixelcore::machines {
namespace {

using bodies::Body;
using bodies::BodyArrays;
using bodies::Box;

Box cells_of(const Cells& cells, int tile, int margin) {
  const int x = tile % cells.tiles.width * kTile, y = tile / cells.tiles.width * kTile;
  return Box{x, y, x + kTile, y + kTile}.grown(margin, margin).within(bodies::window(cells));
}

// Whether a tile that holds the body, or a cell beside it, has its flag set.
bool is_any_beside(const Cells& cells, const Body& body, const std::vector<std::uint8_t>& flags) {
  bool any = false;
  bodies::for_each_in(bodies::tiles_under(cells, body.bounds().grown(1, 1)),
                      [&](int x, int y) { any |= flags[y * cells.tiles.width + x] != 0; });
  return any;
}

}  // namespace

Network::Network(MachineTiles& tiles, std::shared_ptr<const Roles> roles)
    : tiles_(tiles), roles_(std::move(roles)) {
  for (int material = 0; material < kMaxMaterials; ++material) {
    if (roles_->of[material] & (kBattery | kRelay)) tiles.look_for(kCircuits, material);
  }
}

void Network::add_change(int tile) {
  if (!std::exchange(is_changed_[tile], true)) changed_tiles_.push_back(tile);
}

void Network::drop_changes() {
  for (const int tile : changed_tiles_) is_changed_[tile] = false;
  changed_tiles_.clear();
  changed_bodies_.clear();
  is_stale_ = false;
}

void Network::gather_changes(const Cells& cells, const BodyArrays& arrays) {
  is_changed_.resize(static_cast<std::size_t>(cells.tiles.width) * cells.tiles.height);
  is_charged_.resize(is_changed_.size());
  for (const int tile : tiles_.take_changes(cells, kCircuits)) add_change(tile);
  const bool any_tile_changed = !changed_tiles_.empty();

  std::vector<Likeness> now;
  now.reserve(arrays.bodies.size());
  auto before = likenesses_.begin();
  std::vector<int> altered;
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    const Body& body = arrays.bodies[row];
    now.push_back({body.id, body.shown, body.mass, body.wear});
    while (before != likenesses_.end() && before->id < body.id) ++before;
    const bool is_alike = !is_stale_ && before != likenesses_.end() && *before == now.back();
    if (is_alike && !(any_tile_changed && is_any_beside(cells, body, is_changed_))) continue;
    int roles = 0;
    for (const auto& pixel : std::span(arrays.pixels_of(body), body.area())) {
      roles |= roles_->of[pixel.material];
    }
    changed_bodies_.push_back({row, roles});
    if (!is_alike && roles) altered.push_back(row);
  }
  likenesses_ = std::move(now);
  for (const int row : altered) {
    bodies::for_each_in(bodies::tiles_under(cells, arrays.bodies[row].bounds()),
                        [&](int x, int y) { add_change(y * cells.tiles.width + x); });
  }
}

bool Network::finds_battery(const Cells& cells, const BodyArrays& arrays) {
  gather_changes(cells, arrays);
  int roles = 0;
  for (const ChangedBody& body : changed_bodies_) roles |= body.roles;
  for (const int tile : changed_tiles_) {
    if (!tiles_.holds(tile, kCircuits)) continue;
    bodies::for_each_in(cells_of(cells, tile, 0), [&](int x, int y) {
      roles |= roles_->of[cells.material[cells.index(x, y)]];
    });
  }
  // The changes are kept for the `update` that follows.
  if (roles & kBattery) return true;
  drop_changes();
  return false;
}

void Network::survey_charge(const Cells& cells, int tile) {
  const Box box = cells_of(cells, tile, 0);
  std::uint8_t any = 0;
  for (int y = box.top; y < box.bottom; ++y) {
    const std::uint8_t* row = cells.charge + cells.index(box.left, y);
    for (int x = 0; x < kTile; ++x) any |= row[x];
  }
  is_charged_[tile] = any != 0;
}

bool Network::is_near_circuit(const Cells& cells, int tile) const {
  bool near = false;
  for_each_tile_around(cells, tile, [&](int other) {
    near |= is_charged_[other] || tiles_.holds(other, kCircuits);
  });
  return near;
}

ChargedControls Network::update(const Cells& cells, const BodyArrays& arrays,
                                const ChargedControls& controls, std::uint8_t* flags) {
  gather_changes(cells, arrays);
  if (changed_tiles_.empty() && changed_bodies_.empty()) return {};
  if (!flags) {
    if (!flags_) flags_.reset(static_cast<std::uint8_t*>(std::calloc(cells.height, cells.stride)));
    if (!flags_) throw std::bad_alloc();
    flags = flags_.get();
  }
  for (const int tile : changed_tiles_) {
    if (is_stale_ || is_charged_[tile]) survey_charge(cells, tile);
  }

  Recharge recharge(cells, arrays, *roles_, controls, flags);
  for (const int tile : changed_tiles_) {
    // A change on a tile's edge can matter to the cell beyond it.
    if (is_near_circuit(cells, tile)) recharge.doubt_cells(cells_of(cells, tile, 1), is_stale_);
  }
  for (const auto [row, roles] : changed_bodies_) {
    const Body& body = arrays.bodies[row];
    if (roles & (kBattery | kRelay) || controls.contains(body.id) ||
        (roles && is_any_beside(cells, body, is_charged_))) {
      recharge.doubt_body(row);
    }
  }
  drop_changes();
  ChargedControls changed = recharge.commit(is_charged_);
  // The relays beside those controls must be judged again, even if no cell shows the change.
  std::erase_if(likenesses_, [&](const Likeness& body) { return changed.contains(body.id); });
  return changed;
}

}  // namespace pixelcore::machines
