// Works out what decayed cells leave. It is done by the tile, whose dice are cheap to roll at once.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// Gives the marks that the changes call for.
PIXELCORE_APART inline int list_remains(const Surroundings tile, const Dice& yield_dice,
                                        const Dice& shade_dice, LaneList& decayed,
                                        HeatFindings& found) {
  const TileRolls yields(yield_dice, tile.corner), shades(shade_dice, tile.corner);
  const Decay* const decays = tile.tables.decays.data();
  const int corner = tile.corner.x, stride = static_cast<int>(tile.planes.stride);
  Remains remains[kTile * kTile];
  Remains* end = remains;
  int marks = kMoved;
  decayed.drain([&](int lane, int row) {
    const int i = row * stride + lane;
    const Decay& decay = decays[tile.planes.material[i]];
    const auto product =
        static_cast<std::uint8_t>(decay.product * (yields.byte(row, lane) < decay.yield));
    if (decay.leaves_fluid && tile.planes.rank[i] < kTerrain) [[likely]] {
      *end++ = {corner + i, decay.heat_bias, product, shades.byte(row, lane)};
      marks |= decay.contents;
    } else {
      found.decayed.emplace_back(Spot{tile.corner.x + lane, tile.corner.y + row}, product);
    }
  });
  found.remains.insert(found.remains.end(), remains, end);
  return marks;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
