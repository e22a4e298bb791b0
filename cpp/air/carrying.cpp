// The wind moves cells by whole steps. Each cell rounds its step by a threshold that starts from
// its shade and runs evenly through all values, so it keeps pace with the wind, and a wisp stays
// thin.
//
// It runs on one thread. Cells that head for an earlier place in reading order go first, in that
// order, and then the others backward. So a cloud moves as one, and no cell moves twice.
#include <cstdlib>

#include "air/kernels.hpp"
#include "grid/widest.hpp"

namespace pixelcore::air {
namespace {

// What a shade and a tick add to the thresholds, which count 256ths of a cell.
constexpr int kShadeStrideX = 16, kShadeStrideY = 80, kTickStrideX = 159, kTickStrideY = 105;
constexpr int kPerSubcell = kPace / kSubcells;
// Powder takes off where the wind times its drag is this fast, in subcells a tick.
constexpr int kLiftingSpeed = 80;
constexpr int kLiftingOdds = 4;  // the excess over this is its chance, out of 256
constexpr int kHop = 160;        // the least speed with which it leaves the ground
constexpr int kCatchUp = 6;      // a particle with full drag gains this part of what it lacks
constexpr int kLeastGust = 3, kLongestGust = 48;  // in cells

struct Step {
  std::int16_t x, y;
  std::int8_t dx, dy;
};

inline int felt(int velocity, int drag) { return velocity * drag / (kFullDrag * kPerSubcell); }

inline int rounded(int subcells, int threshold) {
  const int cells = (std::abs(subcells) + (threshold & 255)) >> 8;
  return subcells < 0 ? -cells : cells;
}

// `rounded(felt(...))` for a row of a tile, in 16 bits.
inline void round_row(const std::int16_t* velocities, const std::uint16_t* drags,
                      const std::uint8_t* looks, int stride, int phase,
                      std::int8_t* __restrict steps) {
  for (int n = 0; n < kTile; ++n) {
    const auto speed = static_cast<std::uint16_t>(std::abs(velocities[n]) * 8);
    const auto drag = static_cast<std::uint16_t>(drags[n] * 8);
    const auto subcells = static_cast<std::uint16_t>(std::uint32_t{speed} * drag >> 16);
    const auto threshold = static_cast<std::uint8_t>((looks[n] & kShade) * stride + phase);
    const auto cells =
        static_cast<std::int8_t>(static_cast<std::uint16_t>(subcells + threshold) >> 8);
    steps[n] = static_cast<std::int8_t>(velocities[n] < 0 ? -cells : cells);
  }
}

// The wind in the cells of one row of a tile's blocks.
struct Strip {
  std::ptrdiff_t block = -1;
  std::int16_t u[kTile], v[kBlock][kTile];
  std::uint32_t reached[kBlock];
};

class Carrying {
 public:
  Carrying(const Cells& cells, Traits traits, const Wind& wind, std::int64_t tick)
      : cells_(cells),
        traits_(traits),
        wind_(wind),
        phase_x_(static_cast<int>(tick & 255) * kTickStrideX),
        phase_y_(static_cast<int>(tick & 255) * kTickStrideY),
        strips_(cells.tiles.width) {
    for (int id = 1; id < cells.rules.count; ++id) {
      if (cells.rules[id].state == kGas && traits[id].drag != kFullDrag)
        laggards_.push_back(static_cast<std::uint8_t>(id));
    }
  }

  // Lists the steps of one row of a tile.
  void plan(int left, int y) {
    const auto first = cells_.index(left, y);
    const std::int8_t* const ranks = cells_.rank + first;
    const std::uint8_t* const motions = cells_.motion + first;
    const std::int8_t* const above = ranks - cells_.stride;
    const std::int8_t air = cells_.rules.air_rank, top_gas = cells_.rules.top_gas_rank;
    std::uint8_t gas[kTile], powder[kTile];
    for (int n = 0; n < kTile; ++n) {
      gas[n] = (ranks[n] <= top_gas) & (ranks[n] != air);
      powder[n] = (ranks[n] < kTerrain) & (motions[n] < kFluid) & (above[n] <= top_gas);
    }
    for (std::uint32_t rest = packed(powder); rest; rest &= rest - 1) {
      plan_powder(left + std::countr_zero(rest), y);
    }
    if (const std::uint32_t gases = packed(gas)) plan_gas(left, y, gases);
  }

  std::vector<Grain> carry_out() {
    for (const Step step : forward_) take(step);
    for (auto step = backward_.rbegin(); step != backward_.rend(); ++step) take(*step);
    for (const Grain& grain : lifted_) {
      cells_.put(grain.x / kSubcells, grain.y / kSubcells, cells_.air());
    }
    return std::move(lifted_);
  }

 private:
  // The velocities of `Wind::at` in a row of blocks, for all four rows of cells.
  void spread(Strip& strip, int left, int y) const {
    const std::ptrdiff_t first = strip.block = wind_.block_at(left, y);
    const float *const u = wind_[kU] + first, *const v = wind_[kV] + first;
    const float* const below = v + wind_.pitch();
    std::uint64_t across[kBlocks] = {}, down[kBlocks];
    for (int cell = 0; cell < kBlock; ++cell) {
      // A word holds the four cells of a block's row.
      std::uint32_t rows = 0;
      for (int n = 0; n < kBlocks; ++n) {
        across[n] |= std::uint64_t{static_cast<std::uint16_t>(Wind::between(u[n], u[n + 1], cell))}
                     << 16 * cell;
        const std::uint32_t one = static_cast<std::uint16_t>(Wind::between(v[n], below[n], cell)),
                            two = one | one << 16;
        down[n] = two | std::uint64_t{two} << 32;
      }
      for (int n = 0; n < kBlocks; ++n)
        rows |= (wind_.pieces.data[first + n] >> 4 * cell & 15u) << 4 * n;
      std::memcpy(strip.v[cell], down, sizeof down);
      strip.reached[cell] = rows;
    }
    std::memcpy(strip.u, across, sizeof across);
  }

  // A short step is listed only if it starts into air, which spares most cells of a thick cloud.
  void plan_gas(int left, int y, std::uint32_t gases) {
    Strip& strip = strips_[left / kTile];
    if (strip.block != wind_.block_at(left, y)) spread(strip, left, y);
    const auto first = cells_.index(left, y);
    const std::uint8_t *const ids = cells_.material + first, *const looks = cells_.look + first;
    std::uint16_t drags[kTile];
    std::fill_n(drags, kTile, kFullDrag);
    for (const std::uint8_t id : laggards_) {
      const auto drag = static_cast<std::uint16_t>(traits_[id].drag);
      for (int n = 0; n < kTile; ++n) drags[n] = ids[n] == id ? drag : drags[n];
    }
    std::int8_t dx[kTile], dy[kTile];
    round_row(strip.u, drags, looks, kShadeStrideX, phase_x_, dx);
    round_row(strip.v[y % kBlock], drags, looks, kShadeStrideY, phase_y_, dy);
    const std::int8_t *const ranks = cells_.rank + first, air = cells_.rules.air_rank;
    const std::int8_t *const above = ranks - cells_.stride, *const below = ranks + cells_.stride;
    std::uint8_t goes[kTile], early[kTile];
    for (int n = 0; n < kTile; ++n) {
      const auto length = static_cast<std::int8_t>(std::abs(dx[n]) + std::abs(dy[n]));
      goes[n] = (length >= kLeastGust) | ((dx[n] < 0) & (ranks[n - 1] == air)) |
                ((dx[n] > 0) & (ranks[n + 1] == air)) | ((dy[n] < 0) & (above[n] == air)) |
                ((dy[n] > 0) & (below[n] == air));
      early[n] = (dy[n] < 0) | ((dy[n] == 0) & (dx[n] < 0));
    }
    const std::uint32_t going = gases & strip.reached[y % kBlock] & packed(goes),
                        forward = packed(early);
    const auto list = [&](std::uint32_t rest, std::vector<Step>& steps) {
      for (; rest; rest &= rest - 1) {
        const int n = std::countr_zero(rest);
        steps.push_back(
            {static_cast<std::int16_t>(left + n), static_cast<std::int16_t>(y), dx[n], dy[n]});
      }
    };
    list(going & forward, forward_);
    list(going & ~forward, backward_);
  }

  // A strong wind makes a particle of it. A gentle one only makes it drift as it falls.
  void plan_powder(int x, int y) {
    const auto i = cells_.index(x, y);
    const bool falls = cells_.is_gas(i + cells_.stride);
    const Velocity velocity = wind_.at(x, y - 1);
    const int drag = traits_[cells_.material[i]].drag;
    const int vx = felt(velocity.x, drag), vy = felt(velocity.y, drag);
    const int excess = std::abs(vx) + std::max(-vy, 0) - kLiftingSpeed;
    const int roll =
        ((cells_.look[i] & kShade) * kShadeStrideY + phase_x_ + x * kTickStrideY) & 255;
    if (excess > 0 && (falls || roll < excess / kLiftingOdds)) {
      const int down = (cells_.motion[i] & kSpeed) * (kSubcells / kSpeedUnits);
      lifted_.push_back(
          grain_of(cells_.get(x, y), x, y, vx / 2, falls ? down : -kHop - std::abs(vx) / 4));
    } else if (falls) {
      const int threshold = (cells_.look[i] & kShade) * kShadeStrideX + phase_x_;
      if (const int dx = rounded(vx, threshold)) {
        (dx < 0 ? forward_ : backward_)
            .push_back({static_cast<std::int16_t>(x), static_cast<std::int16_t>(y),
                        static_cast<std::int8_t>(dx), 0});
      }
    }
  }

  // It goes through gas, never across a corner, to the last air on its way. A gust that finds none
  // goes on to the first, or a thick cloud could only be worn away at its edge.
  void take(Step step) const {
    const int across = std::abs(step.dx), down = std::abs(step.dy);
    Spot at{step.x, step.y}, to = at;
    const int length = across + down, reach = length < kLeastGust ? length : kLongestGust;
    if (length == 1) {
      to = {at.x + step.dx, at.y + step.dy};
      if (cells_.is_air(cells_.index(to.x, to.y))) swap(at, to);
      return;
    }
    for (int a = 0, d = 0; a + d < length || (a + d < reach && to.x == step.x && to.y == step.y);) {
      if ((2 * a + 1) * down < (2 * d + 1) * across) {
        ++a, at.x += step.dx < 0 ? -1 : 1;
      } else {
        ++d, at.y += step.dy < 0 ? -1 : 1;
      }
      const auto i = cells_.index(at.x, at.y);
      if (!cells_.is_gas(i)) break;
      if (cells_.is_air(i)) to = at;
    }
    if (to.x != step.x || to.y != step.y) swap({step.x, step.y}, to);
  }

  // A swap within a tile leaves its marks of `kContents` true, and so can skip `Cells::put`.
  void swap(Spot from, Spot to) const {
    if ((from.x ^ to.x) >= kTile || (from.y ^ to.y) >= kTile) {
      return swap_cells(cells_, from, to);
    }
    const auto a = cells_.index(from.x, from.y), b = cells_.index(to.x, to.y);
    const auto trade = [=](auto*... planes) { (std::swap(planes[a], planes[b]), ...); };
    cells_.tiles.at(tile_of(to.x), tile_of(to.y)) |= kMoved;
    trade(cells_.material, cells_.look, cells_.rank, cells_.motion, cells_.heat);
  }

  const Cells& cells_;
  Traits traits_;
  const Wind& wind_;
  int phase_x_, phase_y_;
  std::vector<Strip> strips_;           // for each column of tiles
  std::vector<std::uint8_t> laggards_;  // the gases without full drag
  std::vector<Step> forward_, backward_;
  std::vector<Grain> lifted_;
};

}  // namespace

std::vector<Grain> carry(const Cells& cells, Traits traits, const Wind& wind, std::int64_t tick,
                         std::span<const Spot> tiles, std::span<Grain> grains) {
  for (Grain& grain : grains) {
    const Velocity velocity = wind.at(grain.x / kSubcells, grain.y / kSubcells);
    const auto gain = [drag = traits[grain.material].drag](int air, std::int16_t& own) {
      own += static_cast<std::int16_t>(shortfall(air / kPerSubcell, own) * drag /
                                       (kFullDrag * kCatchUp));
    };
    gain(velocity.x, grain.vx);
    gain(velocity.y, grain.vy);
  }
  Carrying carrying(cells, traits, wind, tick);
  return with_widest_vectors(cells.vectors, [&] {
    for (std::size_t first = 0, end = 0; first < tiles.size(); first = end) {
      const int row = tiles[first].y;
      while (end < tiles.size() && tiles[end].y == row) ++end;
      for (int y = row * kTile; y < std::min((row + 1) * kTile, cells.height); ++y) {
        for (std::size_t n = first; n < end; ++n) carrying.plan(tiles[n].x * kTile, y);
      }
    }
    return carrying.carry_out();
  });
}

}  // namespace pixelcore::air
