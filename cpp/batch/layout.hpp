// Where the cells of a batch's worlds lie in memory.
//
// The rules need a wide border round each plane, which would more than double a small world. So
// such a world is stored without one, and is copied onto a bench for its turn. A large world keeps
// its border, which costs it little, and runs where it lies.
#pragma once

#include <algorithm>
#include <array>

#include "grid/arena.hpp"
#include "grid/cells.hpp"

namespace pixelcore::batch {

constexpr std::size_t kCacheLine = 64;

// A world has the last two only once it has needed them. Until then they are empty.
enum Plane { kMaterial, kLook, kRank, kMotion, kHeat, kMemory, kCharge, kPlanes };
constexpr std::array<int, kPlanes> kCellBytes = {1, 1, 1, 1, 2, 2, 1};

using Planes = std::array<ArenaVector<std::uint8_t>, kPlanes>;

// All three count cells. Rows are padded to whole tiles.
struct Layout {
  std::ptrdiff_t stride, origin, size;

  static Layout with_border(const Cells& cells) {
    return {cells.stride, kBorderRows * cells.stride + kBorderColumns,
            (cells.height + 2 * kBorderRows) * cells.stride};
  }

  static Layout for_storage(const Cells& cells) {
    const std::ptrdiff_t stride = cells.tiles.width * kTile;
    const Layout bare{stride, 0, stride * cells.height}, bordered = with_border(cells);
    return 2 * bordered.size <= 3 * bare.size ? bordered : bare;
  }

  bool has_border() const { return origin != 0; }

  // Memory and charge are zero almost everywhere, so a small world keeps only a band of their rows.
  bool keeps_band(Plane plane) const { return !has_border() && plane >= kMemory; }
  int row_bytes(Plane plane) const { return static_cast<int>(stride) * kCellBytes[plane]; }
  int band_rows(const Planes& planes, Plane plane) const {
    return static_cast<int>(planes[plane].size()) / row_bytes(plane);
  }

  void clear(Planes& planes, Plane plane) const {
    planes[plane].assign(size * kCellBytes[plane], 0);
  }

  // Cell (0, 0) of a plane, or null if that is empty.
  template <class T = std::uint8_t>
  T* corner(Planes& planes, Plane plane) const {
    if (planes[plane].empty()) return nullptr;
    return reinterpret_cast<T*>(planes[plane].data() + origin * kCellBytes[plane]);
  }
  template <class T = std::uint8_t>
  const T* corner(const Planes& planes, Plane plane) const {
    return corner<T>(const_cast<Planes&>(planes), plane);
  }
};

// One allocation, cut into whole cache lines, so that no two threads write to the same one.
class Slab {
 public:
  // It has room for so many worlds, each with planes of this many `cells`, and notes on its
  // `tiles`.
  Slab(std::size_t worlds, std::size_t cells, std::size_t tiles);

  Arena& arena() { return arena_; }
  // Empty planes. Those that every world has will take their room from here.
  Planes planes() {
    using Bytes = ArenaVector<std::uint8_t>;
    return {Bytes(arena_), Bytes(arena_), Bytes(arena_), Bytes(arena_), Bytes(arena_), {}, {}};
  }

 private:
  std::size_t size_;
  std::unique_ptr<std::byte[]> room_;
  Arena arena_;
};

// Air, with wall all round it.
Planes blank_planes(const Cells& cells, Layout layout);

}  // namespace pixelcore::batch
