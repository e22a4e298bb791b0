#include "grid/changes.hpp"

namespace pixelcore::grid {

std::vector<Spot> find_changes(const Cells& cells, View2D<std::uint32_t> counts,
                               View2D<std::uint32_t> seen) {
  std::vector<Spot> changed;
  const int columns = counts.width;
  for (int row = 0; row < counts.height; ++row) {
    std::uint16_t* const marks = cells.tiles.row(row);
    std::uint32_t *const count = counts.row(row), *const known = seen.row(row), any = 0;
    for (int n = 0; n < columns; ++n) any |= (marks[n] & kForChangeLog) | (count[n] ^ known[n]);
    for (int n = 0; any && n < columns; ++n) {
      count[n] += (marks[n] & kForChangeLog) != 0;
      marks[n] &= ~kForChangeLog;
      if (count[n] != known[n]) changed.push_back({n, row});
      known[n] = count[n];
    }
  }
  return changed;
}

}  // namespace pixelcore::grid
