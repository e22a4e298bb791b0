// A block depends on its own cells alone, so threads cannot change the result.
#include "rendering/medium.hpp"

#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::rendering {
namespace {

// What passes when so many of a block's four lines are blocked. It is less than their true share,
// or a thin wall that slants from one block into the next would let a quarter through.
constexpr Level kOpenings[] = {kWhole, 46'000, 19'000, 5'000, 0};

// Each entry lets 127/128 of the one before it through.
constexpr auto kTints = [] {
  std::array<Level, 513> tints{kWhole};
  for (std::size_t n = 1; n < tints.size(); ++n) {
    tints[n] = static_cast<Level>(tints[n - 1] * 127 / 128);
  }
  return tints;
}();

// The fields of `Optics` are added up at once, as the lanes of one number.
using Packed = std::uint64_t;
constexpr Packed kOpaqueLane = Packed{0xFF} << 48;

struct Contents {
  std::array<Level, 3> tint;
  Level open_x, open_y;
  int opaque, dense;
};

Contents contents_of(const Optics* optics, const std::uint8_t* material, std::ptrdiff_t stride) {
  Packed sum = 0, columns[kBlock] = {};
  int blocked_rows = 0, blocked_columns = 0;
  for (int y = 0; y < kBlock; ++y) {
    Packed row = 0;
    for (int x = 0; x < kBlock; ++x) {
      const auto cell = std::bit_cast<Packed>(optics[material[y * stride + x]]);
      row += cell;
      columns[x] |= cell;
    }
    blocked_rows += (row & kOpaqueLane) != 0;
    sum += row;
  }
  for (const Packed column : columns) blocked_columns += (column & kOpaqueLane) != 0;
  const auto total = std::bit_cast<Optics>(sum);
  const auto tint = [&](int c) { return kTints[(total.depth[c] + 64) >> 7]; };
  return {{tint(0), tint(1), tint(2)},
          kOpenings[blocked_rows],
          kOpenings[blocked_columns],
          total.opaque,
          total.dense};
}

// A block that hangs over the window's edge reads the border, whose material is air.
void survey_row(const Cells& cells, const Palette& palette, const Optics* optics, Spot first,
                const Medium& medium) {
  const Spot corner = {first.x * kBlock, first.y * kBlock};
  const std::uint8_t* material = cells.material + cells.index(corner.x, corner.y);
  std::uint8_t differences = 0;
  for (int x = 0; x < kTile; ++x) {
    for (int y = 0; y < kBlock; ++y) differences |= material[y * cells.stride + x] ^ material[0];
  }
  LightSums lights;
  const bool shining = sum_lights(cells, palette, corner, lights);
  std::array<Contents, kTileBlocks> blocks;
  for (int n = 0; n < kTileBlocks; ++n) {
    blocks[n] = n == 0 || differences ? contents_of(optics, material + n * kBlock, cells.stride)
                                      : blocks[0];
  }
  const auto set = [&](const Sheet& sheet, auto value_at) {
    Level* row = &sheet.at(first.x, first.y);
    for (int n = 0; n < kTileBlocks; ++n) row[n] = static_cast<Level>(value_at(n));
  };
  set(medium.open_x, [&](int n) { return blocks[n].open_x; });
  set(medium.open_y, [&](int n) { return blocks[n].open_y; });
  set(medium.spill, [&](int n) {
    const bool glows = lights[n][0] | lights[n][1] | lights[n][2];
    return glows ? kWhole : (kBlock * kBlock - blocks[n].opaque) * kWhole / (kBlock * kBlock);
  });
  // Only the face of dense matter shines, so one row of lava gives as much light as four.
  std::array<int, kTileBlocks> gains{};
  for (int n = 0; shining && n < kTileBlocks; ++n) {
    gains[n] = kEmissionGain * 16 / std::max(blocks[n].dense, kBlock);
  }
  for (int c = 0; c < 3; ++c) {
    set(medium.tint[c], [&](int n) { return blocks[n].tint[c]; });
    set(medium.emission[c],
        [&](int n) { return std::min(lights[n][c] * gains[n] / 16, kBrightest); });
  }
}

}  // namespace

void survey(const Cells& cells, const Palette& palette, const Optics* optics,
            View2D<const bool> wanted, const Medium& medium) {
  parallel_for(cells.threads, wanted.height, [&](int tile_y) {
    const bool* flags = wanted.row(tile_y);
    if (std::find(flags, flags + wanted.width, true) == flags + wanted.width) return;
    with_widest_vectors(cells.vectors, [&] {
      const int top = tile_y * kTileBlocks;
      for (int y = top; y < top + kTileBlocks && y * kBlock < cells.height; ++y) {
        for (int x = 0; x < wanted.width; ++x) {
          if (flags[x]) survey_row(cells, palette, optics, {x * kTileBlocks, y}, medium);
        }
      }
    });
  });
}

}  // namespace pixelcore::rendering
