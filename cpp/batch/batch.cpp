#include "batch/batch.hpp"

#include <atomic>
#include <cstring>
#include <numeric>

#include "grid/threads.hpp"

namespace pixelcore::batch {
namespace {

// Work is reckoned in cells that go through a tick. A thread takes about this much at a time, and
// is not worth waking for less.
constexpr std::size_t kShare = 4 * 64 * 64;
// A cell can be copied or compared this many times for the cost of its tick.
constexpr std::size_t kCopiesInATick = 8;

}  // namespace

Batch::Batch(Kit kit, int count, std::uint64_t seed, int threads)
    : kit_(std::move(kit)),
      threads_(threads),
      slab_(count, kit_.layout.size, kit_.tiles()),
      benches_(threads) {
  blank_.planes = blank_planes(kit_.cells, kit_.layout);
  worlds_.reserve(count);
  while (size() < count) worlds_.emplace_back(slab_);
  // A world takes its room from the slab in its first reset, and the slab serves only one thread.
  std::vector<std::int32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  take_turns(all, area(), 1,
             [&](Turn turn, std::size_t n) { turn.reset(blank_, seed + n, nullptr); });
}

// Calls `work(n, thread)` for each n below `count`. A thread that meets quiet worlds takes more.
template <class Work>
void Batch::share_out(std::size_t count, std::size_t cells_each, int threads, Work work) const {
  const std::size_t share = std::max<std::size_t>(kShare / std::max<std::size_t>(cells_each, 1), 1);
  threads = static_cast<int>(std::min<std::size_t>(threads, (count + share - 1) / share));
  std::atomic<std::size_t> next = 0;
  parallel_for(threads, threads, [&](int thread) {
    for (std::size_t first; (first = next.fetch_add(share)) < count;) {
      for (std::size_t n = first; n < std::min(first + share, count); ++n) work(n, thread);
    }
  });
}

template <class Work>
void Batch::take_turns(Chosen chosen, std::size_t cells_each, int threads, Work work) {
  share_out(chosen.size(), cells_each, threads, [&](std::size_t n, int thread) {
    // If memory runs out, the bench is dropped with whatever was left on it.
    auto bench = std::move(benches_[thread]);
    if (!bench) bench = std::make_unique<Bench>(kit_);
    // A single world can still share its passes out.
    bench->cells.threads = chosen.size() == 1 ? threads : 1;
    work(Turn(kit_, *bench, worlds_[chosen[n]]), n);
    benches_[thread] = std::move(bench);
  });
}

std::size_t Batch::area() const { return static_cast<std::size_t>(kit_.tiles()) * kTile * kTile; }

bool Batch::repeats(Chosen chosen) const {
  if (std::ranges::adjacent_find(chosen, std::greater_equal{}) == chosen.end()) return false;
  std::vector<std::int32_t> sorted(chosen.begin(), chosen.end());
  std::ranges::sort(sorted);
  return std::ranges::adjacent_find(sorted) != sorted.end();
}

int Batch::count_busy(Chosen chosen) const {
  return static_cast<int>(
      std::ranges::count_if(chosen, [&](int n) { return !worlds_[n].rests(); }));
}

void Batch::step(Chosen chosen, std::int64_t ticks) {
  std::vector<std::int32_t> busy;
  for (const int n : chosen) {
    if (worlds_[n].rests()) {
      worlds_[n].state.tick += ticks;
    } else {
      busy.push_back(n);
    }
  }
  take_turns(busy, area() * std::min<std::int64_t>(ticks, kShare), threads_,
             [&](Turn turn, std::size_t) { turn.step(ticks); });
}

void Batch::reset(Chosen chosen, Rows<std::uint8_t> ids, Rows<std::uint64_t> seeds) {
  take_turns(chosen, area(), threads_, [&](Turn turn, std::size_t n) {
    turn.reset(blank_, seeds.data ? seeds[n] : worlds_[chosen[n]].state.seed,
               ids.data ? &ids[n] : nullptr);
  });
}

void Batch::restore(Chosen chosen, Rows<const Saved*> states, Rows<std::uint64_t> seeds) {
  take_turns(chosen, area() / kCopiesInATick, threads_, [&](Turn turn, std::size_t n) {
    turn.restore(*states[n], seeds.data ? seeds[n] : states[n]->state.seed);
  });
}

std::vector<Saved> Batch::save(Chosen chosen) const {
  std::vector<Saved> states;
  states.reserve(chosen.size());
  for (const int n : chosen) {
    const World& world = worlds_[n];
    states.push_back({world.state, world.sealed ? world.sealed->state() : air::Pockets{},
                      kit_.layout, kit_.cells.width, kit_.cells.height, kit_.cells.rules.count});
  }
  return states;
}

void Batch::fill(Chosen chosen, Rows<Box> boxes, Rows<std::uint8_t> materials) {
  take_turns(chosen, area() / kCopiesInATick, repeats(chosen) ? 1 : threads_,
             [&](Turn turn, std::size_t n) { turn.fill(boxes[n], materials[n]); });
}

void Batch::push(Chosen chosen, Rows<Box> boxes, Rows<fluids::Pace> paces) {
  take_turns(chosen, area() / kCopiesInATick, repeats(chosen) ? 1 : threads_,
             [&](Turn turn, std::size_t n) { turn.push(boxes[n], paces[n]); });
}

void Batch::read(std::uint8_t* ids) const {
  const std::size_t width = kit_.cells.width, height = kit_.cells.height;
  const std::size_t stride = kit_.layout.stride;
  share_out(worlds_.size(), area() / kCopiesInATick / 4, threads_, [&](std::size_t n, int) {
    const std::uint8_t* const from = kit_.layout.corner(worlds_[n].state.planes, kMaterial);
    std::uint8_t* const to = ids + n * width * height;
    const std::size_t rows_at_once = stride == width ? height : 1;
    for (std::size_t y = 0; y < height; y += rows_at_once) {
      std::memcpy(to + y * width, from + y * stride, rows_at_once * width);
    }
  });
}

void Batch::read_temperature(float* celsius, float heat_per_degree, float room) const {
  const Cells& cells = kit_.cells;
  std::array<float, kMaxMaterials> at_no_heat;
  for (int id = 0; id < kMaxMaterials; ++id) {
    at_no_heat[id] = static_cast<float>(cells.rules[id].heat_bias) / heat_per_degree + room;
  }
  // `heat_per_degree` is a power of two, so these give exactly the floats that a lone world does.
  const float step = 1 / heat_per_degree;
  share_out(worlds_.size(), area() / kCopiesInATick, threads_, [&](std::size_t n, int) {
    const Planes& planes = worlds_[n].state.planes;
    for (int y = 0; y < cells.height; ++y) {
      const auto* const ids = kit_.layout.corner(planes, kMaterial) + y * kit_.layout.stride;
      const auto* const heat =
          kit_.layout.corner<std::int16_t>(planes, kHeat) + y * kit_.layout.stride;
      float* __restrict const row = celsius + (n * cells.height + y) * cells.width;
      for (int x = 0; x < cells.width; ++x) row[x] = at_no_heat[ids[x]] + heat[x] * step;
    }
  });
}

void Batch::count(Rows<std::uint8_t> materials, Rows<Box> boxes, std::int64_t* counts) const {
  share_out(worlds_.size(), area() / kCopiesInATick / 4, threads_, [&](std::size_t n, int) {
    const State& state = worlds_[n].state;
    const Box box = boxes.data ? boxes[n] : Box{0, 0, kit_.cells.width, kit_.cells.height};
    const std::uint8_t material = materials[n];
    const std::uint8_t* const ids = kit_.layout.corner(state.planes, kMaterial) + box.x;
    std::int64_t found = 0;
    for (int y = box.y; y < box.y + box.height; ++y) {
      const std::uint8_t* const row = ids + y * kit_.layout.stride;
      std::uint16_t in_row = 0;
      for (int x = 0; x < box.width; ++x) in_row += row[x] == material;
      found += in_row;
    }
    for (const std::vector<Grain>* grains : {&state.flying, &state.reserve}) {
      if (!boxes.data) found += std::ranges::count(*grains, material, &Grain::material);
    }
    counts[n] = material == kAir && !boxes.data ? 0 : found;
  });
}

int highest_id(std::span<const std::uint8_t> ids) {
  std::uint8_t highest = 0;
  for (const std::uint8_t id : ids) highest = std::max(highest, id);
  return highest;
}

}  // namespace pixelcore::batch
