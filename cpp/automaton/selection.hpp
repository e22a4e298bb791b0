// Which tiles a pass visits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grid/arena.hpp"
#include "grid/cells.hpp"
#include "grid/lanes.hpp"
#include "grid/spots.hpp"

namespace pixelcore::automaton {

// The tiles that bear a mark, and their neighbours. Making a selection clears that mark.
class Selection {
 public:
  Selection(const Cells& cells, Mark wake);

  // Only for a column that `strip_borders` spans.
  bool has(int column, int band) const { return spans(band) && chosen_[place(column, band)]; }
  // Calls `visit(column)` from left to right, for one of `bands`.
  template <class Visit>
  void for_each_in(int band, Visit visit) const {
    for (int column = first_column_; column < end_column_; ++column) {
      if (chosen_[place(column, band)]) visit(column);
    }
  }
  // The rows of tiles that hold a selected tile, from the top.
  std::span<const int> bands() const { return bands_; }
  int size() const { return size_; }
  int size(int band) const { return spans(band) ? band_sizes_[band - first_band_] : 0; }

  // Keeps the tiles that have one of `contents` within `reach` tiles.
  void keep_near(const Cells& cells, Mark contents, int reach);

  // A small selection gets one thread, since waking another costs more than a few tiles do.
  int threads(const Cells& cells) const;

  // Column numbers that cut the selection into at most this many strips of about equal work.
  std::vector<int> strip_borders(int strips) const;

 private:
  bool spans(int band) const {
    return band >= first_band_ && band - first_band_ < std::ssize(band_sizes_);
  }
  int place(int column, int band) const {
    return (band - first_band_) * (end_column_ - first_column_) + column - first_column_;
  }

  // Only the box round the tiles is stored, so that the rest of a large world costs nothing.
  int first_column_ = 0, end_column_ = 0, first_band_ = 0;
  int size_ = 0;
  LocalArena<512> arena_;
  ArenaVector<std::uint8_t> chosen_{arena_};
  ArenaVector<int> bands_{arena_}, band_sizes_{arena_};
};

// As `Selection::threads`, for a pass that picks this many tiles by itself.
int threads_for(const Cells& cells, int tiles);

// Sets how many tiles a selection needs to get threads, and gives the number before. It changes no
// result. Tests lower it, so that worlds small enough for the twins use threads too.
int share_tiles_from(int tiles);

bool any_marked(const Cells& cells, int marks);

template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> whole;
  for (const auto& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

}  // namespace pixelcore::automaton
