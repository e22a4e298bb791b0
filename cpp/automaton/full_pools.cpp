#include "automaton/full_pools.hpp"

#include <algorithm>

namespace pixelcore::automaton {
namespace {

constexpr Spot kSides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
// A pool that gains more air than this at one opening has been breached, and is forgotten.
constexpr int kMostAirGained = 1024;

int place_in_tile(Spot spot) { return spot.y % kTile * kTile + spot.x % kTile; }

}  // namespace

bool FullPools::follow_changes(const Cells& cells, View2D<const std::uint32_t> changes) {
  const std::size_t count = static_cast<std::size_t>(cells.tiles.width) * cells.tiles.height;
  opened_ = tiles_.size() != count || columns_ != cells.tiles.width;
  if (opened_) {
    tiles_ = std::vector<Tile>(count);
    columns_ = cells.tiles.width;
    pools_.clear();
  }
  air_.clear();
  for (int row = 0; row < cells.tiles.height; ++row) {
    for (int column = 0; column < columns_; ++column) {
      Tile& tile = tiles_[row * columns_ + column];
      if (tile.changes == changes.at(column, row)) continue;
      tile.changes = changes.at(column, row);
      opened_ |= tile.watched;
      if (is_near_a_pool(cells, column, row)) read_tile(cells, column, row);
    }
  }
  const auto index = [&](Spot spot) { return cells.index(spot.x, spot.y); };
  std::ranges::sort(air_, {}, index);
  air_.erase(std::ranges::unique(air_, {}, index).begin(), air_.end());
  for (const Spot spot : air_) {
    if (Pool* pool = pool_at(spot)) ++pool->air;
  }
  return opened_ || !air_.empty();
}

FullPools::Pool* FullPools::pool_at(Spot spot) {
  const auto found = pools_.find(label_at(spot));
  return found == pools_.end() ? nullptr : &found->second;
}

void FullPools::watch_around(const Cells& cells, Spot first, Spot last) {
  const int right = tile_of(std::min(last.x + 1, cells.width - 1));
  const int bottom = tile_of(std::min(last.y + 1, cells.height - 1));
  for (int row = tile_of(std::max(first.y - 1, 0)); row <= bottom; ++row) {
    for (int column = tile_of(std::max(first.x - 1, 0)); column <= right; ++column) {
      tiles_[row * columns_ + column].watched = true;
    }
  }
}

void FullPools::begin_round() {
  for (Tile& tile : tiles_) tile.watched = false;
  for (auto& [label, pool] : pools_) pool.used = false;
}

void FullPools::end_round() {
  std::erase_if(pools_, [](const auto& entry) { return !entry.second.used || entry.second.air; });
}

FullPools::Label FullPools::label_at(Spot spot) {
  const auto& labels = tile_at(spot).labels;
  return labels ? (*labels)[place_in_tile(spot)] : 0;
}

void FullPools::set_label(Spot spot, Label label) {
  auto& labels = tile_at(spot).labels;
  if (!labels) labels = std::make_unique<std::array<Label, kTile * kTile>>();
  (*labels)[place_in_tile(spot)] = label;
}

bool FullPools::is_near_a_pool(const Cells& cells, int column, int row) {
  const auto has_labels = [&](Spot side) {
    const int x = column + side.x, y = row + side.y;
    return cells.tiles.contains(x, y) && tiles_[y * columns_ + x].labels;
  };
  return !pools_.empty() && (has_labels({0, 0}) || std::ranges::any_of(kSides, has_labels));
}

void FullPools::read_tile(const Cells& cells, int column, int row) {
  const int right = std::min((column + 1) * kTile, cells.width);
  const int bottom = std::min((row + 1) * kTile, cells.height);
  // Most cells have the label of the one before, which spares a look-up.
  Label known = 0;
  const auto is_pool = [&](Label label) {
    if (label && label != known && pools_.contains(label)) known = label;
    return label && label == known;
  };
  for (int y = row * kTile; y < bottom; ++y) {
    for (int x = column * kTile; x < right; ++x) {
      const auto i = cells.index(x, y);
      const Label label = label_at({x, y});
      if (cells.is_fixed(i)) {
        if (!label) continue;
        // A grain that waited here is now inside a wall.
        opened_ = true;
        set_label({x, y}, 0);
      } else if (is_pool(label)) {
        if (cells.is_air(i)) air_.push_back({x, y});
      } else {
        for (const Spot side : kSides) {
          const Spot next{x + side.x, y + side.y};
          if (cells.is_fixed(cells.index(next.x, next.y))) continue;
          const Label beside = label_at(next);
          if (!is_pool(beside)) continue;
          extend(cells, {x, y}, beside);
          known = 0;
        }
      }
    }
  }
}

// Adds to a pool all that an opening in its wall leads to.
void FullPools::extend(const Cells& cells, Spot start, Label label) {
  std::vector<Spot> stack{start};
  int air = 0;
  while (!stack.empty()) {
    const Spot spot = stack.back();
    stack.pop_back();
    const auto i = cells.index(spot.x, spot.y);
    if (cells.is_fixed(i) || label_at(spot) == label) continue;
    // Another pool that the opening leads to becomes part of this one.
    drop(label_at(spot));
    set_label(spot, label);
    if (cells.is_air(i)) {
      air_.push_back(spot);
      if (++air > kMostAirGained) return drop(label);
    }
    for (const Spot side : kSides) stack.push_back({spot.x + side.x, spot.y + side.y});
  }
}

void FullPools::drop(Label label) { opened_ |= pools_.erase(label) != 0; }

}  // namespace pixelcore::automaton
