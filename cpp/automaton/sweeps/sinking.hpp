// How a cell sinks into a lighter one, which is also how gases rise. Both sweeps of the fall pass
// take the rule from here: `FallRule` for any row, and `GasRise` for rows where only gas can move.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// What can move in a row. A rule that is compiled for gas alone drops the tests for other matter.
enum class Matter { kAny, kGasOnly };

// A gas loses one unit of its urge to wander every so many ticks, so that it comes to rest.
constexpr int kTicksToTire = 8;

inline bool gases_tire(std::int64_t tick) { return tick % kTicksToTire == 0; }

template <Matter kMatter>
class Sinking {
 public:
  explicit Sinking(const PlaneCopy& planes)
      : air_(bytes(planes.air_rank)), above_gas_(bytes(planes.top_gas_rank + 1)) {}

  Bytes is_air(Bytes rank) const { return equal(rank, air_); }
  Bytes is_gas(Bytes rank) const { return greater(above_gas_, rank); }

  // The cells that are free to move and lie on something lighter.
  Bytes heavier(Bytes rank, Bytes rank_below) const {
    return greater(kGasOnly ? above_gas_ : bytes(kTerrain), rank) & greater(rank, rank_below);
  }

  // The stiffer of the two cells sets the chance that they swap.
  static Bytes sinks(Bytes able, Bytes displaced, Bytes rolled, Bytes flow, Bytes flow_below) {
    return lucky(unless(able, displaced), rolled, min(flow, flow_below));
  }

  // What was pushed up blocks the next row for this tick, or it would ride the sweep to the top.
  // Air does not, so that a column falls in one piece.
  Bytes displaced(Bytes swapped, Bytes risen_rank) const {
    return unless(swapped, is_air(risen_rank));
  }

  // What is left of each gas's urge to wander. Walls have no speed, so they need no masking out.
  Bytes urge(Bytes motion, Bytes rank) const {
    return kGasOnly ? motion & bytes(kSpeed) : motion & bytes(kSpeed) & is_gas(rank);
  }

  static Bytes tired(Bytes motion, Bytes urge) { return motion - min(urge, bytes(1)); }

  // A swap gives any gas but air a full urge to wander, whether it went up or down. For gas alone,
  // the result is right only in the lanes that swapped.
  Bytes stirred(Bytes motion, Bytes swapped, Bytes rank) const {
    const Bytes full_urge = unless(bytes(kSpeed), is_air(rank));
    return kGasOnly ? bytes(kFluid) | full_urge : motion | (full_urge & swapped & is_gas(rank));
  }

 private:
  static constexpr bool kGasOnly = kMatter == Matter::kGasOnly;

  Bytes air_, above_gas_;
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
