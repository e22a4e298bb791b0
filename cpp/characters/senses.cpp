#include "characters/senses.hpp"

#include "air/state.hpp"

namespace pixelcore::characters {
namespace {

constexpr int kDeepestCargo = 64;
// A cell that a box covers in part counts in these parts of each side.
constexpr std::int64_t kParts = 240;
constexpr int kSinking = 1;  // a speed that only marks a cell as about to move
constexpr int kHeadsRight = 1;
constexpr double kFreestFlow = 255;
constexpr std::int64_t kWaterDensity = 1000;  // a cell this dense weighs 1 kg

std::int64_t covered(const Frame& frame, int axis, int cell) {
  const std::int64_t first = frame.corner[axis] / (kCell / kParts);
  return std::min(first + frame.size[axis] * kParts, (cell + 1) * kParts) -
         std::max(first, cell * kParts);
}

void note(std::vector<Overlap>& overlaps, const Body* body, int x, int y) {
  const Box cell{x, y, x + 1, y + 1};
  const auto found = std::ranges::find(overlaps, body, &Overlap::body);
  if (found == overlaps.end()) {
    overlaps.push_back({body, cell});
  } else {
    found->cells = found->cells.joined(cell);
  }
}

}  // namespace

Pair wind_at(const Scene& scene, Box box) {
  if (!scene.wind[kX].data) return {0, 0};
  // The planes of the wind have a border of one block.
  const int column = (box.left + box.right) / 2 / fluids::kBlock + 1;
  const int first = box.top / fluids::kBlock + 1, last = (box.bottom - 1) / fluids::kBlock + 1;
  Pair wind{};
  for (const int axis : {kX, kY}) {
    double sum = 0;
    for (int row = first; row <= last; ++row) sum += scene.wind[axis].at(column, row);
    wind[axis] = whole(sum * kCell / air::kPace / (last - first + 1));
  }
  return wind;
}

Stuff Senses::firm_at(int x, int y) {
  const auto i = cells_.index(x, y);
  if (cells_.rank[i] == kTerrain) return is_speck(i) ? Stuff::kOpen : Stuff::kWall;
  if (bodies::is_ground(cells_, i)) return Stuff::kPowder;
  const Body* body = body_at(x, y);
  if (!body || std::ranges::count(passing, body)) return Stuff::kOpen;
  return cells_.rank[i] == kBody ? Stuff::kBody : Stuff::kPowder;
}

bool Senses::is_speck(std::ptrdiff_t i) const {
  return !any_in({-1, -1, 2, 2}, [&](int dx, int dy) {
    return (dx || dy) && cells_.rank[i + cells_.index(dx, dy)] == kTerrain;
  });
}

const Body* Senses::body_at(int x, int y) {
  for (const int end = y + kDeepestCargo; y < end && cells_.contains(x, y); ++y) {
    const auto i = cells_.index(x, y);
    if (cells_.motion[i] & kFluid || bodies::is_ground(cells_, i)) break;
    must_stay_awake = true;
    if (cells_.rank[i] == kBody) {
      const Body* body = crowd_.shown_at(x, y);
      return body && body->kind != kGhost ? body : nullptr;
    }
  }
  return nullptr;
}

std::int64_t Senses::belt_at(int x, int y) const {
  if (!cells_.contains(x, y)) return 0;
  const auto i = cells_.index(x, y);
  return cells_.rank[i] == kTerrain ? scene_.belts[cells_.material[i]] : 0;
}

bool Senses::shows(const Body& body, Box box) const {
  return any_in(box.within(bodies::window(cells_)).within(body.bounds()),
                [&](int x, int y) { return body.owns(scene_.bodies.owner.at(x, y)); });
}

// A running liquid has a speed of its own. Otherwise the field moves it, if that is awake there.
Pair Senses::flow_at(int x, int y) {
  const auto i = cells_.index(x, y);
  if (const int speed = cells_.motion[i] & kSpeed; speed > kSinking) {
    return {(cells_.look[i] & kHeadsRight ? speed : -speed) * (kCell / kSpeedUnits), 0};
  }
  if (tile_place_.x != tile_of(x) || tile_place_.y != tile_of(y)) {
    tile_place_ = {tile_of(x), tile_of(y)};
    const auto key = [](const fluids::FieldTile& tile) {
      return std::pair<int, int>{tile.row, tile.column};
    };
    const std::pair wanted{tile_place_.y, tile_place_.x};
    const auto found = std::ranges::lower_bound(scene_.field, wanted, {}, key);
    const bool awake = found != scene_.field.end() && key(*found) == wanted && found->timer > 0;
    tile_ = awake ? &*found : nullptr;
  }
  if (!tile_) return {0, 0};
  const int block = y % kTile / fluids::kBlock * fluids::kBlocks + x % kTile / fluids::kBlock;
  return {tile_->u[block] * kCell / fluids::kPace, tile_->v[block] * kCell / fluids::kPace};
}

Survey Senses::survey(const Frame& frame) {
  Survey found;
  std::int64_t wet = 0, density = 0, freedom = 0;
  Pair flow{};
  const Box box = frame.cells();
  for (int y = box.top; y < box.bottom; ++y) {
    const std::int8_t* ranks = cells_.rank + cells_.index(0, y);
    const std::int8_t top_gas = cells_.rules.top_gas_rank;
    for (int x = box.left; x < box.right; ++x) {
      if (ranks[x] <= top_gas) continue;
      const auto i = cells_.index(x, y);
      const std::uint8_t motion = cells_.motion[i];
      if (!(motion & kFluid)) {
        const Stuff stuff = firm_at(x, y);
        found.in_wall |= stuff == Stuff::kWall;
        found.in_powder |= stuff == Stuff::kPowder;
        if (stuff == Stuff::kBody) note(found.overlaps, body_at(x, y), x, y);
      } else if (motion & kResting || (motion & kSpeed) <= kSinking) {  // rain holds nothing up
        const std::int64_t area = covered(frame, kX, x) * covered(frame, kY, y);
        const Rule& rule = cells_.rules[cells_.material[i]];
        const Pair own = flow_at(x, y);
        wet += area;
        density += area * rule.density;
        freedom += area * rule.flow;
        for (const int axis : {kX, kY}) flow[axis] += area * own[axis];
      }
    }
  }
  if (wet) {
    const auto real = [](std::int64_t value) { return static_cast<double>(value); };
    found.liquid = {real(wet) / real(frame.size[kX] * frame.size[kY] * kParts * kParts),
                    real(density) / real(kWaterDensity * kParts * kParts),
                    1 - real(freedom) / real(wet) / kFreestFlow,
                    {flow[kX] / wet, flow[kY] / wet}};
  }
  return found;
}

}  // namespace pixelcore::characters
