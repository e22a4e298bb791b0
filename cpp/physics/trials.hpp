// Finds out whether threads make Box2D's steps faster. Its solver waits for every thread some
// hundred times in a step, so on a busy machine it is several times slower with them than without.
// No result depends on the answer, so it may follow the clock.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

namespace pixelcore::physics {

// A round has a few steps with threads, then two without, and goes on in the better way.
class Trials {
 public:
  using Duration = std::chrono::steady_clock::duration;

  bool should_share() const { return step_ < kShared || (step_ >= kTried && sharing_pays_); }

  void note(Duration taken) {
    if (step_ < kTried) times_[step_] = taken;
    if (++step_ == kTried) {
      std::sort(times_.begin(), times_.begin() + kShared);
      // The first step alone is slowed by fetching from the other cores' caches.
      const Duration alone = std::min(times_[kShared], times_[kShared + 1]);
      sharing_pays_ = times_[kShared / 2] < alone;
    }
    step_ %= kRound;
  }

 private:
  static constexpr int kShared = 5, kTried = kShared + 2, kRound = 90;

  std::array<Duration, kTried> times_{};
  int step_ = 0;
  bool sharing_pays_ = true;
};

}  // namespace pixelcore::physics
