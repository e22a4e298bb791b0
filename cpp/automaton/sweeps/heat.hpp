// Conduction, burning and ageing. Every cell works from the heat as it was before the pass: a band
// stores its new heat when it is done, and its first and last rows only when all bands are done.
//
// All rounding is toward zero, and a change has more slack than rounding can add. So the heat
// around a source reaches a fixed point, where the tile sleeps, instead of flickering for ever.
// What that leaves behind is worn away at its peaks, one unit a pass.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// A value for each cell of a tile and of the ring around it.
struct Apron {
  static constexpr int kStride = 2 * kTile;
  alignas(32) std::uint8_t values[(kTile + 3) * kStride];

  std::uint8_t* row(int y) { return values + (y + 1) * kStride + kTile; }
  Bytes at(int dx, int y) { return load(row(y) + dx); }
};

struct TileHeat {
  int column;
  alignas(32) std::int16_t rows[kTile][kTile];
};

// Tagged with their row, and a tongue with its way too.
struct TileFindings {
  LaneList<kTile> near_a_phase_change, burnt_out, decayed, fuses;
  LaneList<4 * kTile> flames;
  std::uint8_t flame_rolls[kTile][kTile];
};

// Each burning cell picks a side, mostly the top. If there is air, a tongue of flame starts there.
struct FlameWay {
  int dx, dy, eighths;
};
constexpr FlameWay kFlameWays[] = {{0, -1, 3}, {-1, 0, 2}, {1, 0, 2}, {0, 1, 1}};

struct BorderHeat {
  std::ptrdiff_t index;
  std::int16_t row[kTile];
};

// Heat in steps of 16 °C, rounded up, as a signed byte. It screens cells for phase changes.
constexpr int kCoarseShift = 7, kCoarseOffset = 109;
constexpr int coarse(int heat) {
  return std::clamp(((heat + 127) >> kCoarseShift) - kCoarseOffset, -128, 127);
}

class HeatSweep {
 public:
  HeatSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells),
        planes_(cells),
        catch_dice_(cells.dice(tick, Purpose::kCatch)),
        age_dice_(cells.dice(tick, Purpose::kAge)),
        flame_dice_(cells.dice(tick, Purpose::kFlames)),
        traits_(cells.rules, &Rule::traits),
        conductivity_(cells.rules, &Rule::conductivity),
        responsiveness_(cells.rules, &Rule::responsiveness),
        cooling_(cells.rules, &Rule::cooling),
        flammability_(cells.rules, &Rule::flammability),
        explosive_(cells.rules, [](const Rule& rule) { return rule.blast ? 255 : 0; }),
        hot_(cells.rules, [](const Rule& rule) { return coarse(rule.hot_at); }),
        cold_(cells.rules, [](const Rule& rule) { return coarse(rule.cold_at); }),
        burn_rate_(rates(cells, tick, &Rule::burn_rate)),
        decay_rate_(rates(cells, tick, &Rule::decay_rate)),
        rest_heat_(cells.rules, &Rule::rest_heat),
        ignites_at_(cells.rules, &Rule::ignites_at),
        burn_heat_(cells.rules, &Rule::burn_heat) {}

  void run_band(const Selection& selection, int band, HeatFindings& found,
                std::vector<BorderHeat>& borders) const {
    // A tile is stored once the next one, which reads its last column, has been worked out.
    TileHeat tiles[2];
    TileHeat* unstored = nullptr;
    for (int column = 0; column < cells_.tiles.width; ++column) {
      if (!selection.has(column, band)) continue;
      TileHeat* next = &tiles[unstored == tiles];
      next->column = column;
      const bool changed = run_tile(*next, band, found);
      if (unstored) store_tile(*unstored, band, borders);
      unstored = changed ? next : nullptr;
    }
    if (unstored) store_tile(*unstored, band, borders);
  }

 private:
  static constexpr int kDousedHeat = 480;
  static constexpr int kAirReach = kBorderRows;

  // In 16ths of an age step. The finer part is spread evenly over the passes.
  static Table rates(const Cells& cells, std::int64_t tick, std::int32_t Rule::* column) {
    const int dither = static_cast<int>(tick / 2 * 159 & 255);
    return Table(cells.rules, [=](const Rule& rule) { return (rule.*column + dither) >> 8; });
  }

  int rows_of(int band) const { return std::min(kTile, cells_.height - band * kTile); }

  void store_tile(const TileHeat& tile, int band, std::vector<BorderHeat>& borders) const {
    for (int row = 0; row < rows_of(band); ++row) {
      const std::ptrdiff_t i = planes_.index(tile.column * kTile, band * kTile + row);
      const bool shared = row == 0 || row == kTile - 1;
      if (shared) borders.push_back({i, {}});
      store(shared ? borders.back().row : planes_.heat + i, load(tile.rows[row]));
    }
  }

  void fill_aprons(int x, int top, int rows, Apron& conductivity, Apron& traits) const {
    for (int row = -1; row <= rows; ++row) {
      const std::ptrdiff_t i = planes_.index(x, top + row);
      // The processor does not foresee a sweep that goes down a tile.
      const std::ptrdiff_t soon = i + 2 * kTile;
      prefetch(planes_.material + soon, planes_.rank + soon, planes_.look + soon,
               planes_.heat + soon);
      const Bytes material = load(planes_.material + i);
      // The border reads as air, but neither it nor any other wall lets air in.
      const Bytes airless =
          greater(load(planes_.rank + i), bytes(kTerrain - 1)) & bytes(kFeedsFire);
      store(conductivity.row(row), look_up(conductivity_, material));
      store(traits.row(row), unless(look_up(traits_, material), airless));
      for (const int edge : {-1, kTile}) {
        const std::uint8_t id = planes_.material[i + edge];
        conductivity.row(row)[edge] = conductivity_.entries[id];
        traits.row(row)[edge] =
            traits_.entries[id] & (cells_.is_fixed(i + edge) ? ~kFeedsFire : 255);
      }
    }
  }

  // Says whether any heat changed.
  bool run_tile(TileHeat& tile, int band, HeatFindings& all_found) const {
    const int x = tile.column * kTile, top = band * kTile, rows = rows_of(band);
    const Bytes inside = mask_of(~0u >> std::max(x + kTile - cells_.width, 0));
    Apron conductivity, traits;
    fill_aprons(x, top, rows, conductivity, traits);

    TileFindings found;
    Words changes = words(0), warmth = words(0);
    Bytes all_traits = bytes(0);
    int marks = 0;
    for (int row = 0; row < rows; ++row) {
      const std::int16_t* heats = planes_.heat + planes_.index(x, top + row);
      const Words before = load(heats);
      const Words around[] = {load(heats - planes_.stride), load(heats - 1), load(heats + 1),
                              load(heats + planes_.stride)};
      const Bytes own_traits = traits.at(0, row);
      const Words stirred = before | around[0] | around[1] | around[2] | around[3];
      if (all_zero(narrow(stirred) | (own_traits & bytes(kRestless)))) {
        store(tile.rows[row], before);
        continue;
      }
      const Bytes material = load(planes_.material + planes_.index(x, top + row));
      const Words hottest = max(max(around[0], around[1]), max(around[2], around[3]));
      Words heat = conduct(before, around, hottest, material, own_traits, conductivity, row);
      if (x + kTile > cells_.width) heat = heat & widen(inside);
      if (!all_zero(own_traits & bytes(kFuel | kDecays))) {
        marks |= burn_and_age({x, top + row}, material, before, hottest, heat, traits, row, found);
      }
      const Bytes level = narrow(((heat + words(127)) >> kCoarseShift) - words(kCoarseOffset));
      const Bytes stable =
          greater(look_up(hot_, material), level) & greater(level, look_up(cold_, material));
      found.near_a_phase_change.add(bits(unless(inside, stable)), row);
      store(tile.rows[row], heat);
      changes = changes | (heat ^ before);
      warmth = warmth | heat;
      all_traits = all_traits | own_traits;
    }

    report(found, {x, top}, all_found);

    const bool changed = !all_zero(narrow(changes));
    const bool warm = !all_zero(narrow(warmth) | (all_traits & bytes(kRestless)));
    std::uint16_t& tile_marks = cells_.tiles.at(tile.column, band);
    tile_marks = static_cast<std::uint16_t>((tile_marks & ~kWarm) | marks | (warm ? kWarm : 0) |
                                            (changed ? kHeatChanged : 0));
    return changed;
  }

  Words conduct(Words heat, const Words (&around)[4], Words hottest, Bytes material, Bytes traits,
                Apron& conductivity, int row) const {
    const Bytes own = conductivity.at(0, row), none = bytes(0);
    const auto inflow = [&](Words there, Bytes its) {
      return scale(there - heat, zip(min(own, its), none) << 6);
    };
    const Words gained = inflow(around[0], conductivity.at(0, row - 1)) +
                         inflow(around[1], conductivity.at(-1, row)) +
                         inflow(around[2], conductivity.at(1, row)) +
                         inflow(around[3], conductivity.at(0, row + 1));
    const Bytes source = has(traits, kSource);
    const bool has_sources = any(source);
    const Words excess = has_sources ? heat - look_up(rest_heat_, material) : heat;
    const Bytes responsiveness = look_up(responsiveness_, material);
    const Words change = scale(gained, zip(none, responsiveness)) -
                         scale(excess, zip(look_up(cooling_, material), none) << 5);
    const Words zero = words(0), slack = zip((responsiveness >> 7) + bytes(1), none);
    const Words step = change - max(min(change, slack), zero - slack);

    const Words coldest = min(min(around[0], around[1]), min(around[2], around[3]));
    // A mask is -1, so these give -1 at a hot peak and +1 in a cold hollow.
    Words wear = unless(greater(heat, zero), greater(hottest, heat)) -
                 unless(greater(zero, heat), greater(heat, coldest));
    wear = wear & equal(step, zero);
    if (has_sources) wear = unless(wear, widen(source));
    return min(max(heat + step + wear, words(kMinHeat)), words(kMaxHeat));
  }

  // Gives the marks that the tile has earned.
  int burn_and_age(Spot at, Bytes material, Words before, Words hottest, Words& heat, Apron& traits,
                   int row, TileFindings& found) const {
    const Bytes own = traits.at(0, row);
    // Water underneath puts nothing out, or an oil slick could not burn.
    const Bytes above_or_beside = traits.at(0, row - 1) | traits.at(-1, row) | traits.at(1, row);
    const Bytes wet = has(above_or_beside, kQuenches), fuel = has(own, kFuel),
                decays = has(own, kDecays);
    Bytes burning = bytes(0);
    int marks = 0;
    if (any(fuel)) {
      const Bytes airless = has(own, kBurnsWithoutAir);
      const Bytes fed =
          unless(fuel, airless) & has(above_or_beside | traits.at(0, row + 1), kFeedsFire);
      const Bytes aired = airless | air_within_reach(at, fed);
      const Words ignition = look_up(ignites_at_, material);
      const Bytes can_burn = unless(fuel & aired, wet);
      const Bytes exposed = unless(can_burn, narrow(greater(ignition, max(hottest, before))));
      if (any(exposed)) {
        marks = kWakeHeat;
        burning = unless(can_burn, narrow(greater(ignition, before)));
        if (any(unless(exposed, burning))) {
          burning = burning |
                    lucky(exposed, roll(catch_dice_, at.x, at.y), look_up(flammability_, material));
        }
        heat = choose(widen(burning), max(heat, look_up(burn_heat_, material)), heat);
        note_flames(found, burning, at, row);
        found.fuses.add(bits(burning & look_up(explosive_, material)), row);
      }
      const Bytes charred =
          unless(fuel, is_zero(load(planes_.look + planes_.index(at.x, at.y)) & bytes(0xF0)));
      const Bytes smothered = unless(charred, aired);
      if (any(smothered)) heat = choose(widen(smothered), min(heat, ignition - words(1)), heat);
      if (any(fuel & wet)) heat = choose(widen(fuel & wet), min(heat, words(kDousedHeat)), heat);
    }
    if (!any(burning | decays)) return marks;

    Bytes rate = look_up(decay_rate_, material);
    if (any(burning)) rate = choose(burning, look_up(burn_rate_, material), rate);
    std::uint8_t* looks = planes_.look + planes_.index(at.x, at.y);
    const Bytes look = load(looks);
    // Sixteenths of a step line up with the age, in the high half of the look.
    const Bytes older = (rate + (roll(age_dice_, at.x, at.y) & bytes(15))) & bytes(0xF0);
    const Bytes expired =
        unless(burning | decays, is_zero(older - (look ^ bytes(255)))) | (has(own, kFlame) & wet);
    store(looks, look + unless(older, expired));
    found.burnt_out.add(bits(expired & burning), row);
    found.decayed.add(bits(unless(expired, burning)), row);
    return kHeatChanged;
  }

  // Flames and ash only pass air on, so fire in a closed space chokes.
  Bytes air_within_reach(Spot at, Bytes askers) const {
    const std::int8_t* ranks = planes_.rank + planes_.index(at.x, at.y);
    const std::ptrdiff_t ways[] = {-planes_.stride, -1, 1, planes_.stride};
    Bytes found = bytes(0);
    Bytes clear[] = {askers, askers, askers, askers};
    for (int distance = 1; distance <= kAirReach && any(unless(askers, found)); ++distance) {
      for (int n = 0; n < 4; ++n) {
        const Bytes rank = load(ranks + ways[n] * distance);
        found = found | (clear[n] & equal(rank, bytes(planes_.air_rank)));
        clear[n] = clear[n] & greater(bytes(kTerrain), rank);
      }
    }
    return found;
  }

  void note_flames(TileFindings& found, Bytes burning, Spot at, int row) const {
    const Bytes rolled = roll(flame_dice_, at.x, at.y);
    store(found.flame_rolls[row], rolled);
    int taken = 0;
    for (int n = 0; n < 4; ++n) {
      const FlameWay way = kFlameWays[n];
      taken += way.eighths;
      const Bytes chosen = burning & greater(bytes(taken), rolled & bytes(7));
      burning = unless(burning, chosen);
      const Bytes free = equal(load(planes_.rank + planes_.index(at.x + way.dx, at.y + way.dy)),
                               bytes(planes_.air_rank));
      found.flames.add(bits(chosen & free), 4 * row + n);
    }
  }

  void report(TileFindings& found, Spot corner, HeatFindings& all) const {
    const auto into = [corner](std::vector<Spot>& spots) {
      return [&spots, corner](int lane, int row) {
        spots.push_back({corner.x + lane, corner.y + row});
      };
    };
    found.near_a_phase_change.drain(into(all.near_a_phase_change));
    found.burnt_out.drain(into(all.burnt_out));
    found.decayed.drain(into(all.decayed));
    found.fuses.drain(into(all.fuses));
    found.flames.drain([&](int lane, int tag) {
      const int row = tag >> 2, x = corner.x + lane, y = corner.y + row;
      const FlameWay way = kFlameWays[tag & 3];
      Tongue& tongue = all.flames.emplace_back();
      tongue.root = {x + way.dx, y + way.dy};
      tongue.fuel = planes_.material[planes_.index(x, y)];
      tongue.length = static_cast<std::uint8_t>((found.flame_rolls[row][lane] >> 6) + 1);
    });
  }

  const Cells& cells_;
  PlaneCopy planes_;
  Dice catch_dice_, age_dice_, flame_dice_;
  Table traits_, conductivity_, responsiveness_, cooling_, flammability_, explosive_;
  Table hot_, cold_, burn_rate_, decay_rate_;
  WideTable rest_heat_, ignites_at_, burn_heat_;
};

inline std::vector<HeatFindings> spread_heat(const Cells& cells, std::int64_t tick,
                                             const Selection& selection) {
  const HeatSweep sweep(cells, tick);
  const int count = static_cast<int>(selection.bands().size());
  std::vector<HeatFindings> found(count);
  std::vector<std::vector<BorderHeat>> borders(count);
  parallel_for(selection.threads(cells), count, [&](int n) PIXELCORE_INLINE_ALL {
    HeatSweep(sweep).run_band(selection, selection.bands()[n], found[n], borders[n]);
  });
  for (const auto& rows : borders) {
    for (const BorderHeat& border : rows) store(cells.heat + border.index, load(border.row));
  }
  return found;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
