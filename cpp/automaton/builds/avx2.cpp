#include "automaton/builds/shared.hpp"

#ifdef PIXELCORE_X86

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#define PIXELCORE_BUILD avx2
#include "automaton/lanes/avx2.hpp"
// The sweeps are written in terms of the registers, so they must be included after them.
#include "automaton/builds/sweeps.hpp"

#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif

namespace pixelcore::automaton {
extern const Passes kAvx2Passes = avx2::kPasses;
}

#endif
