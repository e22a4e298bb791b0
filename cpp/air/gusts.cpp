#include "air/gusts.hpp"

#include <cmath>

#include "geometry/components.hpp"
#include "grid/masks.hpp"
#include "grid/units.hpp"

namespace pixelcore::air {
namespace {

constexpr int kBlastSwell = 5 * kPace / 4;

// A value for each block under a box of cells, and for one more on each side.
template <class T>
class Blocks {
 public:
  Blocks(Spot at, int width, int height)
      : first_{std::max(at.x / kBlock - 1, 0), std::max(at.y / kBlock - 1, 0)},
        columns_((at.x + width - 1) / kBlock + 2 - first_.x),
        values_(columns_ * ((at.y + height - 1) / kBlock + 2 - first_.y)) {}

  // These two take any cell of a block.
  bool has(int x, int y) const { return x >= first_.x * kBlock && y >= first_.y * kBlock; }
  T& at(int x, int y) {
    return values_[(y / kBlock - first_.y) * columns_ + x / kBlock - first_.x];
  }

  // Calls `visit(x, y, value)` with each block's first cell.
  template <class Visit>
  void for_each(Visit visit) {
    for (int n = 0; n < std::ssize(values_); ++n) {
      visit((first_.x + n % columns_) * kBlock, (first_.y + n / columns_) * kBlock, values_[n]);
    }
  }

 private:
  Spot first_;
  int columns_;
  std::vector<T> values_;
};

struct Cover {
  unsigned reached, pushed;  // a bit for each cell

  double share() const {
    return static_cast<double>(std::popcount(reached & pushed)) /
           std::max(std::popcount(reached), 1);
  }
};

}  // namespace

bool push(const Cells& cells, Traits traits, const Wind& wind, Spot at, grid::Mask mask,
          fluids::Pace by) {
  Blocks<Cover> blocks(at, mask.width, mask.height);
  blocks.for_each([&](int x, int y, Cover& own) { own.reached = piece_at(cells, traits, x, y); });
  grid::for_each_masked(at, mask, [&](int x, int y) {
    blocks.at(x, y).pushed |= 1u << (y % kBlock * kBlock + x % kBlock);
  });
  bool woke = false;
  blocks.for_each([&](int x, int y, Cover own) {
    if (own.reached & own.pushed) {
      wake(wind, {tile_of(x), tile_of(y)});
      woke = true;
    }
    const auto add = [&](Layer layer, Cover other, double speed) {
      const double gain = (own.share() + other.share()) * (speed * kPace / kTicksPerSecond / 2);
      float& face = wind[layer][wind.block_at(x, y)];
      face = static_cast<float>(
          std::clamp<double>(face + std::nearbyint(gain), -kTopSpeed, kTopSpeed));
    };
    constexpr unsigned kFirstColumn = 0x1111, kFirstRow = 0xF;
    if (blocks.has(x - 1, y) && own.reached & kFirstColumn & blocks.at(x - 1, y).reached >> 3) {
      add(kU, blocks.at(x - 1, y), by.x);
    }
    if (blocks.has(x, y - 1) && own.reached & kFirstRow & blocks.at(x, y - 1).reached >> 12) {
      add(kV, blocks.at(x, y - 1), by.y);
    }
  });
  return woke;
}

bool swell(const Cells& cells, const Wind& wind, automaton::Explosion explosion) {
  const double reach = std::max<double>(explosion.radius * 0.75, kBlock);
  if (explosion.x < 0 || explosion.y < 0 || explosion.x >= cells.width ||
      explosion.y >= cells.height) {
    return false;
  }
  const Spot centre{static_cast<int>(explosion.x), static_cast<int>(explosion.y)};
  const int span = static_cast<int>(reach);
  const Spot corner{std::max(centre.x - span, 0), std::max(centre.y - span, 0)};
  const int width = std::min(centre.x + span + 1, cells.width) - corner.x;
  const int height = std::min(centre.y + span + 1, cells.height) - corner.y;
  std::vector<std::uint8_t> room(width * height);
  for (int n = 0; n < width * height; ++n) {
    const int x = corner.x + n % width, y = corner.y + n / width;
    const int dx = x - centre.x, dy = y - centre.y;
    room[n] = !cells.is_fixed(cells.index(x, y)) && dx * dx + dy * dy <= reach * reach;
  }
  std::vector<std::int32_t> labels(room.size());
  geometry::components({room.data(), width, height, width}, {labels.data(), width, height, width});
  const int own = labels[(centre.y - corner.y) * width + centre.x - corner.x];
  Blocks<int> joined(corner, width, height);
  for (int n = 0; n < width * height; ++n) {
    joined.at(corner.x + n % width, corner.y + n / width) += room[n] && labels[n] == own;
  }
  bool woke = false;
  joined.for_each([&](int x, int y, int count) {
    // With more than half of a block's cells, the room is its largest piece.
    if (2 * count <= kBlock * kBlock) return;
    float& swelling = wind[kSwell][wind.block_at(x, y)];
    swelling = std::min<float>(swelling + kBlastSwell, kMostPressure);
    wake(wind, {tile_of(x), tile_of(y)});
    woke = true;
  });
  return woke;
}

}  // namespace pixelcore::air
