#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_X86

#define PIXELCORE_BUILD sse2
#include "automaton/lanes/sse2.hpp"
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kSse2Passes = sse2::kPasses;
}

#endif
