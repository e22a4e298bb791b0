// One pool serves all worlds. The caller works too and waits only for jobs already taken, so a
// worker that is slow to wake, or a pool that is busy with another world, costs no waiting.
#include "grid/threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace pixelcore {
namespace {

using Clock = std::chrono::steady_clock;

// A worker stays awake over the gaps between passes, since a busy virtual machine can take longer
// to wake it than a pass lasts. The gaps grow with the world, so the wait grows with its work.
constexpr Clock::duration kLeastPatience = std::chrono::microseconds{200};
constexpr Clock::duration kMostPatience = std::chrono::milliseconds{2};

class Pool {
 public:
  bool run(int threads, int jobs, const std::function<void(int)>& job) {
    const std::unique_lock turn(in_use_, std::try_to_lock);
    if (!turn) return false;
    grow(threads - 1);
    job_ = &job;
    jobs_ = jobs;
    if (std::ssize(taken_) < jobs) taken_ = std::vector<std::atomic<bool>>(jobs);
    for (int n = 0; n < jobs; ++n) taken_[n].store(false, std::memory_order_relaxed);
    unfinished_ = jobs;
    {
      const std::lock_guard lock(mutex_);
      invited_ = threads - 1;
      untaken_ = jobs;
    }
    wake_.notify_all();
    while (take_one(0)) {
    }
    while (unfinished_ > 0) std::this_thread::yield();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  void grow(int workers) {
    try {
      for (; workers_ < workers; ++workers_) std::thread(&Pool::work, this, workers_).detach();
    } catch (const std::system_error&) {
      // The system has no more threads to give. Those that exist do all the jobs.
    }
  }

  // A thread takes its own share of the jobs first, and then steals from the end of another's.
  int choose(int thread) {
    const int threads = invited_ + 1, seat = thread % threads;
    const int first = jobs_ * seat / threads, end = jobs_ * (seat + 1) / threads;
    const auto take = [&](int job) { return !taken_[job] && !taken_[job].exchange(true); };
    for (int job = first; job < end; ++job) {
      if (take(job)) return job;
    }
    for (int job = first;;) {
      job = (job ? job : jobs_) - 1;
      if (take(job)) return job;
    }
  }

  bool take_one(int thread) {
    int left = untaken_;
    while (left > 0 && !untaken_.compare_exchange_weak(left, left - 1)) {
    }
    if (left <= 0) return false;
    try {
      (*job_)(choose(thread));
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
    }
    --unfinished_;
    return true;
  }

  void work(int number) {
    const auto wanted = [&] { return untaken_ > 0 && number < invited_; };
    for (Clock::duration patience = kLeastPatience;;) {
      const auto deadline = Clock::now() + patience;
      while (!wanted() && Clock::now() < deadline) std::this_thread::yield();
      if (!wanted()) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, wanted);
      }
      const auto started = Clock::now();
      while (number < invited_ && take_one(number + 1)) {
      }
      const auto left = std::max(deadline - started, kLeastPatience);
      patience = std::min(left + (Clock::now() - started) / 2, kMostPatience);
    }
  }

  std::mutex in_use_, mutex_;
  std::condition_variable wake_;
  const std::function<void(int)>* job_ = nullptr;
  int jobs_ = 0;
  std::vector<std::atomic<bool>> taken_;
  std::atomic<int> untaken_ = 0, unfinished_ = 0, invited_ = 0;
  std::exception_ptr failure_;
  int workers_ = 0;
};

// Never freed: its threads outlive the interpreter. A forked child has none of them, and perhaps a
// lock that nobody will release, so it starts a pool of its own.
Pool* pool = [] {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
#endif
  return new Pool;
}();

}  // namespace

void parallel_for(int threads, int jobs, const std::function<void(int)>& job) {
  if (threads > 1 && jobs > 1 && pool->run(std::min(threads, jobs), jobs, job)) return;
  for (int number = 0; number < jobs; ++number) job(number);
}

void relay(int threads, int tracks, const std::function<void(int, int)>& job) {
  constexpr int kNone = -1;  // the track is being run, or is finished
  std::vector<std::atomic<int>> next_legs(tracks);
  for (auto& leg : next_legs) leg = threads - 1;
  const auto try_leg = [&](int track, int leg) {
    if (leg == kNone || next_legs[track] != leg) return false;
    if (!next_legs[track].compare_exchange_strong(leg, kNone)) return false;
    job(track, leg);
    next_legs[track] = leg - 1;
    return true;
  };
  // Nobody waits: a thread that finds nothing to do leaves each track to the one that has it.
  parallel_for(threads, threads, [&](int own) {
    for (bool ran = true; ran;) {
      ran = false;
      for (int track = 0; track < tracks && !ran; ++track) ran = try_leg(track, own);
      for (int track = tracks - 1; track >= 0 && !ran; --track)
        ran = try_leg(track, next_legs[track]);
    }
  });
}

}  // namespace pixelcore
