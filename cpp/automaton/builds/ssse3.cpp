#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_X86

PIXELCORE_BEGIN_TARGET("ssse3")
#define PIXELCORE_BUILD ssse3
#include "automaton/lanes/ssse3.hpp"
// The tables need the shuffle of the header above.
#include "automaton/lanes/shuffled_tables.hpp"
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"
PIXELCORE_END_TARGET

namespace pixelcore::automaton {
extern const Passes kSsse3Passes = ssse3::kPasses;
}

#endif
