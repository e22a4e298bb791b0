#include "air/sealed.hpp"

#include <cmath>

#include "grid/changes.hpp"

namespace pixelcore::air {
namespace {

constexpr int kMasks = 4;
// Times the radius squared, it about fills the blast's circle.
constexpr double kBlastGas = 3 * kCellOfGas;

// For records with no padding.
template <class T>
bool are_same(const std::vector<T>& first, const std::vector<T>& second) {
  return std::ranges::equal(std::as_bytes(std::span(first)), std::as_bytes(std::span(second)));
}

}  // namespace

Sealed::Sealed(const Window& window, bool endless) : endless_(endless) {
  const Cells& cells = window.cells;
  load(window, {});
  // `load` made every tile count as changed, and here none has.
  for (std::uint32_t& count : seen_) ++count;
  for (int y = 0; y < cells.height; ++y) masks(cells).gas.flip(y, 0, cells.width);
}

void Sealed::load(const Window& window, Pockets state) {
  const Cells& cells = window.cells;
  state_ = std::move(state);
  masks_.assign(kMasks * cells.tiles.width * cells.height, 0);
  film_.clear();
  balanced_ = false;
  watched_.assign(cells.tiles.width * cells.tiles.height, false);
  // All tiles now count as changed.
  seen_.assign(window.counts.data, window.counts.data + watched_.size());
  for (std::uint32_t& count : seen_) --count;
}

bool Sealed::follow(const Window& window, bool edited) {
  const auto& [cells, traits, counts] = window;
  const std::vector<Spot> changed =
      grid::find_changes(cells, counts, {seen_.data(), counts.width, counts.height, counts.width});
  if (changed.empty()) return false;
  if (auto found = find_pockets(cells, traits, masks(cells), changed, state_.pockets, state_.runs,
                                edited, endless_)) {
    state_ = std::move(*found);
    balanced_ = false;
  } else if (!state_.pockets.empty()) {
    for (const Spot tile : changed) balanced_ &= !watched_[tile.y * counts.width + tile.x];
  }
  return true;
}

void Sealed::blast(const Window& window, automaton::Explosion explosion) {
  follow(window, false);
  const int number = pocket_at(state_.runs, {static_cast<int>(std::floor(explosion.x)),
                                             static_cast<int>(std::floor(explosion.y))});
  if (number == kOutside) return;
  Pocket& pocket = state_.pockets[number];
  const std::int64_t gain = std::llrint(kBlastGas * explosion.radius * explosion.radius);
  pocket.air = std::min(pocket.air + gain, std::int64_t{pocket.volume} * kMostGas);
  balanced_ = false;
}

bool Sealed::balance(const Window& window) {
  if (balanced_) return false;
  const Cells& cells = window.cells;
  const std::vector<Pocket> before = state_.pockets;
  Balanced done = air::balance(cells, masks(cells), state_.pockets, state_.runs, true);
  const bool changed = done.moved || !are_same(state_.pockets, before);
  balanced_ = !changed;
  if (done.moved) {
    follow(window, false);
    done = air::balance(cells, masks(cells), state_.pockets, state_.runs, false);
  }
  watched_.assign(watched_.size(), false);
  for (const Spot tile : done.watched) watched_[tile.y * cells.tiles.width + tile.x] = true;
  if (!are_same(done.film, film_)) {
    for (const Spot spot : film_) cells.mark(spot.x, spot.y, kAwake);
    film_ = std::move(done.film);
    for (const Spot spot : film_) cells.mark(spot.x, spot.y, kAwake);
  }
  return changed;
}

Masks Sealed::masks(const Cells& cells) {
  const int columns = cells.tiles.width;
  const auto mask = [&](int n) {
    return Bits{{masks_.data() + n * columns * cells.height, columns, cells.height, columns}};
  };
  return {mask(0), mask(1), mask(2), mask(3)};
}

}  // namespace pixelcore::air
