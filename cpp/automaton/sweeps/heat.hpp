// The heat pass. Every cell works from the heat as it was before the pass: a tile stores its new
// heat after the next tile has read it, and its first and last rows only after the next band has.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

class HeatBand {
 public:
  HeatBand(const Cells& cells, const BodyCells& bodies, std::int64_t tick, int band)
      : cells_(cells),
        band_(band),
        rows_(std::min(kTile, cells.height - band * kTile)),
        dice_{cells.dice(tick, Purpose::kCatch), cells.dice(tick, Purpose::kAge),
              cells.dice(tick, Purpose::kFlames), cells.dice(tick, Purpose::kYield),
              cells.dice(tick, Purpose::kShade)},
        lookout_(cells, bodies, tick, band) {}

  HeatFindings run(const Selection& selection) {
    std::vector<int> columns;
    selection.for_each_in(band_, [&](int column) {
      if (is_stirred(column)) columns.push_back(column);
    });
    found_.borders.reserve(2 * columns.size());
    TileHeat after[2];
    for (std::size_t n = 0; n <= columns.size(); ++n) {
      if (n < columns.size()) {
        const Surroundings tile =
            lookout_.move_to(columns[n], lookahead(cells_, selection, columns[n], band_, 1));
        std::uint16_t& marks = cells_.tiles.at(columns[n], band_);
        marks &= static_cast<std::uint16_t>(~kWarm);
        marks |= static_cast<std::uint16_t>(tile.tables.is_small()
                                                ? work_out<true>(tile, after[n % 2])
                                                : work_out<false>(tile, after[n % 2]));
      }
      if (n > 0) store_tile(columns[n - 1], after[(n - 1) % 2]);
    }
    return std::move(found_);
  }

 private:
  // Whether the tile may hold heat, or has any along its edge or at a corner.
  bool is_stirred(int column) const {
    if (cells_.tiles.at(column, band_) & kWarm) return true;
    const std::ptrdiff_t stride = cells_.stride;
    const std::int16_t* corner = cells_.heat + cells_.index(column * kTile, band_ * kTile);
    int beside = 0;
    for (int row = -1; row <= rows_; ++row) {
      beside |= corner[row * stride - 1] | corner[row * stride + kTile];
    }
    return beside || !all_zero(load(corner - stride) | load(corner + rows_ * stride));
  }

  // Gives the marks to set on the tile. `store_tile` adds those for its new heat.
  template <bool kSmall>
  int work_out(const Surroundings& tile, TileHeat& after) {
    const Bytes traits = tile.tables.any_traits & kSource ? conduct<kSmall, true>(tile, after)
                                                          : conduct<kSmall, false>(tile, after);
    const int outside = std::max(tile.corner.x + kTile - cells_.width, 0);
    const Bytes inside = mask_of(~0u >> outside);
    for (int row = 0; row < rows_ && outside; ++row) {
      store(after.rows[row], load(after.rows[row]) & widen(inside));
    }
    if (cells_.charge) hold_heaters(tile.corner, after);
    for (int row = 0; row < rows_ && tile.inert; ++row) {
      const Words inert = widen(mask_of(tile.inert_at(0, row)));
      store(after.rows[row], choose(inert, tile.heat_at(0, row), load(after.rows[row])));
    }
    TileFire<kSmall> fire(cells_, tile, dice_, found_);
    const int marks = fire.run(traits, after);
    if (tile.tables.any_phase_change)
      find_phase_changes<kSmall>(tile, after, inside, fire.expired());
    // Inert cells show no traits here, but machines must still find a part among them.
    return marks | (tile.inert || any(has(traits, kRestless)) ? kWarm : 0);
  }

  // Holding a heater here, and not warming it again after the pass, lets its tile come to rest.
  void hold_heaters(Spot corner, TileHeat& after) const {
    for (int row = 0; row < rows_; ++row) {
      const std::ptrdiff_t start = cells_.index(corner.x, corner.y + row);
      std::uint32_t charged = ~bits(equal(load(cells_.charge + start), bytes(0)));
      for (; charged; charged &= charged - 1) {
        const int x = std::countr_zero(charged);
        const int held = cells_.rules[cells_.material[start + x]].charged_heat;
        if (held <= kMaxHeat) after.rows[row][x] = static_cast<std::int16_t>(held);
      }
    }
  }

  // A cell changes at most once in a pass, so those that have expired are left out.
  template <bool kSmall>
  PIXELCORE_INLINE_ALL void find_phase_changes(const Surroundings tile, const TileHeat& after,
                                               Bytes inside, const std::uint32_t* expired) {
    LaneList near;
    for (int row = 0; row < tile.rows; ++row) {
      const Slots<kSmall> slots = tile.slots_of<kSmall>(row);
      const Words heat = load(after.rows[row]);
      const Bytes level = narrow(((heat + words(127)) >> kCoarseShift) - words(kCoarseOffset));
      const Bytes stable =
          greater(slots[tile.tables.hot], level) & greater(level, slots[tile.tables.cold]);
      near.add(bits(unless(inside, stable)) & ~(expired[row] | tile.inert_at(0, row)), row);
    }
    report(near, tile.corner, found_.near_a_phase_change);
  }

  // New heat in a body's cell wakes nothing here. The readback may undo it, if another cell shows
  // the same pixel, and wakes the tile if it does not.
  void store_tile(int column, const TileHeat& after) {
    const PlaneCopy planes(cells_);
    const std::ptrdiff_t corner = planes.index(column * kTile, band_ * kTile);
    Words warmth = words(0);
    int marks = 0;
    const auto replace = [&](int row, std::int16_t* place) {
      const Words heat = load(after.rows[row]);
      if (!(marks & kWakeHeat)) {
        const std::ptrdiff_t i = corner + row * planes.stride;
        const std::uint32_t changed = ~bits(narrow(equal(heat, load(planes.heat + i))));
        const std::uint32_t in_body = bits(equal(load(planes.rank + i), bytes(kBody)));
        marks |= (changed ? kHeatChanged & ~kWakeHeat : 0) | (changed & ~in_body ? kWakeHeat : 0);
      }
      warmth = warmth | heat;
      store(place, heat);
    };
    for (const int row : {0, kTile - 1}) {
      if (row >= rows_) break;
      BorderHeat& border = found_.borders.emplace_back();
      border.index = corner + row * planes.stride;
      replace(row, border.row.data());
    }
    for (int row = 1, end = std::min(rows_, kTile - 1); row < end; ++row) {
      replace(row, planes.heat + corner + row * planes.stride);
    }
    cells_.tiles.at(column, band_) |=
        static_cast<std::uint16_t>(marks | (all_zero(warmth) ? 0 : kWarm));
  }

  const Cells& cells_;
  int band_, rows_;
  FireDice dice_;
  HeatFindings found_;
  Lookout lookout_;
};

inline HeatFindings spread_heat(const Cells& cells, const BodyCells& bodies, std::int64_t tick,
                                const Selection& selection, int band) {
  return HeatBand(cells, bodies, tick, band).run(selection);
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
