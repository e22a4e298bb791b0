#include "automaton/builds/shared.hpp"

#define PIXELCORE_BUILD portable
#include "automaton/lanes/portable.hpp"
// The sweeps need the registers first.
#include "automaton/builds/sweeps.hpp"

namespace pixelcore::automaton {
extern const Passes kPortablePasses = portable::kPasses;
}
