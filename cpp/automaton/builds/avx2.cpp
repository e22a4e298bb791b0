#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_X86

PIXELCORE_BEGIN_TARGET("avx2")
#define PIXELCORE_BUILD avx2
#include "automaton/lanes/avx2.hpp"
// The tables need the shuffle of the header above.
#include "automaton/lanes/shuffled_tables.hpp"
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"
PIXELCORE_END_TARGET

namespace pixelcore::automaton {
extern const Passes kAvx2Passes = avx2::kPasses;
}

#endif
