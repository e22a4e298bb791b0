// All that the sweeps use from outside. A build includes this before it switches instruction sets,
// so that no inline function which the builds share can be compiled with AVX2 in it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "automaton/draught.hpp"
#include "automaton/heat_tables.hpp"
#include "automaton/lane_list.hpp"
#include "automaton/lookahead.hpp"
#include "automaton/passes.hpp"
#include "automaton/plane_copy.hpp"
#include "automaton/running.hpp"
#include "automaton/selection.hpp"
#include "automaton/tables.hpp"
#include "automaton/thin_fuel.hpp"
#include "grid/body_cells.hpp"
#include "grid/cells.hpp"
#include "grid/neon.hpp"
#include "grid/spots.hpp"
#include "grid/threads.hpp"
#include "grid/units.hpp"
#include "grid/vectors.hpp"

#ifdef PIXELCORE_X86
#include <immintrin.h>
#endif

// The functions between these two may use the named instructions. MSVC allows any, anywhere.
#define PIXELCORE_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define PIXELCORE_BEGIN_TARGET(name) \
  PIXELCORE_PRAGMA(clang attribute push(__attribute__((target(name))), apply_to = function))
#define PIXELCORE_END_TARGET PIXELCORE_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define PIXELCORE_BEGIN_TARGET(name) \
  PIXELCORE_PRAGMA(GCC push_options) PIXELCORE_PRAGMA(GCC target(name))
#define PIXELCORE_END_TARGET PIXELCORE_PRAGMA(GCC pop_options)
#else
#define PIXELCORE_BEGIN_TARGET(name)
#define PIXELCORE_END_TARGET
#endif
