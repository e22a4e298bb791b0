#include "automaton/passes.hpp"

#include "grid/neon.hpp"
#include "grid/vectors.hpp"

namespace pixelcore::automaton {

extern const Passes kPortablePasses, kSsse3Passes, kAvx2Passes, kNeonPasses;

namespace {

// The widest sweeps short of AVX2. The first x86-64 processors and some virtual ones lack SSSE3.
const Passes& baseline_passes() {
#if defined(PIXELCORE_X86) && defined(_MSC_VER)
  int features[4];
  __cpuid(features, 1);
  return features[2] >> 9 & 1 ? kSsse3Passes : kPortablePasses;
#elif defined(PIXELCORE_X86)
  return __builtin_cpu_supports("ssse3") ? kSsse3Passes : kPortablePasses;
#elif defined(PIXELCORE_NEON)
  return kNeonPasses;
#else
  return kPortablePasses;
#endif
}

}  // namespace

const Passes& passes(const Cells& cells) {
#ifdef PIXELCORE_X86
  if (cells.vectors == Vectors::kAvx2) return kAvx2Passes;
#endif
  static const Passes& baseline = baseline_passes();
  return cells.vectors == Vectors::kBaseline ? baseline : kPortablePasses;
}

}  // namespace pixelcore::automaton
