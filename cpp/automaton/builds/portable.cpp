#include "automaton/builds/shared.hpp"

#define PIXELCORE_BUILD portable
#ifdef PIXELCORE_X86
// SSE2 is part of x86-64, and compilers make slower code of it from generic vectors.
#include "automaton/lanes/sse2.hpp"
#else
#include "automaton/lanes/portable.hpp"
#endif
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kPortablePasses = portable::kPasses;
}
