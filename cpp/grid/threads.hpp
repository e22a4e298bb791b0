#pragma once

#include <functional>

namespace pixelcore {

// Calls `job(0)` to `job(jobs - 1)` on up to `threads` threads, the caller's among them, and
// returns when all are done. Which thread gets which job is not defined, so results must not depend
// on it. Threads that keep pace do get equal runs of the jobs, in the same order at every call, so
// passes that number their jobs alike find their cells in the same core's cache.
void parallel_for(int threads, int jobs, const std::function<void(int)>& job);

}  // namespace pixelcore
