// Where the cells of a batch's worlds lie in memory.
//
// The rules need a wide border round each plane, which would more than double a small world. So
// such a world is stored without one, and is copied onto a bench for its turn. A large world keeps
// its border, which costs it little, and runs where it lies.
#pragma once

#include <array>
#include <new>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::batch {

constexpr std::size_t kCacheLine = 64;

// Gives whole cache lines, so that threads on two worlds never write to the same one.
template <class T>
struct LineAllocator {
  using value_type = T;

  LineAllocator() = default;
  template <class Other>
  LineAllocator(const LineAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + kCacheLine - 1) / kCacheLine * kCacheLine;
    return static_cast<T*>(::operator new(bytes, std::align_val_t{kCacheLine}));
  }
  void deallocate(T* lines, std::size_t) { ::operator delete(lines, std::align_val_t{kCacheLine}); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, LineAllocator<T>>;

// A world has the last two only once it has needed them. Until then they are empty.
enum Plane { kMaterial, kLook, kRank, kMotion, kHeat, kMemory, kCharge, kPlanes };
constexpr std::array<int, kPlanes> kCellBytes = {1, 1, 1, 1, 2, 2, 1};

// A vector of these is aligned, and is still copied as one block.
struct alignas(kCacheLine) Line {
  std::uint8_t bytes[kCacheLine];
};
using Planes = std::array<std::vector<Line>, kPlanes>;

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

  void clear(Planes& planes, Plane plane) const {
    planes[plane].assign((size * kCellBytes[plane] + kCacheLine - 1) / kCacheLine, Line{});
  }

  // Cell (0, 0) of a plane, or null if that is empty.
  template <class T = std::uint8_t>
  T* corner(Planes& planes, Plane plane) const {
    if (planes[plane].empty()) return nullptr;
    auto* const first = reinterpret_cast<std::uint8_t*>(planes[plane].data());
    return reinterpret_cast<T*>(first + origin * kCellBytes[plane]);
  }
  template <class T = std::uint8_t>
  const T* corner(const Planes& planes, Plane plane) const {
    return corner<T>(const_cast<Planes&>(planes), plane);
  }
};

// Air, with wall all round it.
Planes blank_planes(const Cells& cells, Layout layout);

}  // namespace pixelcore::batch
