#include "emitters/sprinkle.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "grid/units.hpp"

namespace pixelcore::emitters {
namespace {

// Makes up for what the fall sweep takes off a speed before it rounds to whole cells.
constexpr int kExtraSpeed = 3;

// The part of a mask that lies in one tile.
struct Patch {
  const Cells& cells;
  Spot at;
  View2D<const bool> mask;
  int column, row;  // counted from the tile under the mask's corner

  // Calls `visit(x, y, is_free)` for each of its cells.
  template <class Visit>
  void for_each(Visit visit) const {
    const int tile_x = (tile_of(at.x) + column) * kTile, tile_y = (tile_of(at.y) + row) * kTile;
    const int left = std::max(tile_x, at.x), right = std::min(tile_x + kTile, at.x + mask.width);
    const int bottom = std::min(tile_y + kTile, at.y + mask.height);
    const std::int8_t air = cells.rules.air_rank;
    for (int y = std::max(tile_y, at.y); y < bottom; ++y) {
      const std::int8_t* rank = cells.rank + cells.index(0, y);
      const auto* inside = reinterpret_cast<const std::uint8_t*>(mask.row(y - at.y));
      for (int x = left; x < right; ++x) visit(x, y, inside[x - at.x] & (rank[x] == air));
    }
  }
};

std::int64_t count_room(const Cells& cells, Spot at, View2D<const bool> mask,
                        View2D<std::int16_t> room) {
  std::int64_t total = 0;
  for (int row = 0; row < room.height; ++row) {
    for (int column = 0; column < room.width; ++column) {
      if (room.at(column, row) <= kUncounted) {
        int free = 0;
        Patch{cells, at, mask, column, row}.for_each([&](int, int, int one) { free += one; });
        room.at(column, row) = static_cast<std::int16_t>(free);
      }
      total += room.at(column, row);
    }
  }
  return total;
}

}  // namespace

int sprinkle(const Cells& cells, std::int64_t tick, Spot at, View2D<const bool> mask,
             View2D<std::int16_t> room, std::uint8_t id, int count) {
  const std::int64_t total = count_room(cells, at, mask, room);
  if (!total) return 0;
  const Dice order = cells.dice(tick, Purpose::kEmit), shades = cells.dice(tick, Purpose::kShade);
  // To emit more than a row a tick, cells must start with enough speed to clear the way.
  const int rows = (count - 1) / mask.width + 1;
  const int speed =
      rows > 1 ? std::min<int>(kSpeedUnits * std::min(rows, 8) + kExtraSpeed, kSpeed) : 0;
  // Each tile gets its share by its room. What is left over passes to the next, and a random
  // start makes every free cell as likely as any other.
  const std::int64_t wanted = std::min<std::int64_t>(count, total);
  auto owed = static_cast<std::int64_t>(mix(order.bits(at.x, at.y)) % total);
  std::vector<std::tuple<std::uint64_t, int, int>> free;
  int made = 0;
  for (int row = 0; row < room.height; ++row) {
    for (int column = 0; column < room.width; ++column) {
      owed += wanted * room.at(column, row);
      if (owed < total) continue;
      free.clear();
      Patch{cells, at, mask, column, row}.for_each([&](int x, int y, int is_free) {
        if (is_free) free.emplace_back(order.bits(x, y), x, y);
      });
      const auto share = std::min<std::int64_t>(owed / total, std::ssize(free));
      owed %= total;
      std::nth_element(free.begin(), free.begin() + share, free.end());
      for (int n = 0; n < share; ++n, ++made) {
        const auto [draw, x, y] = free[n];
        Cell cell = cells.released(id, x, y, shades);
        cell.motion |= static_cast<std::uint8_t>(speed);
        cells.put(x, y, cell);
      }
    }
  }
  return made;
}

}  // namespace pixelcore::emitters
