// The fall pass for a run of rows where only gas can move, as in most of a fire. The rule is in
// sinking.hpp. Gas moves one cell at most, so this sweep can keep the row below in registers.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

class GasRise {
 public:
  GasRise(const Cells& cells, std::int64_t tick)
      : planes_(cells),
        sink_dice_(cells.dice(tick, Purpose::kSink)),
        by_rank_(gases_go_by_rank(cells.rules)),
        gas_flow_(cells.rules, Table(cells.rules, &Rule::flow), by_rank_),
        gases_tire_(gases_tire(tick)) {}

  TileRolls rolls(Spot corner) const { return {sink_dice_, corner}; }

  // Rows count from `top`, the tile's first.
  void sweep(FallingTile& tile, Footing& footing, int top, int first_row, int end_row,
             const TileRolls& rolls) const {
    const auto build = by_rank_ ? &GasRise::sweep_rows<true> : &GasRise::sweep_rows<false>;
    (this->*build)(tile, footing, top, first_row, end_row, rolls);
  }

 private:
  template <bool kByRank>
  PIXELCORE_APART void sweep_rows(FallingTile& tile, Footing& footing, int top, int first_row,
                                  int end_row, const TileRolls& rolls) const {
    const PlaneCopy planes = planes_;
    const std::ptrdiff_t lowest = planes.index(tile.column * kTile, top + end_row);
    const std::ptrdiff_t stride = planes.stride;
    const Sinking<Matter::kGasOnly> sinking(planes);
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
      const Bytes heavier = sinking.heavier(rank, rank_below);
      const Bytes sinks = sinking.sinks(heavier, displaced, rolls[row], flow, flow_below);
      stirring = stirring | heavier | motion;
      if (tiring) motion = sinking.tired(motion, sinking.urge(motion, rank));
      displaced = sinking.displaced(sinks, rank_below);
      const Bytes sunk = sinking.stirred(motion, sinks, rank);
      const Bytes risen = sinking.stirred(motion_below, sinks, rank_below);
      store(planes.motion + i + stride, choose(sinks, sunk, motion_below));
      motion_below = choose(sinks, risen, motion);
      store(planes.rank + i + stride, choose(sinks, rank, rank_below));
      rank_below = choose(sinks, rank_below, rank);
      flow_below = choose(sinks, flow_below, flow);
      swaps[row] = sinks;
    }
    store(planes.motion + i, motion_below);
    store(planes.rank + i, rank_below);
    store(footing.displaced, displaced);

    // The other planes repeat the swaps in a second loop, since all would not fit in registers.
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

    // Heavy matter above needs the room to fall. Only the highest swap in a column bears on it.
    Bytes room = load(footing.room);
    for (int row = std::min(first_row + kLongestFall, end_row) - 1; row >= first_row; --row) {
      const Bytes rank = load(planes.rank + i + (row - first_row) * stride), swap = swaps[row];
      const Bytes open = choose(swap, sinking.is_air(rank), sinking.is_gas(rank));
      room = (unless(room, swap) + bytes(1)) & open;
    }
    store(footing.room, min(room, bytes(kLongestFall)));
    const bool waiting = !all_zero(stirring & bytes(kSpeed));
    tile.waiting |= waiting;
    tile.changed |= any(swapped) || (tiring && waiting);
    tile.changed_below |= end_row == kTile && any(swaps[kTile - 1]);
  }

  PlaneCopy planes_;
  Dice sink_dice_;
  bool by_rank_;
  GasTable gas_flow_;
  bool gases_tire_;
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
