#include "automaton/builds/shared.hpp"

#define PIXELCORE_BUILD portable
#ifdef __GNUC__
#include "automaton/lanes/portable.hpp"
#else
// MSVC has no generic vectors, so it builds for x86-64 only.
#include "automaton/lanes/sse2.hpp"
#endif
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kPortablePasses = portable::kPasses;
}
