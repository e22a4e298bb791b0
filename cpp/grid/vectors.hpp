#pragma once

#include "grid/cells.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#define PIXELCORE_X86 1
#ifdef _MSC_VER
#include <intrin.h>
#endif
#endif

namespace pixelcore {

inline bool can_run(Vectors vectors) {
  if (vectors != Vectors::kAvx2) return true;
#if !defined(PIXELCORE_X86)
  return false;
#elif defined(_MSC_VER)
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  const bool system_saves_registers = (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
  return system_saves_registers && (extended[1] >> 5 & 1);
#else
  return __builtin_cpu_supports("avx2");
#endif
}

}  // namespace pixelcore
