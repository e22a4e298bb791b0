// Burning and ageing in one tile. Each step is a short loop of its own, which keeps its values in
// registers, and is left out where no material calls for it.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

struct FireDice {
  Dice catching, ageing, flames, yields, shades;
};

inline void report(LaneList& list, Spot corner, std::vector<Spot>& spots) {
  Spot found[kTile * kTile];
  Spot* end = found;
  list.drain([&](int lane, int row) { *end++ = {corner.x + lane, corner.y + row}; });
  spots.insert(spots.end(), found, end);
}

template <bool kSmall>
class TileFire {
 public:
  TileFire(const Cells& cells, const Surroundings& tile, const FireDice& dice, HeatFindings& found)
      : cells_(cells), tile_(tile), dice_(dice), found_(found) {}

  // Gives the marks to set on the tile. `traits` are those of the materials in each of its columns.
  int run(Bytes traits, TileHeat& after) {
    int marks = 0;
    const bool burns = any(has(traits, kFuel)) && burn(after, marks);
    if (burns) find_flames();
    if (burns && tile_.tables.any_explosive) find_fuses();
    if (!burns && !any(has(traits, kDecays))) return marks;
    return marks | kHeatChanged | (burns ? age<true>() : age<false>());
  }

  // The cells of each row that have burnt out or decayed.
  const std::uint32_t* expired() const { return expired_; }

 private:
  static constexpr int kDousedHeat = 480;
  static constexpr int kAirReach = kBorderRows;
  // Each burning cell draws a side, mostly the top. If there is air, a tongue of flame starts
  // there.
  static constexpr Spot kFlameWays[] = {{0, -1}, {0, -1}, {0, -1}, {-1, 0},
                                        {-1, 0}, {1, 0},  {1, 0},  {0, 1}};

  // Water underneath puts nothing out, or an oil slick could not burn.
  static Bytes wet(const Surroundings& tile, int row) {
    return has(tile.traits_at(0, row - 1) | tile.traits_at(-1, row) | tile.traits_at(1, row),
               kQuenches);
  }

  // Which of `askers` have air within reach. Flames and ash let air through but are not air
  // themselves, so fire in a closed space chokes. Smoke lets it through only to a line one cell
  // wide, which would else go out at the first wisp, with no fire around to light it again.
  static Bytes aired(const Surroundings& tile, int row, Bytes askers) {
    Bytes traits = bytes(0), found = bytes(0);
    for (const auto [dx, dy] : kSides) {
      // The border reads as air, but neither it nor any other wall lets air in.
      const Bytes open = greater(bytes(kTerrain), tile.rank_at(dx, row + dy));
      traits = traits | (open & tile.traits_at(dx, row + dy));
    }
    const Bytes own = tile.material_at(0, row);
    const auto joins = [&](int dx, int dy) { return equal(own, tile.material_at(dx, row + dy)); };
    const Bytes thick = (joins(-1, 0) | joins(1, 0)) & (joins(0, -1) | joins(0, 1));
    askers = askers & (has(traits, kFeedsFire) | unless(has(traits, kDecays), thick));
    Bytes clear[] = {askers, askers, askers, askers};
    for (int distance = 1; distance <= kAirReach && any(unless(askers, found)); ++distance) {
      for (int n = 0; n < 4; ++n) {
        const Bytes rank = tile.rank_at(kSides[n].x * distance, row + kSides[n].y * distance);
        found = found | (clear[n] & equal(rank, bytes(tile.planes.air_rank)));
        clear[n] = clear[n] & greater(bytes(kTerrain), rank);
      }
    }
    return found;
  }

  // The most heat that a cell can catch from, at its four sides.
  static Words hottest_beside(const Surroundings& tile, int row) {
    if (!tile.inert) [[likely]]
      return tile.hottest_around(row);
    const auto heat = [&](int dx, int y) {
      return choose(widen(mask_of(tile.inert_at(dx, y))), words(kMinHeat), tile.heat_at(dx, y));
    };
    return max(max(heat(0, row - 1), heat(0, row + 1)), max(heat(-1, row), heat(1, row)));
  }

  // Which of `askers` touch hot fuel at a corner, as the cells of a slanted fuse do. Where their
  // own fuel lies beside the corner, fire comes through that.
  Bytes exposed_at_a_corner(const Surroundings& tile, int row, Bytes askers, Words ignition) const {
    const Bytes own = tile.material_at(0, row);
    Bytes exposed = bytes(0);
    for (const int dy : {-1, 1}) {
      const Bytes ends = unless(askers, equal(own, tile.material_at(0, row + dy)));
      if (!any(ends)) continue;
      for (const int dx : {-1, 1}) {
        Bytes links = unless(ends, equal(own, tile.material_at(dx, row))) &
                      has(tile.traits_at(dx, row + dy), kFuel);
        links = unless(links, narrow(greater(ignition, tile.heat_at(dx, row + dy))));
        const Bytes open = greater(bytes(kTerrain), tile.rank_at(dx, row)) |
                           greater(bytes(kTerrain), tile.rank_at(0, row + dy));
        exposed = exposed | (links & open);
        if (const Bytes walled = unless(links, open); any(walled)) [[unlikely]] {
          const Bytes same = walled & equal(own, tile.material_at(dx, row + dy));
          exposed = exposed | mask_of(buried_fuses(bits(same), row, {dx, dy}));
        }
      }
    }
    return exposed;
  }

  PIXELCORE_APART std::uint32_t buried_fuses(std::uint32_t lanes, int row, Spot way) const {
    std::uint32_t buried = 0;
    for_each_lane(lanes, 0, [&](int lane) {
      const Spot at{tile_.corner.x + lane, tile_.corner.y + row};
      const std::uint8_t fuel = cells_.material[cells_.index(at.x, at.y)];
      buried |= std::uint32_t{is_buried_fuse(cells_, fuel, at, {at.x + way.x, at.y + way.y})}
                << lane;
    });
    return buried;
  }

  // Says whether any cell burns.
  PIXELCORE_INLINE_ALL bool burn(TileHeat& after, int& marks) {
    const Surroundings tile = tile_;
    const HeatTables& tables = tile.tables;
    const bool may_be_wet = tables.any_traits & kQuenches;
    Bytes any_burning = bytes(0);
    for (int row = 0; row < tile.rows; ++row) {
      const Bytes traits = tile.traits_at(0, row), fuel = has(traits, kFuel);
      Bytes burning = bytes(0);
      if (any(fuel)) {
        const Slots<kSmall> slots = tile.slots_of<kSmall>(row);
        const Words ignition = slots[tables.ignites_at];
        Words heat = load(after.rows[row]);
        Bytes can_burn = fuel;
        if (const Bytes breathers = unless(fuel, has(traits, kBurnsWithoutAir)); any(breathers)) {
          const Bytes choked = unless(breathers, aired(tile, row, breathers));
          const Bytes age = load(tile.planes.look + row * tile.planes.stride) & bytes(~kShade);
          heat = choose(widen(unless(choked, is_zero(age))), min(heat, ignition - words(1)), heat);
          can_burn = unless(can_burn, choked);
        }
        if (may_be_wet) {
          const Bytes doused = fuel & wet(tile, row);
          heat = choose(widen(doused), min(heat, words(kDousedHeat)), heat);
          can_burn = unless(can_burn, doused);
        }
        const Bytes cool = can_burn & narrow(greater(ignition, tile.heat_at(0, row)));
        burning = can_burn ^ cool;
        if (any(cool)) {
          const Bytes shaded = cool & narrow(greater(ignition, hottest_beside(tile, row)));
          const Bytes exposed = (cool ^ shaded) | exposed_at_a_corner(tile, row, shaded, ignition);
          if (any(exposed)) {
            marks |= kWakeHeat;
            const Bytes rolled = roll(dice_.catching, tile.corner.x, tile.corner.y + row);
            burning = burning | lucky(exposed, rolled, slots[tables.flammability]);
          }
        }
        store(after.rows[row], choose(widen(burning), max(heat, slots[tables.burn_heat]), heat));
      }
      store(burning_[row], burning);
      any_burning = any_burning | burning;
    }
    return any(any_burning);
  }

  PIXELCORE_INLINE_ALL void find_flames() {
    const Surroundings tile = tile_;
    const TileRolls rolls(dice_.flames, tile.corner);
    LaneList flames;
    alignas(32) std::uint8_t draws[kTile][kTile];
    // The tongues are listed backward, so that where two cells of a row start a flame in the same
    // place, the right one comes first and wins.
    for (int row = tile.rows - 1; row >= 0; --row) {
      const Bytes burning = load(burning_[row]);
      if (!any(burning)) continue;
      const Bytes rolled = rolls[row], way = rolled & bytes(7);
      store(draws[row], rolled);
      const auto rank_toward = [&](int n) {
        return tile.rank_at(kFlameWays[n].x, row + kFlameWays[n].y);
      };
      Bytes rank = rank_toward(0);
      for (const int n : {3, 5, 7}) rank = choose(greater(way, bytes(n - 1)), rank_toward(n), rank);
      flames.add(bits(burning & equal(rank, bytes(tile.planes.air_rank))), row);
    }
    Tongue tongues[kTile * kTile];
    Tongue* first = std::end(tongues);
    flames.drain([&](int lane, int row) {
      const int rolled = draws[row][lane];
      const Spot way = kFlameWays[rolled & 7];
      Tongue& tongue = *--first;
      tongue.root = {tile.corner.x + lane + way.x, tile.corner.y + row + way.y};
      tongue.fuel = tile.planes.material[row * tile.planes.stride + lane];
      tongue.length = static_cast<std::uint8_t>((rolled >> 6) + 1);
    });
    found_.flames.insert(found_.flames.end(), first, std::end(tongues));
  }

  void find_fuses() {
    LaneList fuses;
    for (int row = 0; row < tile_.rows; ++row) {
      const Bytes explosive = tile_.slots_of<kSmall>(row)[tile_.tables.explosive];
      fuses.add(bits(load(burning_[row]) & explosive), row);
    }
    report(fuses, tile_.corner, found_.fuses);
  }

  // Ages what burns or decays, and lists what has expired. Gives the marks that its remains need.
  template <bool kBurns>
  PIXELCORE_INLINE_ALL int age() {
    const Surroundings tile = tile_;
    const HeatTables& tables = tile.tables;
    const TileRolls rolls(dice_.ageing, tile.corner);
    const bool may_be_wet = tables.any_traits & kQuenches;
    LaneList burnt_out, decayed;
    for (int row = 0; row < tile.rows; ++row) {
      const Bytes traits = tile.traits_at(0, row);
      const Bytes burning = kBurns ? load(burning_[row]) : bytes(0);
      const Bytes decays = has(traits, kDecays);
      if (!any(burning | decays)) continue;
      const Slots<kSmall> slots = tile.slots_of<kSmall>(row);
      Bytes rate = slots[tables.decay_rate] & decays;
      if (kBurns) rate = choose(burning, slots[tables.burn_rate], rate);
      std::uint8_t* looks = tile.planes.look + row * tile.planes.stride;
      const Bytes look = load(looks), rolled = rolls[row];
      // The rate is in 16ths of an age step, and the age is the high half of the look. So adding a
      // random 0 to 15 and dropping the low half rounds the rate by chance, already in place.
      const Bytes older = (rate + (rolled & bytes(15))) & bytes(~kShade);
      Bytes lasts = is_zero(older - (look ^ bytes(255)));
      if (may_be_wet) lasts = unless(lasts, has(traits, kFlame) & wet(tile, row));
      store(looks, look + (older & lasts));
      const std::uint32_t expired = ~bits(lasts), burnt = expired & bits(burning);
      expired_[row] = expired;
      if (kBurns) burnt_out.add(burnt, row);
      decayed.add(expired ^ burnt, row);
    }
    report(burnt_out, tile.corner, found_.burnt_out);
    return decayed.empty() ? 0 : list_remains(tile, dice_.yields, dice_.shades, decayed, found_);
  }

  const Cells& cells_;
  const Surroundings& tile_;
  const FireDice& dice_;
  HeatFindings& found_;
  alignas(32) std::uint8_t burning_[kTile][kTile];
  std::uint32_t expired_[kTile] = {};
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
