#include "fluids/push.hpp"

#include <algorithm>
#include <cmath>

#include "automaton/particles.hpp"
#include "automaton/running.hpp"
#include "grid/masks.hpp"
#include "grid/units.hpp"

namespace pixelcore::fluids {
namespace {

// By the simple rules a cell falls, or else a liquid runs sideways.
Pace own_pace(const Cells& cells, std::ptrdiff_t i) {
  const int units = cells.motion[i] & kSpeed;
  const double speed =
      units > automaton::kSinkingSpeed ? units * (double{kTicksPerSecond} / kSpeedUnits) : 0;
  if (cells.motion[i] < (kFluid | kResting)) return {0, speed};
  return {cells.look[i] & automaton::kHeadsRight ? speed : 0 - speed, 0};
}

std::int16_t added(std::int16_t speed, double gain, double limit) {
  return static_cast<std::int16_t>(std::clamp(speed + std::nearbyint(gain), -limit, limit));
}

// Its twin is in core/grid/launching.py, where jets and sprays use it too.
Grain sped_up(Grain grain, Pace by) {
  grain.vx = added(grain.vx, by.x * kSubcells / kTicksPerSecond, automaton::kFastestFlight);
  grain.vy = added(grain.vy, by.y * kSubcells / kTicksPerSecond, automaton::kFastestFlight);
  return grain;
}

// The blocks of the whole tiles under a mask. A block keeps only its left and top faces, so the
// area takes in one more tile to the right and below.
class Area {
 public:
  Area(const Cells& cells, Spot at, grid::Mask mask)
      : cells_(cells),
        first_{tile_of(at.x), tile_of(at.y)},
        columns_((tile_of(at.x + mask.width - 1) - first_.x + 2) * kBlocks),
        rows_((tile_of(at.y + mask.height - 1) - first_.y + 2) * kBlocks),
        blocks_(columns_ * rows_) {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x) blocks_[y * columns_ + x] = counted(x, y);
    }
    grid::for_each_masked(at, mask,
                          [&](int x, int y) { blocks_[index_of(x, y)].pushed += is_wet(x, y); });
  }

  // For a cell of the mask.
  bool takes(int x, int y) const { return is_wet(x, y) && blocks_[index_of(x, y)].is_liquid(); }

  void push(Tiles& tiles, Pace by) const {
    std::vector<Spot> places;
    for (int n = 0; n < std::ssize(blocks_); ++n) {
      if (!blocks_[n].share()) continue;
      const Spot place{first_.x + n % columns_ / kBlocks, first_.y + n / columns_ / kBlocks};
      if (places.empty() || places.back().x != place.x || places.back().y != place.y) {
        places.push_back(place);
      }
    }
    wake(cells_, tiles, places);
    for (FieldTile& tile : tiles) {
      const int left = (tile.column - first_.x) * kBlocks, top = (tile.row - first_.y) * kBlocks;
      if (tile.timer <= 0 || left < 0 || top < 0 || left >= columns_ || top >= rows_) continue;
      for (int n = 0; n < kBlocks * kBlocks; ++n) {
        const int x = left + n % kBlocks, y = top + n / kBlocks;
        tile.u[n] = added(tile.u[n], gain(at(x, y), at(x - 1, y), by.x), kTopSpeed);
        tile.v[n] = added(tile.v[n], gain(at(x, y), at(x, y - 1), by.y), kTopSpeed);
      }
    }
  }

 private:
  struct Block {
    std::uint8_t wet, room, pushed;  // counts of its cells

    bool is_liquid() const { return wet && 2 * wet >= room; }
    // A block with a wall in it may hold two pools, so it is pushed whole or not at all.
    double share() const {
      const bool moves = is_liquid() && (room == kBlock * kBlock || pushed == wet);
      return moves ? static_cast<double>(pushed) / wet : 0;
    }
  };

  // The face between two blocks gains by the mean share of those of them that are liquid.
  static double gain(Block own, Block other, double speed) {
    return (own.share() + other.share()) / std::max(own.is_liquid() + other.is_liquid(), 1) *
           (speed * kPace / kTicksPerSecond);
  }

  // These two count blocks from the area's corner, and take those just left of it and above it too.
  Block at(int x, int y) const {
    return x < 0 || y < 0 ? counted(x, y) : blocks_[y * columns_ + x];
  }
  Block counted(int column, int row) const {
    const int left = first_.x * kTile + column * kBlock, top = first_.y * kTile + row * kBlock;
    if (!cells_.contains(left, top)) return {};
    // GCC 12 at -O3 gets these sums wrong if they are kept in bytes.
    int wet = 0, room = 0;
    // What a block has outside the window lies in the border, which is neither wet nor room.
    for (int y = top; y < top + kBlock; ++y) {
      for (int x = left; x < left + kBlock; ++x) {
        wet += is_wet(x, y);
        room += !cells_.is_fixed(cells_.index(x, y));
      }
    }
    return {static_cast<std::uint8_t>(wet), static_cast<std::uint8_t>(room), 0};
  }

  int index_of(int x, int y) const {
    return (y / kBlock - first_.y * kBlocks) * columns_ + x / kBlock - first_.x * kBlocks;
  }
  bool is_wet(int x, int y) const {
    return is_runny(cells_.rules[cells_.material[cells_.index(x, y)]]);
  }

  const Cells& cells_;
  Spot first_;  // a tile
  int columns_, rows_;
  std::vector<Block> blocks_;
};

}  // namespace

void read_own_flow(const Cells& cells, Spot corner, View2D<float> flow) {
  for (int y = 0; y < flow.height; ++y) {
    for (int x = 0; x < flow.width; ++x) {
      const auto i = cells.index(corner.x + x, corner.y + y);
      const Pace own =
          cells.rules[cells.material[i]].state == kLiquid ? own_pace(cells, i) : Pace{};
      flow.at(2 * x, y) = static_cast<float>(own.x);
      flow.at(2 * x + 1, y) = static_cast<float>(own.y);
    }
  }
}

void push(const Cells& cells, Spot at, grid::Mask mask, Pace by, std::vector<Grain>& flying,
          Tiles* field) {
  const auto is_missed = [&](const Grain& grain) {
    const int x = grain.x / kSubcells - at.x, y = grain.y / kSubcells - at.y;
    return !mask.contains(x, y) || !mask.at(x, y);
  };
  const auto pushed = std::stable_partition(flying.begin(), flying.end(), is_missed);
  for (Grain& grain : std::span(pushed, flying.end())) grain = sped_up(grain, by);

  std::vector<Spot> loose;
  grid::for_each_masked(at, mask, [&](int x, int y) {
    const auto i = cells.index(x, y);
    if (!cells.is_fixed(i) && cells.rules[cells.material[i]].state != kGas) loose.push_back({x, y});
  });
  if (field && !loose.empty()) {
    const Area area(cells, at, mask);
    area.push(*field, by);
    std::erase_if(loose, [&](Spot spot) { return area.takes(spot.x, spot.y); });
  }
  for (const auto [x, y] : loose) {
    const Pace own = own_pace(cells, cells.index(x, y));
    flying.push_back(sped_up(grain_of(cells.get(x, y), x, y), {own.x + by.x, own.y + by.y}));
    cells.put(x, y, cells.air());
    cells.mark(x, y, kChanged);
  }
}

}  // namespace pixelcore::fluids
