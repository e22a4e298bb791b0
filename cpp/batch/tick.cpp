#include <utility>

#include "air/gusts.hpp"
#include "automaton/chemistry.hpp"
#include "automaton/motion.hpp"
#include "automaton/particles.hpp"
#include "automaton/selection.hpp"
#include "batch/turn.hpp"
#include "grid/changes.hpp"
#include "grid/walls.hpp"
#include "recipes/kernels.hpp"

namespace pixelcore::batch {
namespace {

bool is_awake(const Cells& cells) { return automaton::any_marked(cells, kAwake); }

}  // namespace

void Turn::step(std::int64_t ticks) {
  const std::int64_t end = state_.tick + ticks;
  bench_.load(world_);
  for (; state_.tick < end && !world_.rests(); ++state_.tick) {
    tick();
    world_.quiet_ticks = is_quiet() ? world_.quiet_ticks + 1 : 0;
  }
  state_.tick = end;
  bench_.unload(world_);
}

void Turn::tick() {
  Machines* const machines = world_.machines.get();
  kit_.is_dynamic() ? move_air() : move_simply();
  if (machines && machines->belts) machines->belts->convey(cells_, state_.tick);
  fly();
  react();
  if (world_.sealed) world_.sealed->follow(window(), false);
  if (machines && machines->network) update_circuits();
}

// As systems/air/air.py.
void Turn::move_air() {
  air::Sealed& sealed = *world_.sealed;
  sealed.follow(window(), false);
  sealed.balance(window());
  const std::vector<Spot> changed =
      grid::find_changes(cells_, kit_.by_tile(world_.changes), kit_.by_tile(world_.seen_by_wind));
  if (bench_.blowing || !changed.empty()) {
    const std::vector<Spot> tiles = air::blow(cells_, kit_.traits, bench_.wind, changed, {});
    throw_grains(air::carry(cells_, kit_.traits, bench_.wind, state_.tick, tiles, state_.flying));
    bench_.blowing = !tiles.empty();
  }
  grid::Walls film(cells_, sealed.film());
  move_liquids();
  film.remove(cells_);
}

// As systems/fluids/fluids.py.
void Turn::move_liquids() {
  fluids::Tiles& field = state_.field;
  if (field.empty() && state_.flying.empty() && !is_awake(cells_)) return;
  if (state_.tick % 2) fluids::wake_uneven(cells_, field, {{}, {}, state_.flying});
  if (field.empty()) return move_simply();
  fluids::Stepped stepped =
      fluids::step(cells_, state_.tick, field, state_.fractions, {{}, {}, state_.flying});
  state_.fractions = std::move(stepped.fractions);
  throw_grains(stepped.thrown);
  fluids::review(cells_, field);
  grid::Walls skin(cells_, stepped.skin);
  move_simply();
  skin.remove(cells_);
  fluids::review(cells_, field);
  fluids::age(cells_, field, stepped.activity);
}

// This and the next three are as systems/automaton/automaton.py.
void Turn::move_simply() {
  if (is_awake(cells_)) {
    throw_grains(automaton::move(cells_, state_.tick, kit_.by_tile(world_.depths)));
  }
  if (kit_.is_dynamic() && state_.tick % 2) fluids::renew_marks(cells_);
}

void Turn::fly() {
  std::vector<Grain>& reserve = state_.reserve;
  if (!state_.flying.empty()) {
    automaton::Flight flight = automaton::fly(cells_, state_.tick, state_.flying);
    state_.flying = flight.flying.empty() ? std::vector<Grain>() : std::move(flight.flying);
    reserve.insert(reserve.end(), flight.stranded.begin(), flight.stranded.end());
    world_.reserve_grew |= !flight.stranded.empty();
  }
  const bool grew = std::exchange(world_.reserve_grew, false);
  auto& full = world_.full_pools;
  if (reserve.empty()) return full.reset();
  if (!full) full = std::make_unique<automaton::FullPools>();
  const auto counts = kit_.by_tile(world_.changes);
  // This only brings the counts up to date. The pools know for themselves which they have seen.
  grid::find_changes(cells_, counts, counts);
  if (full->follow_changes(cells_, {counts.data, counts.width, counts.height, counts.stride}) ||
      grew) {
    reserve = automaton::settle(cells_, state_.tick, reserve, *full);
  }
}

void Turn::react() {
  if (!is_awake(cells_)) return;
  const std::int64_t tick = state_.tick;
  const BodyCells none;
  recipes::Findings findings;
  if (kit_.book) {
    findings = recipes::find(cells_, none, *kit_.book, {bench_.memory, {}, cells_.charge}, tick);
  }
  automaton::react(cells_, none, tick);
  drop_stale_memories();
  if (!findings.waiting.empty()) {
    const recipes::Results results = recipes::apply(cells_, none, *kit_.book, findings, tick);
    remember(results.memories);
    drop_stale_memories();
    for (const automaton::Explosion explosion : results.blasts) explode(explosion);
  }
  if (tick % 2) return;
  const automaton::Burning burning = automaton::burn(cells_, none, tick);
  drop_stale_memories();
  if (burning.fuses.empty()) return;
  const automaton::Detonation detonation = automaton::detonate(cells_, none, tick, burning.fuses);
  drop_stale_memories();
  for (const auto [x, y, radius] : detonation.blasts) {
    explode({x + 0.5, y + 0.5, static_cast<double>(radius)});
  }
}

void Turn::explode(automaton::Explosion explosion) {
  const auto blast = automaton::aim(cells_, explosion);
  if (!blast) return;
  const automaton::Shattering shattering = automaton::shatter(cells_, state_.tick, *blast);
  drop_stale_memories();
  if (kit_.is_dynamic()) {
    bench_.blowing |= air::swell(cells_, bench_.wind, explosion);
    world_.sealed->blast(window(), explosion);
  }
  throw_grains(automaton::scatter(cells_, state_.tick, *blast, shattering.reached));
}

// As systems/machines/circuits.py.
void Turn::update_circuits() {
  machines::Network& network = *world_.machines->network;
  if (!cells_.charge) {
    if (!network.finds_battery(cells_, {})) return;
    bench_.add_plane(world_, kCharge);
  }
  network.update(cells_, {}, {}, bench_.circuit_flags());
}

bool Turn::is_quiet() const {
  const Machines* const machines = world_.machines.get();
  return state_.flying.empty() && state_.field.empty() && !bench_.blowing &&
         !automaton::any_marked(cells_, kAwake | (machines ? kForMachines : 0)) &&
         (!world_.sealed || world_.sealed->is_balanced()) &&
         (!machines || !machines->belts || machines->belts->is_idle());
}

void Turn::throw_grains(const std::vector<Grain>& grains) {
  state_.flying.insert(state_.flying.end(), grains.begin(), grains.end());
}

// This and the next are as systems/memory/terrain.py and core/words.py.
void Turn::remember(std::span<const std::int32_t> memories) {
  if (memories.empty()) return;
  if (!bench_.memory) bench_.add_plane(world_, kMemory);
  for (std::size_t n = 0; n < memories.size(); n += 3) {
    const int x = memories[n], y = memories[n + 1];
    bench_.memory[cells_.index(x, y)] = static_cast<std::uint16_t>(memories[n + 2]);
    world_.has_memories[tile_of(y) * cells_.tiles.width + tile_of(x)] = true;
  }
}

void Turn::drop_stale_memories() {
  if (!bench_.memory) return;
  const int columns = cells_.tiles.width;
  for (const Spot tile : grid::find_changes(cells_, kit_.by_tile(world_.changes),
                                            kit_.by_tile(world_.seen_by_memory))) {
    bool& has_any = world_.has_memories[tile.y * columns + tile.x];
    if (has_any) has_any = recipes::forget_in(cells_, bench_.memory, tile, false);
  }
}

}  // namespace pixelcore::batch
