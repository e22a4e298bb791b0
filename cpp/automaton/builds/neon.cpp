#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_NEON

#define PIXELCORE_BUILD neon
#include "automaton/lanes/neon.hpp"
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kNeonPasses = neon::kPasses;
}

#endif
