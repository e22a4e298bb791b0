// Connected groups of equal bytes, found a run at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::fluids {

// Cells from `left` up to, and not including, `right`.
struct Run {
  int y, left, right;
  std::uint8_t value;
  int group;
};

// Tiles side by side in one row of tiles.
struct Stretch {
  int row, first_column, end_column;
};

// `tiles` must be in reading order.
std::vector<Stretch> stretches_of(std::span<const Spot> tiles);

// Calls `visit(y, left, right)` for the cells of each row of each stretch, in reading order.
template <class Visit>
void for_each_row(const Cells& cells, std::span<const Stretch> stretches, Visit visit) {
  for (std::size_t first = 0, end = 0; first < stretches.size(); first = end) {
    const int row = stretches[first].row;
    while (end < stretches.size() && stretches[end].row == row) ++end;
    for (int y = row * kTile; y < std::min((row + 1) * kTile, cells.height); ++y) {
      for (const Stretch& stretch : stretches.subspan(first, end - first)) {
        visit(y, stretch.first_column * kTile, std::min(stretch.end_column * kTile, cells.width));
      }
    }
  }
}

// How many of `count` bytes are equal to the first.
inline int run_length(const std::uint8_t* bytes, int count) {
  const std::uint64_t eight = *bytes * 0x0101010101010101u;
  int length = 0;
  for (std::uint64_t word; length + 8 <= count; length += 8) {
    std::memcpy(&word, bytes + length, 8);
    if (word != eight) break;
  }
  while (length < count && bytes[length] == *bytes) ++length;
  return length;
}

// Adds the runs whose value is `wanted`. `bytes` points at the cell at `left`.
template <class Wanted>
void add_runs(std::vector<Run>& runs, const std::uint8_t* bytes, int y, int left, int right,
              Wanted wanted) {
  for (int x = left; x < right;) {
    const std::uint8_t value = bytes[x - left];
    const int end = x + run_length(bytes + (x - left), right - x);
    if (wanted(value)) runs.push_back({y, x, end, value, 0});
    x = end;
  }
}

// Gives runs of one value whose sides touch the same group. Runs must be in reading order, and
// groups are numbered in that order too. Gives the number of groups.
int group_runs(std::vector<Run>& runs);

// Calls `visit(x)` where `test(x)` holds. It tests 32 cells at once, since most tests fail, and
// may test up to 31 past `right`.
template <class Test, class Visit>
void for_each_where(int left, int right, Test test, Visit visit) {
  for (; left < right; left += kTile) {
    std::uint8_t passed[kTile], any = 0;
    for (int n = 0; n < kTile; ++n) any |= passed[n] = test(std::ptrdiff_t{left} + n);
    if (!any) continue;
    for (int n = 0; n < std::min(kTile, right - left); ++n) {
      if (passed[n]) visit(left + n);
    }
  }
}

}  // namespace pixelcore::fluids
