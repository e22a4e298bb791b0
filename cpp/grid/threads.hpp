#pragma once

#include <functional>

namespace pixelcore {

// Calls `job(0)` to `job(jobs - 1)` on up to `threads` threads, the caller's among them, and
// returns when all are done. Which thread gets which job is not defined, so results must not depend
// on it. Threads that keep pace do get equal runs of the jobs, in the same order at every call, so
// passes that number their jobs alike find their cells in the same core's cache.
void parallel_for(int threads, int jobs, const std::function<void(int)>& job);

// Calls `job(track, leg)` for every leg of every track. A track's legs run one after another, from
// the last to the first. There is a leg for each thread, which takes that one where it can: the
// same part of the work as `parallel_for` gives it.
void relay(int threads, int tracks, const std::function<void(int, int)>& job);

}  // namespace pixelcore
