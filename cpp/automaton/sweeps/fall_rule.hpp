// One row of the fall pass. Heavy matter falls through gas, several cells a tick. Otherwise a cell
// sinks one cell, by chance, into a lighter one, if either is a fluid: sinking.hpp has that rule.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

constexpr int kLongestFall = 8;   // cells in one tick
constexpr int kSplashSpeed = 22;  // the least at which a landing can bounce

// What the sweep carries up from the rows below, for each column of a tile.
struct Footing {
  std::uint8_t room[kTile];       // free cells straight below
  std::uint8_t displaced[kTile];  // mask: the cell below has just been pushed up
};

struct FallingTile {
  int column;
  bool moves_heat;
  Lookahead ahead{};  // only for a tile with gas
  bool changed = false, changed_below = false, waiting = false;
};

class FallRule {
 public:
  FallRule(const Cells& cells, std::int64_t tick)
      : planes_(cells),
        sink_dice_(cells.dice(tick, Purpose::kSink)),
        flow_(cells.rules, &Rule::flow),
        gain_(gravity_gain(tick, kSpeedUnits, Rounding::kUp)),
        // Spreads the fractions of a cell evenly over eight ticks.
        dither_(static_cast<int>(tick * 3 % kSpeedUnits)),
        gases_tire_(gases_tire(tick)) {}

  void measure_room(Footing& footing, int x, int y) const {
    const Sinking<Matter::kAny> sinking(planes_);
    Bytes room = bytes(0);
    for (int down = kLongestFall - 1; down >= 0; --down) {
      room = (room + bytes(1)) & sinking.is_gas(load(planes_.rank + planes_.index(x, y + down)));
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
    const Sinking<Matter::kAny> sinking(planes_);
    const Bytes air = sinking.is_air(rank), fluid = bytes(kFluid), one = bytes(1);
    const Bytes free = greater(bytes(kTerrain), rank), gas = sinking.is_gas(rank);
    const Bytes heavier = sinking.heavier(rank, rank_below);
    const Bytes room_if_still = min(room + one, bytes(kLongestFall)) & gas;
    if (!any(unless(free, air) | heavier)) {
      store(footing.room, room_if_still);
      store(footing.displaced, bytes(0));
      return;
    }

    const Bytes before = load(planes_.motion + i), motion_below = load(planes_.motion + i + stride);
    // The processor does not prefetch by itself for a sweep that goes backward through memory.
    const std::ptrdiff_t soon = i - 2 * stride;
    prefetch(planes_.rank + soon, planes_.motion + soon, planes_.material + soon,
             planes_.look + soon);
    const Bytes heavy = unless(free, gas);
    const Bytes falls = unless(heavy, is_zero(room));
    // One of the two must be a fluid: `kFluid` is the sign bit.
    const Bytes could_sink = unless(heavier, falls) & greater(bytes(0), before | motion_below);
    Bytes sinks = bytes(0);
    if (any(could_sink)) {
      const auto flow_at = [&](auto j) { return look_up(flow_, load(planes_.material + j)); };
      sinks = sinking.sinks(could_sink, load(footing.displaced), roll(sink_dice_, x, y), flow_at(i),
                            flow_at(i + stride));
      tile.waiting = true;
    }

    // Matter that stays: on firm support a powder stops and a liquid slows down.
    const Bytes speed = before & bytes(kSpeed), liquid = greater(bytes(0), before);
    const Bytes falling_below = greater(motion_below & bytes(kResting | kSpeed), one);
    const Bytes resting_below = has(motion_below, kResting);
    const Bytes firm =
        unless(unless(heavy, sinking.is_gas(rank_below)), unless(falling_below, resting_below));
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

    const Bytes urge = sinking.urge(before, rank);
    tile.waiting |= !all_zero(urge);
    if (gases_tire_) motion = sinking.tired(motion, urge);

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
    motion = choose(air, fluid, sinking.stirred(motion, sinks, rank));

    const Bytes risen = swap_down(i, distance, tile.moves_heat, motion);
    const Bytes displaced = sinking.displaced(moves, risen);
    // What was pushed up loses its speed and no longer rests.
    motion = unless(motion, moves & bytes(kResting | kSpeed));
    store(planes_.motion + i, sinking.stirred(motion, moves, risen));
    store(footing.room, unless(choose(moves, distance, room_if_still), displaced));
    store(footing.displaced, displaced);
    tile.changed = true;
    tile.changed_below |= near_bottom;
  }

 private:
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

  PlaneCopy planes_;
  Dice sink_dice_;
  Table flow_;
  int gain_, dither_;
  bool gases_tire_;
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
