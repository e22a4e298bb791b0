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
#include "grid/threads.hpp"
#include "grid/units.hpp"
#include "grid/vectors.hpp"

#ifdef PIXELCORE_X86
#include <immintrin.h>
#endif
