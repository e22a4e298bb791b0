#include "automaton/selection.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "grid/widest.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kFewTiles = 16;

std::atomic<int> tiles_worth_sharing = 32;

int all_marks(const std::uint16_t* tiles, std::ptrdiff_t count) {
  std::uint16_t marks = 0;
  for (std::ptrdiff_t n = 0; n < count; ++n) marks |= tiles[n];
  return marks;
}

// The first band from this one that has any of the marks, or else the number of bands. In a large
// world at rest, this is most of a tick.
int next_marked_band(const Cells& cells, int marks, int band) {
  // Vectors only slow the search of a few tiles down.
  if (const auto tiles = cells.tiles; tiles.width * tiles.height <= kFewTiles) {
    for (; band < tiles.height; ++band) {
      for (int column = 0; column < tiles.width; ++column) {
        if (tiles.at(column, band) & marks) return band;
      }
    }
    return band;
  }
  return with_widest_vectors(cells.vectors, [=, tiles = cells.tiles] {
    constexpr std::ptrdiff_t kBatch = 1024;
    std::ptrdiff_t n = band * tiles.stride;
    const std::ptrdiff_t last = tiles.height * tiles.stride - kBatch;
    while (n <= last && !(all_marks(tiles.data + n, kBatch) & marks)) n += kBatch;
    int found = static_cast<int>(n / tiles.stride);
    while (found < tiles.height && !(all_marks(tiles.row(found), tiles.width) & marks)) ++found;
    return found;
  });
}

}  // namespace

Selection::Selection(const Cells& cells, Mark wake) {
  const int rows = cells.tiles.height, columns = cells.tiles.width;
  ArenaVector<int> marked_bands(arena_);
  int first = columns, last = -1;
  for (int band = 0; (band = next_marked_band(cells, wake, band)) < rows; ++band) {
    marked_bands.push_back(band);
    const std::uint16_t* tiles = cells.tiles.row(band);
    const auto marked = [&](int from, int to) { return all_marks(tiles + from, to - from) & wake; };
    if (marked(0, first)) {
      for (first = 0; !(tiles[first] & wake);) ++first;
    }
    if (marked(last + 1, columns)) {
      for (last = columns - 1; !(tiles[last] & wake);) --last;
    }
  }
  if (marked_bands.empty()) return;
  first_column_ = std::max(first - 1, 0), end_column_ = std::min(last + 2, columns);
  first_band_ = std::max(marked_bands.front() - 1, 0);
  band_sizes_.resize(std::min(marked_bands.back() + 2, rows) - first_band_);
  const int width = end_column_ - first_column_;
  chosen_.resize(band_sizes_.size() * width);
  bands_.reserve(band_sizes_.size());
  ArenaVector<std::uint8_t> marked(width + 2, 0, arena_);
  std::uint8_t* own = marked.data() + 1;
  for (const int band : marked_bands) {
    std::uint16_t* tiles = cells.tiles.row(band) + first_column_;
    for (int x = 0; x < width; ++x) {
      own[x] = (tiles[x] & wake) != 0;
      tiles[x] &= static_cast<std::uint16_t>(~wake);
    }
    for (int near = std::max(band - 1, 0); near <= std::min(band + 1, rows - 1); ++near) {
      if (bands_.empty() || bands_.back() < near) bands_.push_back(near);
      std::uint8_t* chosen = &chosen_[place(first_column_, near)];
      for (int x = 0; x < width; ++x) chosen[x] |= own[x - 1] | own[x] | own[x + 1];
    }
  }
  for (const int band : bands_) {
    const std::uint8_t* chosen = &chosen_[place(first_column_, band)];
    size_ += band_sizes_[band - first_band_] = std::accumulate(chosen, chosen + width, 0);
  }
}

void Selection::keep_near(const Cells& cells, Mark contents, int reach) {
  ArenaVector<std::uint16_t> above_and_below(cells.tiles.width + 2, 0, arena_);
  std::uint16_t* held = above_and_below.data() + 1;
  const int first = first_column_, end = end_column_;
  const int from = std::max(first - 1, 0), to = std::min(end + 1, cells.tiles.width);
  size_ = 0;
  std::erase_if(bands_, [&](int band) {
    const std::uint16_t* above = cells.tiles.row(std::max(band - reach, 0));
    const std::uint16_t* own = cells.tiles.row(band);
    const std::uint16_t* below = cells.tiles.row(std::min(band + reach, cells.tiles.height - 1));
    for (int x = from; x < to; ++x) held[x] = above[x] | own[x] | below[x];
    std::uint8_t* chosen = &chosen_[place(first, band)];
    int kept = 0;
    for (int x = first; x < end; ++x, ++chosen) {
      *chosen &= ((held[x - reach] | held[x] | held[x + reach]) & contents) != 0;
      kept += *chosen;
    }
    size_ += band_sizes_[band - first_band_] = kept;
    return kept == 0;
  });
}

int Selection::threads(const Cells& cells) const { return threads_for(cells, size_); }

int threads_for(const Cells& cells, int tiles) {
  return tiles >= tiles_worth_sharing.load(std::memory_order_relaxed) ? cells.threads : 1;
}

int share_tiles_from(int tiles) { return tiles_worth_sharing.exchange(tiles); }

std::vector<int> Selection::strip_borders(int strips) const {
  if (strips <= 1) return {first_column_, end_column_};
  std::vector<int> borders{first_column_};
  int seen = 0;
  for (int column = first_column_; column < end_column_; ++column) {
    // Odd columns start a cache line, so two threads never write to the same one.
    if (column % 2 && seen * strips >= size_ * std::ssize(borders) && seen < size_) {
      borders.push_back(column);
    }
    for (const int band : bands_) seen += has(column, band);
  }
  borders.push_back(end_column_);
  return borders;
}

bool any_marked(const Cells& cells, int marks) {
  return next_marked_band(cells, marks, 0) < cells.tiles.height;
}

}  // namespace pixelcore::automaton
