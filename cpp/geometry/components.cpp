// A run's parent is never a later run, so each root is its component's first run in raster order,
// and one forward pass numbers everything.
#include "geometry/components.hpp"

#include <algorithm>
#include <bit>

namespace pixelcore::geometry {
namespace {

struct Run {
  int begin, end, y, parent;
};

int root(std::vector<Run>& runs, int run) {
  while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

void append_runs(const BitRows& solid, int y, std::vector<Run>& runs) {
  const std::uint64_t* row = solid.row(y);
  std::uint64_t carry = 0;
  int begin = -1;
  for (int word = 0; word < solid.words(); ++word) {
    for (auto changes = row[word] ^ (row[word] << 1 | carry); changes; changes &= changes - 1) {
      const int x = 64 * word + std::countr_zero(changes);
      if (begin < 0) {
        begin = x;
      } else {
        runs.push_back({begin, x, y, static_cast<int>(runs.size())});
        begin = -1;
      }
    }
    carry = row[word] >> 63;
  }
}

// Joins the runs from `first` on to those that they touch in the row that starts at `above`.
void join_rows(std::vector<Run>& runs, int above, int first) {
  for (int run = first; run < static_cast<int>(runs.size()); ++run) {
    while (above < first && runs[above].end <= runs[run].begin) ++above;
    int own = run;
    for (int other = above; other < first && runs[other].begin < runs[run].end; ++other) {
      const int theirs = root(runs, other);
      runs[std::max(own, theirs)].parent = std::min(own, theirs);
      own = std::min(own, theirs);
    }
  }
}

std::vector<Run> joined_runs(Mask mask) {
  const BitRows solid(mask);
  std::vector<Run> runs;
  runs.reserve(4 * static_cast<std::size_t>(mask.height));
  for (int y = 0, above = 0; y < mask.height; ++y) {
    const int first = static_cast<int>(runs.size());
    append_runs(solid, y, runs);
    join_rows(runs, above, first);
    above = first;
  }
  return runs;
}

}  // namespace

Components components(Mask mask, View2D<std::int32_t> labels) {
  std::vector<Run> runs = joined_runs(mask);
  Components found;
  const int total = static_cast<int>(runs.size());
  for (int y = 0, index = 0; y < mask.height; ++y) {
    std::int32_t* row = labels.row(y);
    std::fill_n(row, mask.width, 0);
    for (; index < total && runs[index].y == y; ++index) {
      Run& run = runs[index];
      // Once a run is passed, `parent` holds its component's index.
      if (run.parent == index) {
        run.parent = static_cast<int>(found.counts.size());
        found.counts.push_back(0);
        found.boxes.insert(found.boxes.end(), {run.begin, y, 0, 0});
      } else {
        run.parent = runs[run.parent].parent;
      }
      std::int32_t* box = &found.boxes[4 * static_cast<std::size_t>(run.parent)];
      const int right = std::max(box[0] + box[2], run.end);
      box[0] = std::min(box[0], run.begin);
      box[2] = right - box[0];
      box[3] = y + 1 - box[1];
      found.counts[run.parent] += run.end - run.begin;
      std::fill(row + run.begin, row + run.end, run.parent + 1);
    }
  }
  return found;
}

}  // namespace pixelcore::geometry
