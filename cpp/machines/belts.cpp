// A sweep moves the foremost stack first, so that each makes room for the one behind it. Tiles take
// their turns in a fixed order, and a move wakes the tiles around it within the same sweep. So
// skipping the tiles that sleep changes no result.
#include "machines/belts.hpp"

#include <algorithm>
#include <cstdlib>

#include "grid/spots.hpp"

namespace pixelcore::machines {
namespace {

// A belt carries this many cells of a stack, which keeps it within the neighbouring tiles.
constexpr int kTallestLoad = kTile;
// A body's cell this near above a belt may be resting on it.
constexpr int kRiderReach = 2;

// How many cells a belt moves in this tick.
int steps_in(std::int64_t tick, int speed) {
  const std::int64_t phase = tick % kCellPerTick, pace = std::abs(speed);
  return static_cast<int>((phase + 1) * pace / kCellPerTick - phase * pace / kCellPerTick);
}

// Whether a loose grain has a fluid ahead. The border is neither, so no bounds check is needed.
bool can_shift(const Cells& cells, std::ptrdiff_t i, int way) {
  return !cells.is_fixed(i) && !(cells.motion[i] & kFluid) && cells.motion[i + way] & kFluid;
}

bool shift_stack(const Cells& cells, Spot belt, int way) {
  int y = belt.y - 1;
  for (; y >= belt.y - kTallestLoad && can_shift(cells, cells.index(belt.x, y), way); --y) {
    swap_cells(cells, {belt.x, y}, {belt.x + way, y});
  }
  return y < belt.y - 1;
}

}  // namespace

Belts::Belts(MachineTiles& tiles, const Speeds& speeds) : tiles_(tiles), speeds_(speeds) {
  for (int material = 0; material < kMaxMaterials; ++material) {
    if (!speeds[material]) continue;
    tiles.look_for(kConveyors, material);
    distinct_speeds_.insert(speeds[material]);
  }
}

// Calls `visit(spot, speed)` for each cell of belt in a tile that has no terrain on top of it.
template <class Visit>
void Belts::for_each_surface(const Cells& cells, int tile, Visit visit) const {
  const int left = tile % cells.tiles.width * kTile, top = tile / cells.tiles.width * kTile;
  for (int y = std::max(top, 1); y < std::min(top + kTile, cells.height); ++y) {
    for (int x = left; x < std::min(left + kTile, cells.width); ++x) {
      const auto i = cells.index(x, y);
      const int speed = speed_at(cells, i);
      if (speed && cells.rank[i - cells.stride] != kTerrain) visit(Spot{x, y}, speed);
    }
  }
}

void Belts::wake_changed(const Cells& cells) {
  const std::vector<int> changes = tiles_.take_changes(cells, kConveyors);
  for (const int tile : changes) {
    if (tiles_.holds(tile, kConveyors)) {
      belt_tiles_.insert(tile);
    } else {
      belt_tiles_.erase(tile);
    }
  }
  if (belt_tiles_.empty()) return;
  for (const int tile : changes) {
    for_each_tile_around(cells, tile, [&](int other) {
      if (tiles_.holds(other, kConveyors)) awake_tiles_.insert(other);
    });
  }
}

// Moves the loads of the belts that run one way, and take more than `step` steps in this tick.
void Belts::sweep(const Cells& cells, std::int64_t tick, int step, int way) {
  const auto moves = [&](int speed) { return speed * way > 0 && steps_in(tick, speed) > step; };
  if (std::ranges::none_of(distinct_speeds_, moves)) return;
  using Turn = std::pair<int, int>;
  const auto turn_of = [&](int tile) { return Turn{-way * (tile % cells.tiles.width), tile}; };
  std::set<Turn> turns;
  for (const int tile : awake_tiles_) turns.insert(turn_of(tile));
  std::vector<Spot> surface;
  // A tile that is added after the present one still has its turn.
  for (const Turn& turn : turns) {
    surface.clear();
    for_each_surface(cells, turn.second, [&](Spot at, int speed) {
      if (moves(speed)) surface.push_back(at);
    });
    std::ranges::sort(surface, {}, [&](Spot at) { return std::pair(-way * at.x, at.y); });
    bool moved = false;
    for (const Spot at : surface) moved |= shift_stack(cells, at, way);
    if (!moved) continue;
    for_each_tile_around(cells, turn.second, [&](int other) {
      if (!tiles_.holds(other, kConveyors)) return;
      turns.insert(turn_of(other));
      awake_tiles_.insert(other);
    });
  }
}

// Whether a tile's belts have a body on them, or a grain with room to move.
bool Belts::has_load(const Cells& cells, int tile, std::vector<Spot>& riders) const {
  const std::size_t riders_before = riders.size();
  bool has_grain = false;
  for_each_surface(cells, tile, [&](Spot at, int speed) {
    has_grain |= can_shift(cells, cells.index(at.x, at.y - 1), speed > 0 ? 1 : -1);
    for (int y = at.y - 1; y >= at.y - kRiderReach; --y) {
      if (cells.rank[cells.index(at.x, y)] == kBody) riders.push_back({at.x, y});
    }
  });
  return has_grain || riders.size() > riders_before;
}

std::vector<Spot> Belts::convey(const Cells& cells, std::int64_t tick) {
  wake_changed(cells);
  std::vector<Spot> riders;
  if (awake_tiles_.empty()) return riders;
  for (int step = 0; step < kFastestBelt / kCellPerTick; ++step) {
    for (const int way : {1, -1}) sweep(cells, tick, step, way);
  }
  std::erase_if(awake_tiles_, [&](int tile) { return !has_load(cells, tile, riders); });
  return riders;
}

}  // namespace pixelcore::machines
