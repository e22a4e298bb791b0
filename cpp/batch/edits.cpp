// As runtime/commands/cells.py.
#include "air/gusts.hpp"
#include "batch/turn.hpp"
#include "recipes/kernels.hpp"

namespace pixelcore::batch {

template <class Edit>
void Turn::edit(Edit change) {
  world_.quiet_ticks = 0;
  // Only the air reads past the edge of the window in an edit, and only memory needs a whole plane.
  const bool plain = !kit_.is_dynamic() && state_.planes[kMemory].empty();
  plain ? bench_.open(world_) : bench_.load(world_);
  change();
  if (world_.sealed) world_.sealed->follow(window(), true);
  drop_stale_memories();
  bench_.unload(world_);
}

void Turn::fill(Box box, std::uint8_t material) {
  edit([&] {
    for (std::vector<Grain>* grains : {&state_.flying, &state_.reserve}) {
      if (material == kAir) std::erase_if(*grains, [&](Grain grain) { return box.holds(grain); });
    }
    grid::paint(cells_, state_.tick, {box.x, box.y}, bench_.whole(box.width, box.height),
                {&material, 1, 1, 1});
    for (int y = box.y; bench_.memory && y < box.y + box.height; ++y) {
      std::fill_n(bench_.memory + cells_.index(box.x, y), box.width, std::uint16_t{0});
    }
  });
}

void Turn::push(Box box, fluids::Pace by) {
  if (!box.width || !box.height || (by.x == 0 && by.y == 0)) return;
  edit([&] {
    const grid::Mask mask = bench_.whole(box.width, box.height);
    const bool dynamic = kit_.is_dynamic();
    fluids::push(cells_, {box.x, box.y}, mask, by, state_.flying,
                 dynamic ? &state_.field : nullptr);
    if (dynamic)
      bench_.blowing |= air::push(cells_, kit_.traits, bench_.wind, {box.x, box.y}, mask, by);
  });
}

void Turn::reset(const State& blank, std::uint64_t seed, const std::uint8_t* ids) {
  start_afresh(blank, seed, kForMachines);
  if (kit_.is_dynamic()) world_.sealed.emplace(window(), false);
  if (!ids) return;
  edit([&] {
    const int width = cells_.width, height = cells_.height;
    // Only what differs from the air that is there is written.
    const auto mask =
        std::make_unique_for_overwrite<bool[]>(static_cast<std::size_t>(width) * height);
    std::transform(ids, ids + width * height, mask.get(),
                   [](std::uint8_t id) { return id != kAir; });
    grid::paint(cells_, 0, {0, 0}, {mask.get(), width, height, width}, {ids, width, height, width});
  });
}

void Turn::restore(const Saved& saved, std::uint64_t seed) {
  start_afresh(saved.state, seed, kChanged | kContents);
  world_.reserve_grew = true;
  if (world_.sealed) world_.sealed->load(window(), saved.sealed);
  if (state_.planes[kMemory].empty()) return;
  bench_.load(world_);
  std::fill_n(world_.has_memories.get(), kit_.tiles(), true);
  const int columns = cells_.tiles.width;
  recipes::forget(cells_, bench_.memory,
                  {world_.has_memories.get(), columns, cells_.tiles.height, columns}, true);
  bench_.unload(world_);
}

void Turn::start_afresh(const State& state, std::uint64_t seed, int marks) {
  // A vector that is assigned to would keep the room of the largest state that it ever held.
  state_.flying = std::vector(state.flying);
  state_.reserve = std::vector(state.reserve);
  state_.field = std::vector(state.field);
  state_.fractions = std::vector(state.fractions);
  state_.wind = std::vector(state.wind);
  state_.tick = state.tick;
  state_.seed = seed;
  const int tiles = kit_.tiles();
  world_.quiet_ticks = 0;
  world_.marks.assign(tiles, static_cast<std::uint16_t>(marks));
  world_.depths.assign(tiles, 0);
  world_.changes.assign(tiles, 0);
  state_.planes = state.planes;
  state_.band_tops = state.band_tops;
  world_.full_pools.reset();
  if (kit_.is_dynamic()) world_.seen_by_wind.assign(tiles, 0);
  if (kit_.book) {
    world_.seen_by_memory.assign(tiles, 0);
    world_.has_memories = std::make_unique<bool[]>(tiles);
  }
  auto& machines = world_.machines;
  if (!machines && (kit_.roles || kit_.belt_speeds)) {
    machines = std::make_unique<Machines>();
    if (kit_.roles) machines->network.emplace(machines->tiles, kit_.roles);
    if (kit_.belt_speeds) machines->belts.emplace(machines->tiles, *kit_.belt_speeds);
  }
  if (machines && machines->network) machines->network->forget();
  bench_.open(world_);
}

}  // namespace pixelcore::batch
