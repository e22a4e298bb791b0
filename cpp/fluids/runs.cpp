#include "fluids/runs.hpp"

namespace pixelcore::fluids {

std::vector<Stretch> stretches_of(std::span<const Spot> tiles) {
  std::vector<Stretch> stretches;
  for (const auto [column, row] : tiles) {
    if (stretches.empty() || stretches.back().row != row || stretches.back().end_column != column) {
      stretches.push_back({row, column, column});
    }
    ++stretches.back().end_column;
  }
  return stretches;
}

int group_runs(std::vector<Run>& runs) {
  // Until the last loop, a run's group is an earlier run of the same group, or else itself.
  const auto first_of = [&](int n) {
    while (runs[n].group != n) n = runs[n].group = runs[runs[n].group].group;
    return n;
  };
  const int count = static_cast<int>(runs.size());
  for (int n = 0, above = 0; n < count; ++n) {
    Run& run = runs[n];
    run.group = n;
    while (runs[above].y < run.y - 1 || (runs[above].y < run.y && runs[above].right <= run.left)) {
      ++above;
    }
    for (int other = above; runs[other].y < run.y && runs[other].left < run.right; ++other) {
      if (runs[other].value != run.value) continue;
      const int a = first_of(other), b = first_of(n);
      runs[std::max(a, b)].group = std::min(a, b);
    }
  }
  int groups = 0;
  for (int n = 0; n < count; ++n) {
    runs[n].group = runs[n].group == n ? groups++ : runs[runs[n].group].group;
  }
  return groups;
}

}  // namespace pixelcore::fluids
