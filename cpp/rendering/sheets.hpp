// A sheet has one 16-bit value for each block of a part of the window.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::rendering {

// Light, and shares of it out of `kWhole`.
using Level = std::uint16_t;
using Sheet = View2D<Level>;
using Sheets = std::array<Sheet, 3>;  // red, green and blue

constexpr Level kWhole = 0xFFFF;
// The sheets of a sweep have a margin of clear air on each side, so loops can run in whole vectors.
constexpr int kLanes = 16;
constexpr int kMargin = 2 * kLanes;

// From `first` up to `end`.
struct Span {
  int first = 0, end = 0;

  bool empty() const { return first >= end; }
  bool holds(int n) const { return n >= first && n < end; }
  int size() const { return end - first; }
  Span grown(int by) const { return empty() ? *this : Span{first - by, end + by}; }
  Span within(Span other) const { return {std::max(first, other.first), std::min(end, other.end)}; }
  Span joined(Span other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(first, other.first), std::max(end, other.end)};
  }
};

struct Area {
  Span columns, rows;
};

// With a product of only 32 bits, GCC misses the 16-bit instruction where calls are nested.
inline Level share_of(Level value, Level share) {
  return static_cast<Level>(static_cast<std::uint64_t>(value) * share >> 16);
}

template <class Job>
void in_parallel(const Cells& cells, int jobs, Job job) {
  parallel_for(cells.threads, jobs,
               [&](int n) { with_widest_vectors(cells.vectors, [&] { job(n); }); });
}

inline void fill_margins(const Sheet& sheet, Level value) {
  for (int y = 0; y < sheet.height; ++y) {
    std::fill(sheet.row(y) - kMargin, sheet.row(y), value);
    std::fill(sheet.row(y) + sheet.width, sheet.row(y) + sheet.stride - kMargin, value);
  }
}

inline void clear_rows(const Sheet& sheet, Span rows) {
  std::fill_n(sheet.row(rows.first) - kMargin, rows.size() * sheet.stride, Level{0});
}

inline Sheet part_of(const Sheet& sheet, Area area) {
  return {&sheet.at(area.columns.first, area.rows.first), area.columns.size(), area.rows.size(),
          sheet.stride};
}

inline void copy(const Sheet& from, const Sheet& to) {
  for (int y = 0; y < to.height; ++y) std::copy_n(from.row(y), to.width, to.row(y));
}

// Squares of 4×4 values are turned as four numbers each. What is left at the edges goes singly.
inline void transpose(const Sheet& from, const Sheet& to) {
  const int width = from.width / 4 * 4, height = from.height / 4 * 4;
  const auto exchange = [](std::uint64_t& a, std::uint64_t& b, int shift, std::uint64_t mask) {
    const std::uint64_t differences = (a >> shift ^ b) & mask;
    a ^= differences << shift;
    b ^= differences;
  };
  for (int x = 0; x < width; x += 4) {
    for (int y = 0; y < height; y += 4) {
      std::uint64_t lines[4];
      for (int n = 0; n < 4; ++n) std::memcpy(&lines[n], &from.at(x, y + n), 8);
      for (const int n : {0, 2}) exchange(lines[n], lines[n + 1], 16, 0x0000FFFF0000FFFF);
      for (const int n : {0, 1}) exchange(lines[n], lines[n + 2], 32, 0x00000000FFFFFFFF);
      for (int n = 0; n < 4; ++n) std::memcpy(&to.at(y, x + n), &lines[n], 8);
    }
  }
  for (int y = 0; y < from.height; ++y) {
    for (int x = y < height ? width : 0; x < from.width; ++x) to.at(y, x) = from.at(x, y);
  }
}

}  // namespace pixelcore::rendering
