// Runs Box2D's tasks on the engine's pool of threads, with the result that one thread would give.
#pragma once

#include <box2d/box2d.h>

#include <vector>

#include "physics/heap.hpp"
#include "physics/trials.hpp"

namespace pixelcore::physics {

// For tests: every step then uses its world's threads. Gives the previous setting.
bool always_share(bool always);

class Tasks {
 public:
  Tasks(int threads, Heap& heap);
  Tasks(const Tasks&) = delete;  // Box2D holds its address.

  void attach(b2WorldDef& definition);
  void step(b2WorldId world, float seconds, int substeps);
  // As many as the last step had.
  int threads() const { return sharing_ ? workers_ : 1; }

 private:
  struct Piece {
    b2TaskCallback* work;
    void* context;
    int begin, end;
  };

  void* enqueue(b2TaskCallback* work, int items, int least_range, void* context);
  void finish_all();

  const int workers_;
  Heap& heap_;
  Trials trials_;
  bool sharing_ = false;
  std::vector<Piece> waiting_;
  b2TaskCallback* previous_ = nullptr;
  bool after_solver_ = false;
};

}  // namespace pixelcore::physics
