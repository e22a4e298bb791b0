// A quick look at what can move in a tile. It only picks the quickest way to sweep it.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

enum class Filling {
  kGas,    // gas in the first and last rows, and nothing heavier in any
  kHeavy,  // heavy matter in the first and last rows
  kPatchy,
};

// The lanes that hold liquid, powder or a loose solid.
inline Bytes heavy_in(const PlaneCopy& planes, Bytes rank) {
  return greater(rank, bytes(planes.top_gas_rank)) & greater(bytes(kTerrain), rank);
}

// The lanes that hold a gas other than air.
inline Bytes gas_in(const PlaneCopy& planes, Bytes rank) {
  return unless(greater(bytes(planes.top_gas_rank + 1), rank), equal(rank, bytes(planes.air_rank)));
}

inline bool has_heavy(const PlaneCopy& planes, int x, int top, int bottom) {
  // This finds how near any rank comes to the heaviest that moves. The ranks of walls lie above
  // that one, so their difference wraps round and counts as far.
  constexpr int kHeaviest = kTerrain - 1;
  Bytes nearest = bytes(255);
  const std::int8_t* ranks = planes.rank + planes.index(x, top);
#ifdef __GNUC__
#pragma GCC unroll 4
#endif
  for (int rows = bottom - top; rows > 0; --rows, ranks += planes.stride) {
    nearest = min(nearest, wrapped_difference(bytes(kHeaviest), load(ranks)));
  }
  return !all_zero(bytes(kHeaviest - planes.top_gas_rank) - nearest);
}

inline Filling filling_of(const PlaneCopy& planes, int x, int top, int bottom) {
  const Bytes first = load(planes.rank + planes.index(x, top));
  const Bytes last = load(planes.rank + planes.index(x, bottom - 1));
  if (any(heavy_in(planes, first)) && any(heavy_in(planes, last))) return Filling::kHeavy;
  const bool gassy = any(gas_in(planes, first)) && any(gas_in(planes, last));
  return gassy && !has_heavy(planes, x, top, bottom) ? Filling::kGas : Filling::kPatchy;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
