#include "machines/tiles.hpp"

#include <algorithm>
#include <utility>

#include "grid/widest.hpp"

namespace pixelcore::machines {
namespace {

// Keeps for each column the least distance by which an id lies above `lowest`, counting round.
void keep_nearest(std::uint8_t* __restrict nearest, const std::uint8_t* __restrict ids, int count,
                  int lowest) {
  for (int x = 0; x < count; ++x) {
    const auto above = static_cast<std::uint8_t>(ids[x] - lowest);
    nearest[x] = above < nearest[x] ? above : nearest[x];
  }
}

}  // namespace

void MachineTiles::look_for(Reader reader, int material) {
  Wanted& wanted = wanted_[reader];
  wanted = {std::min(wanted.lowest, material), std::max(wanted.highest, material)};
}

std::vector<int> MachineTiles::take_changes(const Cells& cells, Reader reader) {
  held_.resize(static_cast<std::size_t>(cells.tiles.width) * cells.tiles.height);
  listed_.resize(held_.size());
  with_widest_vectors(cells.vectors, [&] { collect(cells); });
  for (const int tile : changes_[reader]) listed_[tile] &= ~(1 << reader);
  return std::exchange(changes_[reader], {});
}

void MachineTiles::collect(const Cells& cells) {
  constexpr int kToSearch = kForMachines | kWarm;
  const int columns = cells.tiles.width;
  for (int band = 0; band < cells.tiles.height; ++band) {
    std::uint16_t* const marks = cells.tiles.row(band);
    std::uint16_t any = 0;
    for (int column = 0; column < columns; ++column) any |= marks[column];
    if (!(any & kForMachines)) continue;
    for (int column = 0; column < columns; ++column) {
      if (!(marks[column] & kForMachines)) continue;
      const int tile = band * columns + column;
      held_[tile] = 0;
      for (int reader = 0; reader < kReaders; ++reader) {
        if (wanted_[reader].highest < 0 || listed_[tile] >> reader & 1) continue;
        listed_[tile] |= 1 << reader;
        changes_[reader].push_back(tile);
      }
    }
    // The materials that are looked for are restless, so cold sand and water need no search.
    for (int first = 0; first < columns && any & kWarm; ++first) {
      int end = first;
      while (end < columns && (marks[end] & kToSearch) == kToSearch) ++end;
      if (end > first) search(cells, band, first, end);
      first = end;
    }
    for (int column = 0; column < columns; ++column) marks[column] &= ~kForMachines;
  }
}

// Going along whole rows of a run of tiles lets the processor fetch the cells ahead.
void MachineTiles::search(const Cells& cells, int band, int first, int end) {
  const std::uint8_t* const corner = cells.material + cells.index(first * kTile, band * kTile);
  const int rows = std::min(kTile, cells.height - band * kTile), width = (end - first) * kTile;
  for (int reader = 0; reader < kReaders; ++reader) {
    const auto [lowest, highest] = wanted_[reader];
    if (lowest > highest) continue;
    nearest_.assign(width, 0xFF);
    for (int y = 0; y < rows; ++y) {
      keep_nearest(nearest_.data(), corner + y * cells.stride, width, lowest);
    }
    for (int column = first; column < end; ++column) {
      const std::uint8_t* const own = &nearest_[(column - first) * kTile];
      std::uint8_t least = 0xFF;
      for (int x = 0; x < kTile; ++x) least = own[x] < least ? own[x] : least;
      held_[band * cells.tiles.width + column] |= (least <= highest - lowest) << reader;
    }
  }
}

}  // namespace pixelcore::machines
