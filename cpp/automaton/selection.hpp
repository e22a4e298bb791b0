// Which tiles a pass visits.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/cells.hpp"
#include "grid/lanes.hpp"

namespace pixelcore::automaton {

// The tiles that bear a mark, and their neighbours. Making a selection clears that mark.
class Selection {
 public:
  Selection(const Cells& cells, Mark wake);

  bool has(int column, int band) const { return chosen_[band * columns_ + column]; }
  // The rows of tiles that hold any, from the top.
  const std::vector<int>& bands() const { return bands_; }
  int size() const { return size_; }
  int size(int band) const { return band_sizes_[band]; }

  // Keeps the tiles that have one of `contents` within `reach` tiles.
  void keep_near(const Cells& cells, Mark contents, int reach);

  // Waking a thread costs more than a few tiles do.
  int threads(const Cells& cells) const { return size_ >= kTilesWorthSharing ? cells.threads : 1; }

  // Column numbers that cut the selection into at most this many strips of about equal work.
  std::vector<int> strip_borders(int strips) const;

 private:
  static constexpr int kTilesWorthSharing = 32;

  int columns_;
  int size_ = 0;
  std::vector<std::uint8_t> chosen_;
  std::vector<int> bands_, band_sizes_;
};

bool any_marked(const Cells& cells, int marks);

template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> whole;
  for (const auto& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

inline bool reads_before(Spot a, Spot b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

}  // namespace pixelcore::automaton
