// The ground as bodies meet it: which tiles need colliders, and which bodies have sunk past them.
#include <optional>

#include "bodies/kernels.hpp"
#include "bodies/placement.hpp"
#include "bodies/runs.hpp"
#include "grid/units.hpp"

namespace pixelcore::bodies {
namespace {

enum Watch : std::uint8_t { kUnwatched, kCurrent, kDoubtful };
enum Need : std::uint8_t { kFar, kKept, kNeeded };

// In cells. A slower body stays within its margin for a tick, whatever it hits.
constexpr int kMargin = 8;
constexpr int kWakeMargin = 2;
constexpr int kLongestEscape = 4;
constexpr int kLongestTravel = 256;

// How far any point of the body can get in a tick.
int travel(const Body& body) {
  const Velocity velocity = velocity_of(body);
  const double turning = std::abs(velocity.spin) * (body.width + body.height) / 2;
  return static_cast<int>(bounded(
      (std::abs(velocity.x) + std::abs(velocity.y) + turning) / kTicksPerSecond, kLongestTravel));
}

struct Mover {
  Box box;
  int reach;
};

// Raises by one the need of each tile that is within a margin of any box. Only their corners are
// written, and sums fill them in, since a loop over a few tiles is mostly mispredicted branches.
void raise_all(const Cells& cells, std::span<const Mover> movers, int margin,
               std::span<std::uint8_t> need) {
  const int pitch = cells.tiles.width + 1;
  std::vector<int> corners(pitch * (cells.tiles.height + 1));
  int first_row = cells.tiles.height, end_row = 0;
  for (const Mover& mover : movers) {
    const auto [left, top, right, bottom] = tiles_under(cells, mover.box.grown(margin, margin));
    ++corners[top * pitch + left], --corners[top * pitch + right];
    --corners[bottom * pitch + left], ++corners[bottom * pitch + right];
    first_row = std::min(first_row, top), end_row = std::max(end_row, bottom);
  }
  std::vector<int> boxes_over(pitch);
  for (int y = first_row; y < end_row; ++y) {
    for (int x = 0, along = 0; x < cells.tiles.width; ++x) {
      boxes_over[x] += along += corners[y * pitch + x];
      need[y * cells.tiles.stride + x] += boxes_over[x] > 0;
    }
  }
}

std::vector<std::uint8_t> needs(const Cells& cells, const BodyArrays& arrays) {
  const auto count = cells.tiles.stride * cells.tiles.height;
  const auto for_each_tile = [&](Box box, auto visit) {
    for_each_in(tiles_under(cells, box), [&](int x, int y) { visit(y * cells.tiles.stride + x); });
  };
  std::vector<Mover> movers(arrays.bodies.size());
  std::vector<std::int16_t> fastest;  // for each tile, the travel of a body that can get into it
  for (std::size_t row = 0; row < movers.size(); ++row) {
    const auto [box, far] = movers[row] = {arrays.bodies[row].bounds(), travel(arrays.bodies[row])};
    if (far <= kMargin / 2) continue;
    fastest.resize(count);
    for_each_tile(box.grown(far, far), [&, own = static_cast<std::int16_t>(far)](auto tile) {
      fastest[tile] = std::max(fastest[tile], own);
    });
  }
  std::vector<std::uint8_t> need(count, kFar);
  for (Mover& mover : movers) {
    // A body that is struck can leave at twice the speed of what struck it.
    if (!fastest.empty()) {
      for_each_tile(mover.box,
                    [&](auto tile) { mover.reach = std::max(mover.reach, 2 * fastest[tile]); });
    }
    mover.box = mover.box.grown(mover.reach + kMargin, mover.reach + kMargin);
  }
  raise_all(cells, movers, kTile / 2, need);
  raise_all(cells, movers, 0, need);
  return need;
}

Box with_margin(const Cells& cells, int tile) {
  const int x = tile % cells.tiles.width * kTile, y = tile / cells.tiles.width * kTile;
  return Box{x, y, x + kTile, y + kTile}.grown(kGroundMargin, kGroundMargin);
}

// Sets the watched tiles that may have changed to `kDoubtful`, and says whether there were any.
bool doubt_marked(const Cells& cells, std::uint8_t* watched) {
  const Marked marked(cells, kForColliders);
  bool any = false;
  for (int tile = 0; tile < cells.tiles.width * cells.tiles.height; ++tile) {
    if (!watched[tile] || !marked.under(with_margin(cells, tile))) continue;
    watched[tile] = kDoubtful;
    any = true;
  }
  clear_marks(cells, kForColliders);
  return any;
}

// Gives the box round the cells that changed.
std::optional<Box> read_tile(const Cells& cells, Box tile, const std::uint8_t* surface_of,
                             std::uint8_t* surfaces) {
  std::optional<Box> changed;
  std::uint8_t material = kAir, number = 0;
  std::int8_t rank = kBody;
  for (int y = tile.top; y < tile.bottom; ++y, surfaces += kGroundSide) {
    // The border is wall, and wider than the margin.
    const auto first = cells.index(tile.left, std::min(y, cells.height));
    std::array<std::uint8_t, kGroundSide + kRun> line;
    for (int left = 0; left < kGroundSide; left += kRun) {
      const Run<std::int8_t> ranks = run_at(cells.rank + first + left);
      const Run<std::uint8_t> motions = run_at(cells.motion + first + left);
      const Run<std::uint8_t> materials = run_at(cells.material + first + left);
      // Most ground is like the last that was looked up.
      const auto is_like = [&](int n) {
        return int{materials[n] == material} & (ranks[n] == rank);
      };
      Run<std::uint8_t> numbers;
      for (int n = 0; n < kRun; ++n) {
        numbers[n] = (is_ground(ranks[n], motions[n]) & is_like(n)) ? number : 0;
      }
      std::ranges::copy(numbers, &line[left]);
      const auto others =
          lanes_where([&](int n) { return is_ground(ranks[n], motions[n]) & int{!is_like(n)}; });
      for_each_lane(others, 0, [&](int n) {
        material = materials[n], rank = ranks[n];
        line[left + n] = number = surface_of[(rank == kTerrain) * kMaxMaterials + material];
      });
    }
    if (std::equal(surfaces, surfaces + kGroundSide, line.begin())) continue;
    int left = 0, right = kGroundSide;
    while (line[left] == surfaces[left]) ++left;
    while (line[right - 1] == surfaces[right - 1]) --right;
    std::copy_n(line.begin(), kGroundSide, surfaces);
    const Box box{tile.left + left, y, tile.left + right, y + 1};
    changed = changed ? changed->joined(box) : box;
  }
  return changed;
}

bool is_deep(const Cells& cells, int x, int y) {
  for (int row = y - 1; row <= y + 1; ++row) {
    for (int column = x - 1; column <= x + 1; ++column) {
      if (!ground_at(cells, column, row)) return false;
    }
  }
  return true;
}

// Nearest first, and upward before downward.
std::vector<Spot> escapes() {
  std::vector<Spot> moves;
  for_each_in(Box{0, 0, 1, 1}.grown(kLongestEscape, kLongestEscape), [&](int x, int y) {
    if (x || y) moves.push_back({x, y});
  });
  std::ranges::stable_sort(moves, {}, [](Spot move) { return move.x * move.x + move.y * move.y; });
  return moves;
}

// A move clear of the ground if there is one, or else one to where the colliders take over.
std::optional<Spot> escape(const Cells& cells, const std::vector<Spot>& spots) {
  static const std::vector<Spot> moves = escapes();
  for (const auto traps : {ground_at, is_deep}) {
    for (const Spot move : moves) {
      const auto trapped = [&](Spot spot) {
        return traps(cells, spot.x + move.x, spot.y + move.y);
      };
      if (std::ranges::none_of(spots, trapped)) return move;
    }
  }
  return {};
}

}  // namespace

GroundChanges watch_ground(const Cells& cells, const BodyArrays& arrays, std::uint8_t* watched,
                           const std::uint8_t* surface_of, std::uint8_t* surfaces, bool moved) {
  GroundChanges changes;
  if (!doubt_marked(cells, watched) && !moved) return changes;
  std::vector<Box> altered;
  const std::vector<std::uint8_t> need = needs(cells, arrays);
  for (int tile = 0; tile < std::ssize(need); ++tile) {
    if (!watched[tile] && need[tile] != kNeeded) continue;
    if (need[tile] == kFar) {
      watched[tile] = kUnwatched;
      changes.dropped.push_back(tile);
      continue;
    }
    if (need[tile] != kNeeded || watched[tile] == kCurrent) continue;
    const auto changed = read_tile(cells, with_margin(cells, tile), surface_of,
                                   surfaces + std::ptrdiff_t{tile} * kGroundSide * kGroundSide);
    if (changed || !watched[tile]) changes.changed.push_back(tile);
    if (changed && watched[tile]) altered.push_back(changed->grown(kWakeMargin, kWakeMargin));
    watched[tile] = kCurrent;
  }
  for (int row = 0; row < std::ssize(arrays.bodies) && !altered.empty(); ++row) {
    const Body& body = arrays.bodies[row];
    const auto touches = [&](Box box) { return !box.within(body.bounds()).empty(); };
    if (!body.awake && body.is_dynamic() && std::ranges::any_of(altered, touches)) {
      changes.disturbed.push_back(row);
    }
  }
  return changes;
}

std::vector<std::int32_t> find_buried(const Cells& cells, const BodyArrays& arrays) {
  std::vector<std::int32_t> found;
  std::vector<Spot> spots;
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    const Body& body = arrays.bodies[row];
    if (!body.awake || !body.is_dynamic() || !(body.grounded || body.buried)) continue;
    const Placement place(body, body.shown);
    spots.clear();
    int deep = 0;
    for_each_in(place.box(), [&](int x, int y) {
      const int pixel = place.sample(x, y);
      if (pixel < 0 || !arrays.pixels_of(body)[pixel].material) return;
      spots.push_back({x, y});
      deep += ground_at(cells, x, y) && is_deep(cells, x, y);
    });
    // A body counts as buried only with several deep cells: colliders push out a mere corner.
    if (deep >= 4 || 4 * deep > std::ssize(spots)) {
      const auto move = escape(cells, spots);
      found.insert(found.end(), {row, !move, move ? move->x : 0, move ? move->y : 0});
    } else if (body.buried) {
      found.insert(found.end(), {row, 0, 0, 0});
    }
  }
  return found;
}

}  // namespace pixelcore::bodies
