// A store of bytes may alias anything, so after each one the compiler would read `Cells` again. A
// sweep therefore runs on a local copy of the planes' pointers, with all its steps inlined.
#pragma once

#include "grid/cells.hpp"
#include "grid/prefetch.hpp"

#if defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PIXELCORE_INLINE_ALL __attribute__((flatten))
// For a hot loop that needs all the registers to itself.
#define PIXELCORE_APART __attribute__((flatten, noinline))
#else
#define PIXELCORE_INLINE_ALL
#define PIXELCORE_APART
#endif

namespace pixelcore::automaton {

struct PlaneCopy {
  explicit PlaneCopy(const Cells& cells)
      : material(cells.material),
        look(cells.look),
        rank(cells.rank),
        motion(cells.motion),
        heat(cells.heat),
        stride(cells.stride),
        air_rank(cells.rules.air_rank),
        top_gas_rank(cells.rules.top_gas_rank) {}

  std::ptrdiff_t index(int x, int y) const { return y * stride + x; }

  // The same planes, indexed from cell `i`.
  PlaneCopy from(std::ptrdiff_t i) const {
    PlaneCopy moved = *this;
    moved.material += i, moved.look += i, moved.rank += i, moved.motion += i, moved.heat += i;
    return moved;
  }

  void prefetch_cell(std::ptrdiff_t i) const {
    prefetch(material + i, look + i, rank + i, motion + i, heat + i);
  }

  std::uint8_t *material, *look;
  std::int8_t* rank;
  std::uint8_t* motion;
  std::int16_t* heat;
  std::ptrdiff_t stride;
  int air_rank, top_gas_rank;
};

}  // namespace pixelcore::automaton
