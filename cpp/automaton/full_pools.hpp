// Remembers where the reserve has searched in vain, so that it need not search there again.
//
// A pool is a set of cells that walls close in: any cell beside one of them is of the pool too, or
// is fixed. So a search that starts in a pool can stop once the pool has no air left, and gives
// just what a whole search would. That is why none of this is state.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::automaton {

class FullPools {
 public:
  struct Pool {
    int air = 0;        // how many of its cells have come free
    bool used = false;  // whether a grain still waits in it
  };

  FullPools() = default;
  FullPools(const FullPools&) = delete;

  // Reads the tiles that have changed, and says whether a waiting grain may have room now.
  // `changes` has the change log's count for each tile.
  bool follow_changes(const Cells& cells, View2D<const std::uint32_t> changes);

  // The pool that a cell is in, or null.
  Pool* pool_at(Spot spot);
  // Starts a pool, to be given its cells by `add`.
  void begin_pool() { pools_[++newest_].used = true; }
  void add(Spot spot) { set_label(spot, newest_); }
  // For grains that wait in no pool: any change in or beside this box may let them out.
  void watch_around(const Cells& cells, Spot first, Spot last);

  // The searches of one tick come between these two.
  void begin_round();
  void end_round();

 private:
  using Label = std::uint32_t;
  using Rows = std::array<std::uint32_t, kTile>;  // a bit for each cell of a tile
  struct Layer {
    Label label;
    Rows cells;
  };
  struct Tile {
    std::vector<Layer> layers;  // no two have the same cell
    std::uint32_t changes = 0;
    bool watched = false;
  };

  Tile& tile_at(Spot spot) { return tiles_[tile_of(spot.y) * columns_ + tile_of(spot.x)]; }
  Label label_at(Spot spot);
  void set_label(Spot spot, Label label);
  bool is_near_a_pool(const Cells& cells, int column, int row);
  Rows pooled(const Cells& cells, int column, int row);
  void join_beside(const Cells& cells, Spot spot);
  void read_tile(const Cells& cells, int column, int row);
  void extend(const Cells& cells, Spot start, Label label);
  void drop(Label label);

  int columns_ = 0;
  std::vector<Tile> tiles_;
  std::unordered_map<Label, Pool> pools_;  // a label that is not here stands for no pool
  Label newest_ = 0;
  bool opened_ = false;
  std::vector<Spot> air_;  // found in this call, and perhaps twice
};

}  // namespace pixelcore::automaton
