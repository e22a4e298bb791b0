#pragma once

#include "grid/vectors.hpp"

namespace pixelcore {

#if defined(PIXELCORE_X86) && defined(__GNUC__)
template <class Work>
__attribute__((target("avx2"), flatten)) auto with_avx2(Work work) {
  return work();
}
#endif

// Runs plain loops as AVX2 code, where the world uses it and the compiler can build them twice.
template <class Work>
auto with_widest_vectors([[maybe_unused]] Vectors vectors, Work work) {
#if defined(PIXELCORE_X86) && defined(__GNUC__)
  if (vectors == Vectors::kAvx2) return with_avx2(work);
#endif
  return work();
}

}  // namespace pixelcore
