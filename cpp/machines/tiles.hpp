// Which tiles have changed, and which may hold a part of a machine. Circuits and conveyors share
// one mark, so that a changed tile is searched once for both. None of this is state.
#pragma once

#include <array>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::machines {

enum Reader : int { kCircuits, kConveyors, kReaders };

class MachineTiles {
 public:
  // Makes `holds` true of every tile with this material, which must be restless. Ids between two
  // such materials count too.
  void look_for(Reader reader, int material);

  // The tiles that have changed since this reader last asked, as places in the row-by-row order.
  std::vector<int> take_changes(const Cells& cells, Reader reader);

  // As of the latest `take_changes`.
  bool holds(int tile, Reader reader) const { return held_[tile] >> reader & 1; }

 private:
  struct Wanted {
    int lowest = kMaxMaterials, highest = -1;
  };

  void collect(const Cells& cells);
  void search(const Cells& cells, int band, int first, int end);

  std::array<Wanted, kReaders> wanted_;
  std::array<std::vector<int>, kReaders> changes_;
  std::vector<std::uint8_t> held_, listed_;  // for each tile, a bit for each reader
  std::vector<std::uint8_t> nearest_;        // room for `search`
};

// Calls `visit(tile)` for a tile and those of the eight around it that are in the window.
template <class Visit>
void for_each_tile_around(const Cells& cells, int tile, Visit visit) {
  const int columns = cells.tiles.width, column = tile % columns, band = tile / columns;
  for (int y = band - 1; y <= band + 1; ++y) {
    for (int x = column - 1; x <= column + 1; ++x) {
      if (cells.tiles.contains(x, y)) visit(y * columns + x);
    }
  }
}

}  // namespace pixelcore::machines
