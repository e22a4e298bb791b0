#include "automaton/full_pools.hpp"

#include <algorithm>
#include <bit>

#include "bodies/runs.hpp"
#include "grid/spots.hpp"

namespace pixelcore::automaton {
namespace {

// A pool that gains more air than this at one opening has been breached, and is forgotten.
constexpr int kMostAirGained = 1024;

std::uint32_t bit_of(Spot spot) { return 1u << (spot.x & (kTile - 1)); }
int row_of(Spot spot) { return spot.y & (kTile - 1); }

// Bit n says whether the rank of the nth cell from `first` passes a test.
template <class Test>
std::uint32_t ranks_where(const std::int8_t* first, Test test) {
  static_assert(kTile == 2 * bodies::kRun);
  const auto half = [&](const std::int8_t* ranks) {
    return bodies::lanes_where([&, run = bodies::run_at(ranks)](int n) { return test(run[n]); });
  };
  return half(first) | half(first + bodies::kRun) << bodies::kRun;
}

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
  const auto same = [&](Spot a, Spot b) { return index(a) == index(b); };
  air_.erase(std::unique(air_.begin(), air_.end(), same), air_.end());
  for (const Spot spot : air_) {
    if (Pool* pool = pool_at(spot)) ++pool->air;
  }
  return opened_ || !air_.empty();
}

FullPools::Pool* FullPools::pool_at(Spot spot) {
  const Label label = label_at(spot);
  if (!label) return nullptr;
  const auto found = pools_.find(label);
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
  Label label = 0;
  for (const Layer& layer : tile_at(spot).layers) {
    if (layer.cells[row_of(spot)] & bit_of(spot)) label = layer.label;
  }
  return label;
}

void FullPools::set_label(Spot spot, Label label) {
  std::vector<Layer>& layers = tile_at(spot).layers;
  Layer* own = nullptr;
  for (Layer& layer : layers) {
    layer.cells[row_of(spot)] &= ~bit_of(spot);
    if (layer.label == label) own = &layer;
  }
  if (!own) {
    std::erase_if(layers, [this](const Layer& layer) { return !pools_.contains(layer.label); });
    own = &layers.emplace_back(Layer{label, {}});
  }
  own->cells[row_of(spot)] |= bit_of(spot);
}

bool FullPools::is_near_a_pool(const Cells& cells, int column, int row) {
  const auto has_labels = [&](Spot side) {
    const int x = column + side.x, y = row + side.y;
    return cells.tiles.contains(x, y) && !tiles_[y * columns_ + x].layers.empty();
  };
  return !pools_.empty() && (has_labels({0, 0}) || std::ranges::any_of(kSides, has_labels));
}

// The cells of a tile that are of any pool.
FullPools::Rows FullPools::pooled(const Cells& cells, int column, int row) {
  Rows all{};
  if (!cells.tiles.contains(column, row)) return all;
  std::vector<Layer>& layers = tiles_[row * columns_ + column].layers;
  std::erase_if(layers, [this](const Layer& layer) { return !pools_.contains(layer.label); });
  for (const Layer& layer : layers) {
    for (int y = 0; y < kTile; ++y) all[y] |= layer.cells[y];
  }
  return all;
}

void FullPools::read_tile(const Cells& cells, int column, int row) {
  const int left = column * kTile, top = row * kTile, height = std::min(kTile, cells.height - top);
  const auto for_each_cell = [&](std::uint32_t bits, int y, auto visit) {
    for (; bits; bits &= bits - 1) visit(Spot{left + std::countr_zero(bits), top + y});
  };
  Rows own = pooled(cells, column, row), open{};
  for (int y = 0; y < height; ++y) {
    // Cells past the window's edge are wall.
    const std::int8_t* ranks = cells.rank + cells.index(left, top + y);
    open[y] = ranks_where(ranks, [](std::int8_t rank) { return rank < kTerrain; });
    // A grain that waited in a cell of a pool may now be inside a wall.
    opened_ |= (own[y] & ~open[y]) != 0;
    own[y] &= open[y];
    const auto is_air = [air = cells.rules.air_rank](std::int8_t rank) { return rank == air; };
    for_each_cell(own[y] & ranks_where(ranks, is_air), y, [&](Spot spot) { air_.push_back(spot); });
  }
  for (Layer& layer : tiles_[row * columns_ + column].layers) {
    for (int y = 0; y < kTile; ++y) layer.cells[y] &= open[y];
  }
  const Rows before = pooled(cells, column - 1, row), after = pooled(cells, column + 1, row);
  const std::uint32_t over = pooled(cells, column, row - 1).back();
  const std::uint32_t under = pooled(cells, column, row + 1).front();
  for (int y = 0; y < height; ++y) {
    const std::uint32_t beside = own[y] << 1 | own[y] >> 1 | before[y] >> (kTile - 1) |
                                 after[y] << (kTile - 1) | (y ? own[y - 1] : over) |
                                 (y + 1 < kTile ? own[y + 1] : under);
    for_each_cell(open[y] & ~own[y] & beside, y, [&](Spot spot) { join_beside(cells, spot); });
  }
}

// For an open cell that was of no pool.
void FullPools::join_beside(const Cells& cells, Spot spot) {
  if (pool_at(spot)) return;
  for (const Spot side : kSides) {
    const Spot next{spot.x + side.x, spot.y + side.y};
    if (!cells.is_fixed(cells.index(next.x, next.y)) && pool_at(next)) {
      extend(cells, spot, label_at(next));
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
    if (const Label other = label_at(spot)) drop(other);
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
