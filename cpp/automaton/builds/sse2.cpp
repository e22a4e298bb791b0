#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_X86

#define PIXELCORE_BUILD sse2
#include "automaton/lanes/sse2.hpp"
// The sweeps need the registers first.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kSse2Passes = sse2::kPasses;
}

#endif
