#include "automaton/selection.hpp"

#include <algorithm>
#include <numeric>

namespace pixelcore::automaton {
namespace {

int all_marks(const std::uint16_t* tiles, std::ptrdiff_t count) {
  std::uint16_t marks = 0;
  for (std::ptrdiff_t n = 0; n < count; ++n) marks |= tiles[n];
  return marks;
}

}  // namespace

Selection::Selection(const Cells& cells, Mark wake) : columns_(cells.tiles.width) {
  const int rows = cells.tiles.height, columns = columns_;
  std::vector<std::uint8_t> marked;
  for (int band = 0; band < rows; ++band) {
    std::uint16_t* tiles = cells.tiles.row(band);
    if (!(all_marks(tiles, columns) & wake)) continue;
    chosen_.resize(static_cast<std::size_t>(rows) * columns);
    marked.resize(columns + 2);
    std::uint8_t* own = marked.data() + 1;
    for (int x = 0; x < columns; ++x) {
      own[x] = (tiles[x] & wake) != 0;
      tiles[x] &= static_cast<std::uint16_t>(~wake);
    }
    for (int near = std::max(band - 1, 0); near <= std::min(band + 1, rows - 1); ++near) {
      if (bands_.empty() || bands_.back() < near) bands_.push_back(near);
      std::uint8_t* chosen = &chosen_[near * columns];
      for (int x = 0; x < columns; ++x) chosen[x] |= own[x - 1] | own[x] | own[x + 1];
    }
  }
  if (bands_.empty()) return;
  band_sizes_.resize(rows);
  for (const int band : bands_) {
    const std::uint8_t* chosen = &chosen_[band * columns];
    size_ += band_sizes_[band] = std::accumulate(chosen, chosen + columns, 0);
  }
}

void Selection::keep_near(const Cells& cells, Mark contents, int reach) {
  std::vector<std::uint16_t> above_and_below(columns_ + 2);
  std::uint16_t* held = above_and_below.data() + 1;
  size_ = 0;
  std::erase_if(bands_, [&](int band) {
    const std::uint16_t* above = cells.tiles.row(std::max(band - reach, 0));
    const std::uint16_t* own = cells.tiles.row(band);
    const std::uint16_t* below = cells.tiles.row(std::min(band + reach, cells.tiles.height - 1));
    const int columns = columns_;
    for (int x = 0; x < columns; ++x) held[x] = above[x] | own[x] | below[x];
    std::uint8_t* chosen = &chosen_[band * columns];
    int kept = 0;
    for (int x = 0; x < columns; ++x) {
      chosen[x] &= ((held[x - reach] | held[x] | held[x + reach]) & contents) != 0;
      kept += chosen[x];
    }
    size_ += band_sizes_[band] = kept;
    return kept == 0;
  });
}

std::vector<int> Selection::strip_borders(int strips) const {
  std::vector<int> borders{0};
  int seen = 0;
  for (int column = 0; column < columns_ && strips > 1; ++column) {
    // Odd columns start a cache line, so two threads never write to the same one.
    if (column % 2 && seen * strips >= size_ * std::ssize(borders) && seen < size_) {
      borders.push_back(column);
    }
    for (const int band : bands_) seen += has(column, band);
  }
  borders.push_back(columns_);
  return borders;
}

bool any_marked(const Cells& cells, int marks) {
  constexpr std::ptrdiff_t kBatch = 1024;
  const std::ptrdiff_t count = cells.tiles.stride * cells.tiles.height;
  for (std::ptrdiff_t n = 0; n < count; n += kBatch) {
    if (all_marks(cells.tiles.data + n, std::min(kBatch, count - n)) & marks) return true;
  }
  return false;
}

}  // namespace pixelcore::automaton
