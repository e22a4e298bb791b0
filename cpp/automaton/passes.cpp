#include "automaton/passes.hpp"

#include "grid/vectors.hpp"

namespace pixelcore::automaton {

extern const Passes kPortablePasses;
#ifdef PIXELCORE_X86
extern const Passes kSse2Passes, kAvx2Passes;
#endif

const Passes& passes([[maybe_unused]] const Cells& cells) {
#ifdef PIXELCORE_X86
  if (cells.vectors == Vectors::kAvx2) return kAvx2Passes;
  if (cells.vectors == Vectors::kBaseline) return kSse2Passes;
#endif
  return kPortablePasses;
}

}  // namespace pixelcore::automaton
