// Conduction and cooling. All rounding is toward zero, and a change has more slack than rounding
// can add. So the heat around a source reaches a fixed point, where the tile sleeps, instead of
// flickering for ever. What that leaves behind is worn away at its peaks, one unit a pass.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// Gives the traits that each column of the tile holds.
template <bool kSmall, bool kSources>
PIXELCORE_INLINE_ALL Bytes conduct(const Surroundings tile, TileHeat& after) {
  const HeatTables& tables = tile.tables;
  const auto inflow = [&](int row, int dx, int dy) {
    return scale(tile.heat_at(dx, row + dy) - tile.heat_at(0, row),
                 min(tile.conductivity_at(0, row), tile.conductivity_at(dx, row + dy)));
  };
  Bytes all_traits = bytes(0);
  Words to_above = inflow(-1, 0, 1);
  for (int row = 0; row < tile.rows; ++row) {
    tile.planes.prefetch_cell(tile.ahead[row]);
    const Slots<kSmall> slots = tile.slots_of<kSmall>(row);
    const Words heat = tile.heat_at(0, row), zero = words(0), from_below = inflow(row, 0, 1);
    const Words gained = from_below - to_above + inflow(row, -1, 0) + inflow(row, 1, 0);
    to_above = from_below;
    const Words responsiveness = slots.high(tables.responsiveness);
    const Words excess = kSources ? heat - slots[tables.rest_heat] : heat;
    const Words change =
        scale(gained, responsiveness) - scale(excess, slots.low(tables.cooling) << 5);
    const Words slack = words(1) - (responsiveness >> 15);
    const Words step = change - max(min(change, slack), zero - slack);

    // A true lane of a mask is -1, so `wear` is -1 at a hot peak and +1 in a cold hollow.
    Words wear = unless(greater(heat, zero), greater(tile.hottest_around(row), heat));
    if (any_negative(heat)) {
      const Words coldest = min(min(tile.heat_at(0, row - 1), tile.heat_at(0, row + 1)),
                                min(tile.heat_at(-1, row), tile.heat_at(1, row)));
      wear = wear - unless(greater(zero, heat), greater(heat, coldest));
    }
    wear = wear & equal(step, zero);
    const Bytes traits = tile.traits_at(0, row);
    if (kSources) wear = unless(wear, widen(has(traits, kSource)));
    store(after.rows[row], min(max(heat + step + wear, words(kMinHeat)), words(kMaxHeat)));
    all_traits = all_traits | traits;
  }
  return all_traits;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
