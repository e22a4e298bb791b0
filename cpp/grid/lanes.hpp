#pragma once

#include <bit>
#include <cstdint>

namespace pixelcore {

// Calls `visit(x)` for each set bit, lowest first, counting from `left`.
template <class Visit>
void for_each_lane(std::uint32_t lanes, int left, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(left + std::countr_zero(lanes));
}

}  // namespace pixelcore
