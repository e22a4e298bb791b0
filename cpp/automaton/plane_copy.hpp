// A store of bytes may alias anything, so after each one the compiler would read `Cells` again. A
// sweep therefore runs on a local copy of itself that holds these, with all its steps inlined.
#pragma once

#include "grid/cells.hpp"

#if defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PIXELCORE_INLINE_ALL __attribute__((flatten))
#else
#define PIXELCORE_INLINE_ALL
#endif

namespace pixelcore::automaton {

template <class... T>
void prefetch([[maybe_unused]] const T*... addresses) {
#ifdef __GNUC__
  (__builtin_prefetch(addresses, 1), ...);
#endif
}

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

  std::uint8_t *material, *look;
  std::int8_t* rank;
  std::uint8_t* motion;
  std::int16_t* heat;
  std::ptrdiff_t stride;
  int air_rank, top_gas_rank;
};

}  // namespace pixelcore::automaton
