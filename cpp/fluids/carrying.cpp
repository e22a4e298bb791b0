// Oil, warm water, bubbles and silt inside a pool. They ride on the pool's commonest liquid, by
// swaps along the flow, while the simple rules go on sorting them by density.
#include <cstdlib>

#include "fluids/stages.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

// A pool's commonest liquid is judged from the cells on a lattice of this pitch.
constexpr int kSampleColumns = 8, kSampleRows = 4;
// About 256 over the golden ratio, which spreads the fractions of a step evenly over the ticks.
constexpr int kDitherStride = 159;
constexpr int kLongestRide = 128;  // the most riders that move as one line
constexpr int kLopsided = 3;       // a gap this many times shorter than a line is a drop inside it

struct Rider {
  Spot at;
  Carrier carrier;
};

std::vector<Rider> find_riders(const Patch& patch, std::span<const Carrier> carriers) {
  std::vector<Rider> riders;
  with_widest_vectors(patch.cells.vectors, [&] {
    for (const Run& run : patch.runs) {
      const Carrier carrier = carriers[run.group];
      if (carrier.material == kAir) continue;
      const std::uint8_t* ids = patch.cells.material + patch.cells.index(0, run.y);
      const std::int16_t* heats = patch.cells.heat + patch.cells.index(0, run.y);
      for_each_where(
          run.left, run.right,
          [=](std::ptrdiff_t x) { return is_unlike(ids[x], heats[x], carrier); },
          [&](int x) { riders.push_back({{x, run.y}, carrier}); });
    }
  });
  return riders;
}

// If a rider heads a line of them, moves that line as far along `way` as the flow goes in two
// ticks.
void carry(const Patch& patch, const Rider& rider, Spot way, int dither) {
  const Cells& cells = patch.cells;
  const auto cell = [&](int steps) {
    return Spot{rider.at.x + steps * way.x, rider.at.y + steps * way.y};
  };
  const auto is_wet = [&](int steps, bool unlike) {
    const auto [x, y] = cell(steps);
    const auto i = cells.index(x, y);
    return patch.is_wet(x, y) &&
           is_unlike(cells.material[i], cells.heat[i], rider.carrier) == unlike;
  };
  if (!is_wet(1, false) || !is_wet(0, true)) return;
  int length = 1;
  while (length < kLongestRide && is_wet(-length, true)) ++length;
  // With no carrier behind it, this is a layer. That rises and sinks with the surface, and only
  // drifts away from a wall.
  const bool leaves_wall = way.x && patch.at(cell(-length).x, rider.at.y) == kWall;
  if (!leaves_wall && !is_wet(-length, false)) return;
  const Velocity flow = patch.velocity_at(cell(-length / 2));
  const int reach = (2 * (flow.x * way.x + flow.y * way.y) + dither) / kPace;
  if (reach < 1) return;
  int room = 1;
  while (room < std::max(reach, length) && is_wet(room + 1, false)) ++room;
  // A drop of the carrier inside something else must not be sent against the flow.
  if (room < length / kLopsided && is_wet(room + 1, true)) return;
  const int steps = std::min(reach, room);
  for (int n = 0; n < length; ++n) swap_cells(cells, cell(-n), cell(steps - n));
}

}  // namespace

std::vector<Carrier> find_carriers(const Patch& patch) {
  const Cells& cells = patch.cells;
  std::vector<std::vector<Carrier>> samples(patch.is_deep.size());
  for (const Run& run : patch.runs) {
    if (run.y % kSampleRows || !patch.is_deep[run.group]) continue;
    for (int x = (run.left + kSampleColumns - 1) & -kSampleColumns; x < run.right;
         x += kSampleColumns) {
      const auto i = cells.index(x, run.y);
      if (cells.is_liquid(i)) samples[run.group].push_back({cells.material[i], cells.heat[i]});
    }
  }
  std::vector<Carrier> carriers(samples.size());
  for (std::size_t pool = 0; pool < samples.size(); ++pool) {
    std::vector<Carrier>& found = samples[pool];
    if (found.empty()) continue;
    carriers[pool] = found.front();
    const auto is_first = [first = found.front()](Carrier sample) {
      return sample.material == first.material && sample.heat == first.heat;
    };
    if (std::ranges::all_of(found, is_first)) continue;
    std::array<int, kMaxMaterials> counts{};
    for (const Carrier sample : found) ++counts[sample.material];
    const auto commonest = std::ranges::max_element(counts) - counts.begin();
    std::erase_if(found, [&](Carrier sample) { return sample.material != commonest; });
    const auto median = found.begin() + found.size() / 2;
    std::ranges::nth_element(found, median, {}, &Carrier::heat);
    carriers[pool] = *median;
  }
  return carriers;
}

void carry_unlike(const Patch& patch, std::span<const Carrier> carriers, std::int64_t tick) {
  const std::vector<Rider> riders = find_riders(patch, carriers);
  const int dither = static_cast<int>(tick / 2 % 256 * kDitherStride % 256) * (kPace / 256);
  // The axes take turns. The foremost rider goes first, to clear the way.
  const Spot way = tick % 2 ? Spot{0, 1} : Spot{1, 0};
  for (auto rider = riders.rbegin(); rider != riders.rend(); ++rider)
    carry(patch, *rider, way, dither);
  for (const Rider& rider : riders) carry(patch, rider, {-way.x, -way.y}, dither);
}

void sink_through(const Patch& patch, std::int64_t tick, std::vector<Spot>& skin) {
  const Cells& cells = patch.cells;
  const Dice dice = cells.dice(tick, Purpose::kSink);
  const auto sinks = [&](int x, int y) {
    const auto upper = cells.index(x, y), lower = upper + cells.stride;
    if (cells.is_fixed(upper) || cells.rank[upper] <= cells.rank[lower]) return false;
    if (!((cells.motion[upper] | cells.motion[lower]) & kFluid)) return false;
    // A gas's own `flow` is cut down for the wind's sake, and says nothing of a bubble.
    const int own = cells.rules[cells.material[upper]].flow;
    const int chance =
        cells.is_gas(lower) ? own / 2 : std::min(own, cells.rules[cells.material[lower]].flow);
    if (dice.byte(x, y) >= chance) return false;
    swap_cells(cells, {x, y}, {x, y + 1});
    return true;
  };
  for (const auto [x, y] : skin) {
    if (patch.is_wet(x, y + 1) && sinks(x, y)) continue;
    if (!patch.is_dry(x, y - 1)) sinks(x, y - 1);
  }
  if (!patch.has_bubbles) return;
  // By the simple rules, all the liquid over a bubble would drop at once, and lose its flow.
  for (const Run& run : patch.runs) {
    if (!patch.is_deep[run.group]) continue;
    const std::int8_t *ranks = cells.rank + cells.index(0, run.y),
                      top_gas = cells.rules.top_gas_rank;
    const auto* bytes = &patch.at(run.left, run.y);
    const auto is_bubble = [=, left = run.left](std::ptrdiff_t x) {
      return (ranks[x] <= top_gas) & (bytes[x - left] >= kWetBit);
    };
    for_each_where(run.left, run.right, is_bubble, [&](int x) {
      const bool rises = !patch.is_dry(x, run.y - 1) && sinks(x, run.y - 1);
      skin.push_back({x, run.y - rises});
    });
  }
}

}  // namespace pixelcore::fluids
