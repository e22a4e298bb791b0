// The rules of heat for just the materials that a sweep has met, each in the next free slot. A part
// of a world seldom holds more than `kGroup` of them, and then a look-up is a single shuffle.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>

#include "automaton/tables.hpp"
#include "grid/cells.hpp"

namespace pixelcore::automaton {

// Heat in steps of 16 °C, rounded up, as a signed byte. It screens cells for phase changes.
constexpr int kCoarseShift = 7, kCoarseOffset = 109;
constexpr int coarse(int heat) {
  return std::clamp(((heat + 127) >> kCoarseShift) - kCoarseOffset, -128, 127);
}

struct Decay {
  std::int16_t yield, heat_bias;
  std::uint16_t contents;  // the marks that the product calls for
  std::uint8_t product;
  bool leaves_fluid;
};

class HeatTables {
 public:
  // What `slots` gives for a material that is still to be learnt.
  static constexpr int kUnknown = 255;

  HeatTables(const Rules& rules, std::int64_t tick)
      : slots(rules, [](const Rule&) { return kUnknown; }),
        rules_(rules),
        dither_(static_cast<int>(tick / 2 * kDitherStep & 255)) {}

  void learn(std::uint8_t material) {
    if (known_[material]) return;
    known_[material] = true;
    const Rule& rule = rules_[material];
    const int slot = size_++;
    slots.set(material, slot);
    traits.set(slot, rule.traits);
    conductivity.set(slot, rule.conductivity);
    responsiveness.set(slot, rule.responsiveness);
    cooling.set(slot, rule.cooling);
    rest_heat.set(slot, rule.rest_heat);
    hot.set(slot, coarse(rule.hot_at));
    cold.set(slot, coarse(rule.cold_at));
    ignites_at.set(slot, rule.ignites_at);
    flammability.set(slot, rule.flammability);
    burn_heat.set(slot, rule.burn_heat);
    explosive.set(slot, rule.blast ? 255 : 0);
    burn_rate.set(slot, (rule.burn_rate + dither_) >> 8);
    decay_rate.set(slot, (rule.decay_rate + dither_) >> 8);
    const Rule& product = rules_[rule.decays_into];
    decays[material] = {
        static_cast<std::int16_t>(rule.decay_yield), static_cast<std::int16_t>(rule.heat_bias),
        static_cast<std::uint16_t>(contents_of(product) | contents_of(rules_[kAir])),
        static_cast<std::uint8_t>(rule.decays_into), product.state >= kLiquid};
    any_traits |= rule.traits;
    any_explosive |= rule.blast != 0;
    any_phase_change |= rule.hot_at <= kMaxHeat || rule.cold_at >= kMinHeat;
  }

  bool is_small() const { return size_ <= kGroup; }

  // These two are indexed by material, and all the others by slot.
  Table slots;
  std::array<Decay, kMaxMaterials> decays;

  Table traits, conductivity, responsiveness, cooling, hot, cold, flammability, explosive;
  // In 16ths of an age step. The finer part is spread evenly over the passes.
  Table burn_rate, decay_rate;
  WideTable rest_heat, ignites_at, burn_heat;

  // What any of these materials needs, so that the pass can skip the steps that none does.
  int any_traits = 0;
  bool any_explosive = false, any_phase_change = false;

 private:
  // About 256 over the golden ratio, so that successive passes spread evenly over 0 to 255.
  static constexpr int kDitherStep = 159;

  const Rules& rules_;
  int dither_, size_ = 0;
  std::bitset<kMaxMaterials> known_;
};

}  // namespace pixelcore::automaton
