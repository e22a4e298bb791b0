// All vertical motion, as swaps within a column, swept from the bottom row up. No column reads
// another, so threads that share out the columns cannot change the result.
//
// Heavy matter falls through gas, several cells a tick. Otherwise a cell sinks one cell, by chance,
// into a lighter one, if either is a fluid; that is also how gases rise. What was displaced blocks
// the next row for this tick, or it would ride the sweep to the top. Air does not, so that a column
// falls in one piece.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr int kLongestFall = 8;
constexpr int kSplashSpeed = 22;
constexpr int kStripTiles = 4;

// What the rows below tell the next one up.
struct Footing {
  std::uint8_t room[kTile];       // free cells straight below
  std::uint8_t displaced[kTile];  // mask: the cell below has just been pushed up
};

struct FallingTile {
  int column;
  bool moves_heat;
  Lookahead ahead;
  bool changed = false, changed_below = false, waiting = false;
};

// Columns that are swept together, and what the sweep carries up them.
struct Strip {
  Strip(int first, int end) : first_column(first), footings(end - first), below(end - first) {}

  int first_column;
  std::vector<Footing> footings;
  // For each column: 0 if the tile below was left out, 1 if it was swept, 2 if it changed too.
  std::vector<std::uint8_t> below;
  std::vector<Landing> landings;
};

class FallSweep {
 public:
  FallSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells),
        planes_(cells),
        sink_dice_(cells.dice(tick, Purpose::kSink)),
        flow_(cells.rules, &Rule::flow),
        by_rank_(gases_go_by_rank(cells.rules)),
        gas_flow_(cells.rules, flow_, by_rank_),
        // Gravity adds four fifths of a unit of speed a tick.
        gain_(tick % 5 != 4),
        // Spreads the fractions of a cell evenly over eight ticks.
        dither_(static_cast<int>(tick * 3 % 8)),
        gases_tire_(tick % 8 == 0) {}

  void run(const Selection& selection, Strip& strip, int first_band, int end_band) const {
    const int first_column = strip.first_column;
    const int end_column = first_column + static_cast<int>(strip.below.size());
    Footing* const footings = strip.footings.data();
    std::uint8_t* const below = strip.below.data();
    std::vector<FallingTile> tiles;
    tiles.reserve(strip.below.size());
    for (int band = end_band - 1; band >= first_band; --band) {
      const int top = band * kTile, bottom = std::min(top + kTile, cells_.height);
      const int band_below = std::min(band + 1, cells_.tiles.height - 1);
      tiles.clear();
      const auto finish = [&](const FallingTile& tile) {
        std::uint16_t& own = cells_.tiles.at(tile.column, band);
        std::uint16_t& under = cells_.tiles.at(tile.column, band_below);
        if (tile.waiting) own |= kWakeFall;
        if (tile.changed) own |= kMoved;
        if (tile.changed_below) {
          own |= under & kContents;
          under |= kMoved | (own & kContents);
        }
        below[tile.column - first_column] = tile.changed ? 2 : 1;
      };
      bool reached = false;
      for (int column = first_column; column < end_column; ++column) {
        const int was = std::exchange(below[column - first_column], std::uint8_t{0});
        if (was < 2 && !selection.has(column, band)) continue;
        reached = true;
        const Movers movers = movers_of(column * kTile, top, bottom);
        if (!movers.heavy_rows && !movers.has_gas) continue;
        Footing& footing = footings[column - first_column];
        if (was == 0) measure_room(footing, column * kTile, bottom);
        const int marks = cells_.tiles.at(column, band) | cells_.tiles.at(column, band_below);
        FallingTile tile{column, (marks & kWarm) != 0,
                         lookahead(cells_, selection, column, band, -1)};
        if (!movers.has_gas) {
          tiles.push_back(tile);
          continue;
        }
        sweep_with_gas(tile, footing, top, bottom, movers.heavy_rows, strip.landings);
        finish(tile);
      }
      if (!reached && band < selection.bands().front()) return;
      for (int y = bottom - 1; y >= top; --y) {
        for (FallingTile& tile : tiles) {
          sweep(tile, footings[tile.column - first_column], y, bottom - y <= kLongestFall,
                strip.landings);
        }
      }
      for (const FallingTile& tile : tiles) finish(tile);
    }
  }

 private:
  struct Movers {
    std::uint32_t heavy_rows;  // from the bottom up
    bool has_gas;              // other than air, in the tile or just below it
  };

  Movers movers_of(int x, int top, int bottom) const {
    const Filling filling = filling_of(planes_, x, top, bottom);
    if (filling != Filling::kPatchy) {
      return filling == Filling::kGas ? Movers{0, true} : Movers{~0u, false};
    }
    const auto rank_of = [&](int y) { return load(planes_.rank + planes_.index(x, y)); };
    Bytes gas = gas_in(planes_, rank_of(bottom)), heavy = bytes(0);
    for (int y = top; y < bottom; ++y) {
      gas = gas | gas_in(planes_, rank_of(y));
      heavy = heavy | heavy_in(planes_, rank_of(y));
    }
    if (!any(gas) || !any(heavy)) return {any(heavy) ? ~0u : 0, any(gas)};
    std::uint32_t heavy_rows = 0;
    for (int y = top; y < bottom; ++y) {
      heavy_rows = 2 * heavy_rows + any(heavy_in(planes_, rank_of(y)));
    }
    return {heavy_rows, true};
  }

  void sweep_with_gas(FallingTile& tile, Footing& footing, int top, int bottom,
                      std::uint32_t heavy_rows, std::vector<Landing>& landings) const {
    const TileRolls rolls(sink_dice_, {tile.column * kTile, top});
    const auto sweep_run = by_rank_ ? &FallSweep::sweep_gas<true> : &FallSweep::sweep_gas<false>;
    for (int end = bottom; end > top;) {
      const int rows = std::min(std::countr_zero(heavy_rows >> (bottom - end)), end - top);
      if (rows) {
        (this->*sweep_run)(tile, footing, top, end - rows - top, end - top, rolls);
      } else {
        sweep(tile, footing, end - 1, bottom - end < kLongestFall, landings);
      }
      end -= std::max(rows, 1);
    }
  }

  Bytes gas_of(Bytes rank) const { return greater(bytes(planes_.top_gas_rank + 1), rank); }

  void measure_room(Footing& footing, int x, int y) const {
    Bytes room = bytes(0);
    for (int down = kLongestFall - 1; down >= 0; --down) {
      room = (room + bytes(1)) & gas_of(load(planes_.rank + planes_.index(x, y + down)));
    }
    store(footing.room, room);
    store(footing.displaced, bytes(0));
  }

  void sweep(FallingTile& tile, Footing& footing, int y, bool near_bottom,
             std::vector<Landing>& landings) const {
    const int x = tile.column * kTile;
    const std::ptrdiff_t i = planes_.index(x, y), stride = planes_.stride;
    const Bytes rank = load(planes_.rank + i), rank_below = load(planes_.rank + i + stride);
    const Bytes room = load(footing.room);
    const Bytes air = bytes(planes_.air_rank), fluid = bytes(kFluid), one = bytes(1);
    const Bytes free = greater(bytes(kTerrain), rank), gas = gas_of(rank);
    const Bytes heavier = free & greater(rank, rank_below);
    const Bytes room_if_still = min(room + one, bytes(kLongestFall)) & gas;
    if (!any(unless(free, equal(rank, air)) | heavier)) {
      store(footing.room, room_if_still);
      store(footing.displaced, bytes(0));
      return;
    }

    const Bytes before = load(planes_.motion + i), motion_below = load(planes_.motion + i + stride);
    // The processor does not foresee a sweep that goes backward through memory.
    const std::ptrdiff_t soon = i - 2 * stride;
    prefetch(planes_.rank + soon, planes_.motion + soon, planes_.material + soon,
             planes_.look + soon);
    const Bytes heavy = unless(free, gas);
    const Bytes falls = unless(heavy, is_zero(room));
    const Bytes could_sink = unless(heavier, falls) & greater(bytes(0), before | motion_below);
    Bytes sinks = bytes(0);
    if (any(could_sink)) {
      sinks = sinking(unless(could_sink, load(footing.displaced)), x, y);
      tile.waiting = true;
    }

    // Matter that stays: on firm support a powder stops and a liquid slows down.
    const Bytes speed = before & bytes(kSpeed), liquid = greater(bytes(0), before);
    const Bytes falling_below = greater(motion_below & bytes(kResting | kSpeed), one);
    const Bytes resting_below = has(motion_below, kResting);
    const Bytes firm =
        unless(unless(heavy, gas_of(rank_below)), unless(falling_below, resting_below));
    const Bytes grounded =
        equal(rank_below, bytes(kTerrain)) | equal(motion_below, bytes(kResting));
    const Bytes rested =
        choose(liquid, (speed - one) | bytes(kFluid | kResting), grounded & bytes(kResting));
    Bytes motion = choose(firm, rested, unless(before, bytes(kResting)));
    motion = choose(could_sink & firm, (before & fluid) | one, motion);

    const Bytes landed = unless(firm & (liquid | greater(bytes(kTerrain), rank_below)),
                                could_sink | has(before, kResting));
    for_each_lane(bits(landed & greater(speed, bytes(kSplashSpeed - 1))), x, [&](int column) {
      landings.push_back({{column, y}, planes_.motion[i + column - x] & kSpeed});
    });

    const Bytes wandering = unless(gas, is_zero(speed));
    tile.waiting |= any(wandering);
    if (gases_tire_) motion = motion - (wandering & one);

    const Bytes moves = falls | sinks;
    if (!any(moves)) {
      if (!all_zero(motion ^ before)) {
        store(planes_.motion + i, motion);
        tile.changed = true;
      }
      store(footing.room, room_if_still);
      store(footing.displaced, bytes(0));
      return;
    }

    // Grains start at slightly different speeds, or a stream would fall in stripes.
    const Bytes look = load(planes_.look + i);
    const Bytes start = bytes(2) + ((look >> 1) & one) + ((look >> 2) & one);
    const Bytes quicker = min(max(speed, start) + bytes(gain_), bytes(kSpeed));
    const Bytes step = max((quicker + bytes(dither_) - bytes(3)) >> 3, one);
    const Bytes distance = (min(step, room) & falls) | (sinks & one);
    // A grain that drops one cell onto still ground is free to slide at once.
    const Bytes ground = unless(load(planes_.motion + i + 2 * stride), bytes(kResting));
    const Bytes settles = equal(distance, one) & is_zero(ground | (before & fluid));
    motion = choose(moves, (before & fluid) | choose(falls, unless(quicker, settles), one), motion);
    motion = motion | (unless(sinks & gas, equal(rank, air)) & bytes(kSpeed));
    motion = choose(equal(rank, air), fluid, motion);

    const Bytes risen = swap_down(i, distance, tile.moves_heat, motion);
    const Bytes displaced = unless(moves, equal(risen, air));
    // What was pushed up loses its footing, and a gas gets a new urge to wander.
    const Bytes urge = displaced & gas_of(risen) & bytes(kSpeed);
    store(planes_.motion + i, choose(moves, (motion & fluid) | urge, motion));
    store(footing.room, unless(choose(moves, distance, room_if_still), displaced));
    store(footing.displaced, displaced);
    tile.changed = true;
    tile.changed_below |= near_bottom;
  }

  Bytes sinking(Bytes able, int x, int y) const {
    const std::uint8_t* material = planes_.material + planes_.index(x, y);
    return lucky(
        able, roll(sink_dice_, x, y),
        min(look_up(flow_, load(material)), look_up(flow_, load(material + planes_.stride))));
  }

  // What is left of `sweep` for a run of rows where only gas can move, as in most of a fire.
  template <bool kByRank>
  PIXELCORE_APART void sweep_gas(FallingTile& tile, Footing& footing, int top, int first_row,
                                 int end_row, const TileRolls& rolls) const {
    const PlaneCopy planes = planes_;
    const std::ptrdiff_t lowest = planes.index(tile.column * kTile, top + end_row);
    const std::ptrdiff_t stride = planes.stride;
    const Bytes air = bytes(planes.air_rank), above_gas = bytes(planes.top_gas_rank + 1);
    const bool tiring = gases_tire_;
    const Lookahead ahead{tile.ahead[kTile - end_row], tile.ahead.step};
    Bytes rank_below = load(planes.rank + lowest), motion_below = load(planes.motion + lowest);
    Bytes flow_below = look_up_gas<kByRank>(gas_flow_, rank_below, planes.material + lowest);
    Bytes displaced = load(footing.displaced), stirring = bytes(0);
    Bytes swaps[kTile];
    std::ptrdiff_t i = lowest;
    for (int row = end_row - 1; row >= first_row; --row) {
      i -= stride;
      planes.prefetch_cell(ahead[end_row - 1 - row]);
      const Bytes rank = load(planes.rank + i);
      Bytes motion = load(planes.motion + i);
      const Bytes flow = look_up_gas<kByRank>(gas_flow_, rank, planes.material + i);
      const Bytes heavier = greater(above_gas, rank) & greater(rank, rank_below);
      const Bytes sinks = lucky(unless(heavier, displaced), rolls[row], min(flow, flow_below));
      stirring = stirring | heavier | motion;
      if (tiring) motion = motion - min(motion & bytes(kSpeed), bytes(1));
      displaced = unless(sinks, equal(rank_below, air));
      // Both gases of a swap get a new urge to wander.
      const Bytes sunk = bytes(kFluid) | unless(bytes(kSpeed), equal(rank, air));
      store(planes.motion + i + stride, choose(sinks, sunk, motion_below));
      motion_below = choose(sinks, bytes(kFluid) | (displaced & bytes(kSpeed)), motion);
      store(planes.rank + i + stride, choose(sinks, rank, rank_below));
      rank_below = choose(sinks, rank_below, rank);
      flow_below = choose(sinks, flow_below, flow);
      swaps[row] = sinks;
    }
    store(planes.motion + i, motion_below);
    store(planes.rank + i, rank_below);
    store(footing.displaced, displaced);

    Bytes material = load(planes.material + lowest), look = load(planes.look + lowest);
    Words heat = load(planes.heat + lowest);
    Bytes swapped = bytes(0);
    const bool with_heat = tile.moves_heat;
    const auto follow = [&](auto mask, auto& below, auto* place) {
      const auto own = load(place - stride);
      store(place, choose(mask, own, below));
      below = choose(mask, below, own);
    };
    i = lowest;
    for (int row = end_row - 1; row >= first_row; --row, i -= stride) {
      const Bytes swap = swaps[row];
      swapped = swapped | swap;
      follow(swap, material, planes.material + i);
      follow(swap, look, planes.look + i);
      if (with_heat) follow(widen(swap), heat, planes.heat + i);
    }
    store(planes.material + i, material);
    store(planes.look + i, look);
    if (with_heat) store(planes.heat + i, heat);

    // Only the latest swap in each column bears on the room above it.
    Bytes room = load(footing.room);
    for (int row = std::min(first_row + kLongestFall, end_row) - 1; row >= first_row; --row) {
      const Bytes rank = load(planes.rank + i + (row - first_row) * stride), swap = swaps[row];
      const Bytes open = choose(swap, equal(rank, air), greater(above_gas, rank));
      room = (unless(room, swap) + bytes(1)) & open;
    }
    store(footing.room, min(room, bytes(kLongestFall)));
    const bool waiting = !all_zero(stirring & bytes(kSpeed));
    tile.waiting |= waiting;
    tile.changed |= any(swapped) || (tiring && waiting);
    tile.changed_below |= end_row == kTile && any(swaps[kTile - 1]);
  }

  // Swaps each cell with the one `distance` below it, one distance at a time: neighbours mostly
  // share theirs. Gives the new ranks of the row, and leaves its motion for the caller to store.
  Bytes swap_down(std::ptrdiff_t i, Bytes distance, bool with_heat, Bytes& motion) const {
    Bytes material = load(planes_.material + i), look = load(planes_.look + i),
          rank = load(planes_.rank + i);
    std::uint8_t distances[kTile];
    store(distances, distance);
    for (std::uint32_t left = ~bits(is_zero(distance)); left;) {
      const int down = distances[std::countr_zero(left)];
      const Bytes mask = equal(distance, bytes(down));
      const std::ptrdiff_t target = i + down * planes_.stride;
      exchange(mask, material, planes_.material + target);
      exchange(mask, look, planes_.look + target);
      exchange(mask, rank, planes_.rank + target);
      exchange(mask, motion, planes_.motion + target);
      if (with_heat) {
        Words heat = load(planes_.heat + i);
        exchange(widen(mask), heat, planes_.heat + target);
        store(planes_.heat + i, heat);
      }
      left &= ~bits(mask);
    }
    store(planes_.material + i, material);
    store(planes_.look + i, look);
    store(planes_.rank + i, rank);
    return rank;
  }

  template <class Values, class T>
  static void exchange(Values mask, Values& held, T* place) {
    const Values there = load(place);
    const Values difference = (held ^ there) & mask;
    store(place, there ^ difference);
    held = held ^ difference;
  }

  const Cells& cells_;
  PlaneCopy planes_;
  Dice sink_dice_;
  Table flow_;
  bool by_rank_;
  GasTable gas_flow_;
  int gain_, dither_;
  bool gases_tire_;
};

inline std::vector<Landing> fall(const Cells& cells, std::int64_t tick) {
  const Selection selection(cells, kWakeFall);
  if (!selection.size()) return {};
  const FallSweep sweep(cells, tick);
  const int threads = selection.threads(cells);
  const std::vector<int>& bands = selection.bands();
  const int count = static_cast<int>(bands.size());
  // Narrow strips let the threads finish together, and wide ones are quicker to sweep.
  const int wanted = std::clamp(selection.size() / count / kStripTiles, threads, 8 * threads);
  const std::vector<int> borders = selection.strip_borders(threads > 1 ? wanted : 1);
  std::vector<Strip> strips;
  for (std::size_t n = 1; n < borders.size(); ++n) strips.emplace_back(borders[n - 1], borders[n]);
  // Each thread keeps to the rows that it has in the other passes, since they are in its cache.
  const auto first_band = [&](int leg) {
    return leg == 0 ? 0 : leg == threads ? bands.back() + 1 : bands[count * leg / threads];
  };
  relay(threads, static_cast<int>(strips.size()), [&](int strip, int leg) PIXELCORE_INLINE_ALL {
    FallSweep(sweep).run(selection, strips[strip], first_band(leg), first_band(leg + 1));
    if (leg == 0) keep_bouncing(cells, tick, strips[strip].landings);
  });
  std::vector<Landing> landings;
  for (const Strip& strip : strips) {
    landings.insert(landings.end(), strip.landings.begin(), strip.landings.end());
  }
  return landings;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
