#include "batch/layout.hpp"

#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pixelcore::batch {
namespace {

// The planes that every world has, and the marks, depths and counts of changes of its tiles.
std::size_t room_for(std::size_t cells, std::size_t tiles) {
  std::size_t room = 0;
  for (const std::size_t bytes :
       {cells, cells, cells, cells, 2 * cells, 2 * tiles, tiles, 4 * tiles}) {
    room += (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
  }
  return room;
}

}  // namespace

Slab::Slab(std::size_t worlds, std::size_t cells, std::size_t tiles)
    : size_(worlds * room_for(cells, tiles) + kCacheLine),
      room_(new std::byte[size_]),
      arena_(room_.get(), size_, kCacheLine) {
#ifdef MADV_HUGEPAGE
  // Each step goes through all of it, and small pages would cost a look-up for every plane.
  constexpr std::size_t kHugePage = 2 << 20;
  void* first = room_.get();
  std::size_t left = size_;
  if (std::align(kHugePage, kHugePage, first, left)) {
    madvise(first, left / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

Planes blank_planes(const Cells& cells, Layout layout) {
  Planes planes;
  for (const Plane plane : {kMaterial, kLook, kRank, kMotion, kHeat}) layout.clear(planes, plane);
  std::memset(planes[kRank].data(), kTerrain, layout.size);
  const Cell air = cells.air();
  for (int y = 0; y < cells.height; ++y) {
    std::memset(layout.corner(planes, kRank) + y * layout.stride, air.rank, cells.width);
    std::memset(layout.corner(planes, kMotion) + y * layout.stride, air.motion, cells.width);
  }
  return planes;
}

}  // namespace pixelcore::batch
