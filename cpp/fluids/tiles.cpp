#include "fluids/tiles.hpp"

#include <algorithm>
#include <cstdlib>

namespace pixelcore::fluids {
namespace {

constexpr std::int16_t kAwakeTicks = 90, kExcusedTicks = 120, kFullVigour = 480;
// A tile is lively if its liquid has this mean speed, or its level has changed by 1.5 cells. The
// mean is over this many blocks at least, so that an eddy at a shore cannot keep a pool awake.
constexpr int kLivelySpeed = kPace / 24, kBriskSpeed = kPace / 2, kLeastBlocks = 24;
constexpr int kLivelyVolume = 3 * kTile / 2;
constexpr int kUnmeasured = -1;

// A request to wake a tile and those round it.
struct Call {
  Spot place;
  std::int16_t vigour;
};

Spot place_of(const FieldTile& tile) { return {tile.column, tile.row}; }

// Wakes the tile of each call and those round it, and shares the call's vigour with them.
void answer(const Cells& cells, Tiles& tiles, std::span<const Call> calls) {
  std::vector<Call> missing;
  const auto rouse = [](FieldTile& tile, std::int16_t vigour) {
    tile.timer = kAwakeTicks;
    tile.vigour = std::max(tile.vigour, vigour);
  };
  for (const auto [place, vigour] : calls) {
    for (int row = place.y - 1; row <= place.y + 1; ++row) {
      auto tile = std::ranges::lower_bound(tiles, Spot{place.x - 1, row}, reads_before, place_of);
      for (int column = place.x - 1; column <= place.x + 1; ++column) {
        if (tile != tiles.end() && tile->column == column && tile->row == row) {
          rouse(*tile++, vigour);
        } else if (cells.tiles.contains(column, row)) {
          missing.push_back({{column, row}, vigour});
        }
      }
    }
  }
  if (missing.empty()) return;
  std::ranges::sort(missing, reads_before, &Call::place);
  Tiles added;
  for (const auto [place, vigour] : missing) {
    if (added.empty() || reads_before(place_of(added.back()), place)) {
      FieldTile& tile = added.emplace_back();
      tile.column = static_cast<std::int16_t>(place.x);
      tile.row = static_cast<std::int16_t>(place.y);
      tile.volume = kUnmeasured;
    }
    rouse(added.back(), vigour);
  }
  Tiles all(tiles.size() + added.size());
  std::ranges::merge(tiles, added, all.begin(), reads_before, place_of, place_of);
  tiles = std::move(all);
}

// Counts a tick off a tile, and says whether it was lively.
bool count_down(FieldTile& tile, Activity activity) {
  const bool awake = tile.timer > 0;
  if (awake && tile.volume == kUnmeasured) tile.volume = activity.volume;
  const int speed = activity.speed / std::max(activity.blocks, kLeastBlocks);
  const int gain = awake ? activity.volume - tile.volume : 0;
  const bool changed = std::abs(gain) >= kLivelyVolume;
  if (changed) tile.volume = activity.volume;
  if (tile.vigour > 0) --tile.vigour;
  if (gain <= -kLivelyVolume || speed >= kBriskSpeed) tile.vigour = kFullVigour;
  if (tile.timer) awake ? --tile.timer : ++tile.timer;
  return (changed || speed >= kLivelySpeed) && tile.vigour > 0;
}

}  // namespace

void wake(const Cells& cells, Tiles& tiles, std::span<const Spot> places) {
  std::vector<Call> calls;
  for (const Spot place : places) calls.push_back({place, kFullVigour});
  answer(cells, tiles, calls);
}

void wake_uneven(const Cells& cells, Tiles& tiles, const Stirrers& stirrers) {
  const Uneven uneven = find_uneven(cells, tiles, stirrers);
  std::erase_if(tiles, [&](const FieldTile& tile) {
    return tile.timer < 0 &&
           !std::ranges::binary_search(uneven.levelling, place_of(tile), reads_before);
  });
  wake(cells, tiles, uneven.waking);
}

void review(const Cells& cells, std::span<const FieldTile> tiles) {
  for (const FieldTile& tile : tiles) cells.tiles.at(tile.column, tile.row) |= kAwake;
}

void renew_marks(const Cells& cells) {
  for (std::uint16_t& marks :
       std::span(cells.tiles.data, cells.tiles.stride * cells.tiles.height)) {
    marks |= marks & kWakeFall ? kWakePressure : 0;
  }
}

void age(const Cells& cells, Tiles& tiles, std::span<const Activity> activity) {
  std::vector<Call> calls;
  for (std::size_t n = 0; n < tiles.size(); ++n) {
    if (count_down(tiles[n], activity[n])) calls.push_back({place_of(tiles[n]), tiles[n].vigour});
  }
  answer(cells, tiles, calls);
  for (FieldTile& tile : tiles) {
    if (tile.timer || tile.volume == kUnmeasured) continue;
    tile = {tile.column, tile.row, -kExcusedTicks, 0, kUnmeasured, {}, {}, {}};
  }
  std::erase_if(tiles, [](const FieldTile& tile) { return tile.timer == 0; });
}

}  // namespace pixelcore::fluids
