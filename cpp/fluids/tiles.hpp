// Which tiles the field has, and for how long. They are kept in reading order.
//
// A tile's `timer` counts down while it is awake, and starts again whenever it or a neighbour is
// lively. At zero the simple rules take over. The timer then counts up from below zero, and until
// it is back there the tile's pool does not wake for being uneven. So the simple rules get their
// turn at what is too fine for the field, such as a crooked pipe one cell wide.
//
// In such a place the field can also churn for ever and move nothing, as it can under a dripping
// tap. So a tile is lively only while it has `vigour`. That runs down too, and comes from a push, a
// brisk flow or a fall of its level, in the tile or by way of its lively neighbours. `volume` is
// what it held when its level last changed.
#pragma once

#include "fluids/kernels.hpp"

namespace pixelcore::fluids {

using Tiles = std::vector<FieldTile>;

// Takes over some tiles and those round them, with full vigour.
void wake(const Cells& cells, Tiles& tiles, std::span<const Spot> places);

// Wakes what `find_uneven` finds, and drops the excused tiles whose pools are level.
void wake_uneven(const Cells& cells, Tiles& tiles, const Stirrers& stirrers);

// The field changes what the simple rules may do in its tiles, so they must look there again.
void review(const Cells& cells, std::span<const FieldTile> tiles);

// Follows the simple rules' turn. Their pressure pass clears marks that `find_uneven` has not seen.
void renew_marks(const Cells& cells);

// Follows a tick in which `step` measured this activity.
void age(const Cells& cells, Tiles& tiles, std::span<const Activity> activity);

}  // namespace pixelcore::fluids
