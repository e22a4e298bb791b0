// Tasks wait until Box2D asks for one of them, and then all run. Threads take them strictly in
// order, because the solver's helpers spin until its first task is done. So a pool that is busy, or
// has no threads, cannot hang a step.
#include "physics/tasks.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "grid/threads.hpp"

namespace pixelcore::physics {
namespace {

// The solver's threads meet some hundred times in a step, which fewer bodies do not repay.
constexpr int kFewestBodies = 200;
constexpr int kMostWorkers = 8;
constexpr int kPiecesPerWorker = 8;

std::atomic<bool> shares_always = false;

}  // namespace

bool always_share(bool always) { return shares_always.exchange(always); }

Tasks::Tasks(int threads, Heap& heap)
    : workers_(std::clamp(threads, 1, kMostWorkers)), heap_(heap) {}

void Tasks::attach(b2WorldDef& definition) {
  if (workers_ == 1) return;
  definition.workerCount = workers_;
  definition.userTaskContext = this;
  definition.enqueueTask = [](b2TaskCallback* work, int items, int least_range, void* context,
                              void* self) {
    return static_cast<Tasks*>(self)->enqueue(work, items, least_range, context);
  };
  definition.finishTask = [](void*, void* self) { static_cast<Tasks*>(self)->finish_all(); };
}

void Tasks::step(b2WorldId world, float seconds, int substeps) {
  const bool is_large = workers_ > 1 && b2World_GetAwakeBodyCount(world) >= kFewestBodies;
  sharing_ = (is_large && trials_.should_share()) || (workers_ > 1 && shares_always);
  const auto started = std::chrono::steady_clock::now();
  b2World_Step(world, seconds, substeps);
  if (is_large) trials_.note(std::chrono::steady_clock::now() - started);
}

void* Tasks::enqueue(b2TaskCallback* work, int items, int least_range, void* context) {
  // The solver is the only task that comes several times in a row, with one item each. The one
  // after it picks an island to split, and Box2D 3.1 breaks ties there by how bodies were shared
  // out.
  const bool is_solver = std::exchange(previous_, work) == work && least_range == 1;
  const bool picks_an_island = std::exchange(after_solver_, is_solver) && !is_solver;
  if (!sharing_ || picks_an_island) {
    work(0, items, 0, context);
    return nullptr;
  }
  const int range = std::max({items / (kPiecesPerWorker * workers_), least_range, 1});
  for (int begin = 0; begin < items; begin += range) {
    waiting_.push_back({work, context, begin, std::min(begin + range, items)});
  }
  return this;
}

void Tasks::finish_all() {
  std::atomic<std::size_t> next = 0;
  const int jobs = std::min(workers_, static_cast<int>(waiting_.size()));
  parallel_for(workers_, jobs, [&](int worker) {
    heap_.enter();
    for (std::size_t n; (n = next++) < waiting_.size();) {
      const auto [work, context, begin, end] = waiting_[n];
      work(begin, end, worker, context);
    }
  });
  waiting_.clear();
}

}  // namespace pixelcore::physics
