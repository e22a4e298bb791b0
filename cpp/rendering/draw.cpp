// A pixel depends on its place and on the cells near it, never on what else is being drawn, so any
// part of a picture is the same as that part of the whole. Each step runs along one row of a tile,
// in loops that compilers turn into vector code.
#include "rendering/draw.hpp"

#include <cstring>

#include "grid/threads.hpp"
#include "grid/widest.hpp"
#include "rendering/lighting.hpp"
#include "rendering/plumes.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kRowBytes = kTile * 4;
using Wide = std::array<std::uint16_t, kRowBytes>;

// A gain scales a cell's colour, in 128ths. This one leaves the colour as it is.
constexpr int kEvenGain = 128;
// Light brightens even a black pixel as if it were this grey, so that a glow shows in empty air.
constexpr int kHaze = 80;
constexpr int kGrainAlpha = 216;

constexpr Row kOpaque = [] {
  Row row{};
  for (int x = 0; x < kTile; ++x) row[x * 4 + 3] = 255;
  return row;
}();

void put(Row& row, int x, Rgba colour) { std::memcpy(&row[x * 4], &colour, 4); }

Row spread(const std::array<std::uint8_t, kTile>& values) {
  Row row;
  for (int x = 0; x < kTile; ++x) {
    const std::uint32_t four = values[x] * 0x01010101u;
    std::memcpy(&row[x * 4], &four, 4);
  }
  return row;
}

// The weight, in eighths, of the later of the two nodes that a cell lies between.
int later_weight(int cell) { return 2 * ((cell + 2) % kBlock) + 1; }

class TilePainter {
 public:
  TilePainter(const Cells& cells, const Palette& palette, const Scenery& scenery,
              const Layers& layers, Spot tile, const Lighting& lighting)
      : cells_(cells),
        palette_(palette),
        scenery_(scenery),
        layers_(layers),
        left_(tile.x * kTile),
        first_(std::max(layers.corner.x - left_, 0)),
        end_(std::min(layers.corner.x + layers.picture.width - left_, kTile)),
        shines_(lighting.shines(tile)) {
    const Nodes nodes = lighting.around(tile);
    std::uint8_t light = 0, dark = 0;
    for (const auto& row : nodes) {
      for (const Rgba& node : row) {
        light |= node[0] | node[1] | node[2];
        dark |= node[3];
      }
    }
    hazy_ = find_plumes(cells, palette, tile, plumes_);
    lit_ = light;
    shaded_ = light | dark;
    for (int y = 0; shaded_ && y < kNodes; ++y) {
      // The four channels are weighed at once, as the lanes of one number.
      std::uint16_t channels[kNodes * 4];
      for (int i = 0; i < kNodes * 4; ++i) channels[i] = nodes[y][i / 4][i % 4];
      std::uint64_t wide[kNodes];
      std::memcpy(wide, channels, sizeof wide);
      for (int x = 0; x < kTile; ++x) {
        const int node = (x + 2) / kBlock, weight = later_weight(x);
        const std::uint64_t sum = wide[node] * (8 - weight) + wide[node + 1] * weight;
        std::memcpy(&along_[y][x * 4], &sum, sizeof sum);
      }
    }
  }

  void draw_row(int y) const {
    Row row = backdrop(y), light{};
    if (shaded_) light = light_at(y);
    const auto start = cells_.index(left_, y);
    std::uint8_t matter = 0;
    for (int x = 0; x < kTile; ++x) matter |= cells_.material[start + x];
    if (hazy_) lay_plumes(row, y);
    if (matter || palette_.colours[0][3]) lay_matter(row, light, y);
    if (lit_) add_light(row, light, start);
    for (int i = 0; i < kRowBytes; ++i) row[i] |= kOpaque[i];
    std::memcpy(&pixel(layers_.picture, first_, y), &row[first_ * 4], (end_ - first_) * 4);
  }

 private:
  template <class T>
  T& pixel(const View2D<T>& layer, int x, int y) const {
    return layer.at(left_ + x - layers_.corner.x, y - layers_.corner.y);
  }

  Row backdrop(int y) const {
    const auto& sheet = scenery_.sheet;
    std::int64_t line = cells_.top + y - scenery_.top;
    if (line < 0) line &= kSceneryRepeat - 1;
    if (line >= sheet.height) {
      line = sheet.height - kSceneryRepeat + (line - sheet.height) % kSceneryRepeat;
    }
    const auto column = ((cells_.left + left_) % sheet.width + sheet.width) % sheet.width;
    Row row;
    std::memcpy(&row, &sheet.at(static_cast<int>(column), static_cast<int>(line)), kRowBytes);
    for (int x = first_; layers_.props.data && x < end_; ++x) {
      const Rgba& prop = pixel(layers_.props, x, y);
      for (int c = 0; prop[3] && c < 3; ++c) {
        row[x * 4 + c] = Palette::mixed(row[x * 4 + c], prop[c], prop[3]);
      }
    }
    return row;
  }

  Row light_at(int y) const {
    const int node = (y % kTile + 2) / kBlock;
    const auto weight = static_cast<std::uint16_t>(later_weight(y));
    Row light;
    for (int i = 0; i < kRowBytes; ++i) {
      const auto sum = along_[node][i] * (8 - weight) + along_[node + 1][i] * weight;
      light[i] = static_cast<std::uint8_t>(static_cast<std::uint16_t>(sum) >> 6);
    }
    return light;
  }

  // Light comes from above and a little from the left.
  std::array<std::uint8_t, kTile> gains(std::ptrdiff_t start, const Row& light) const {
    const auto down = cells_.stride;
    const std::int8_t top_gas = cells_.rules.top_gas_rank;
    const std::int8_t* rank = cells_.rank + start;
    const std::uint8_t* motion = cells_.motion + start;
    std::array<std::uint8_t, kTile> gain;
    for (int x = 0; x < kTile; ++x) {
      const auto open = [&](std::ptrdiff_t step, std::uint8_t amount) -> std::uint8_t {
        return motion[x + step] & kFluid ? amount : 0;
      };
      const auto gas = [&](std::ptrdiff_t step, std::uint8_t amount) -> std::uint8_t {
        return rank[x + step] <= top_gas ? amount : 0;
      };
      const std::uint8_t depth = light[x * 4 + 3] >> 1;
      const std::uint8_t firm = kEvenGain + open(-down, 18) + open(-2 * down, 9) + open(-1, 5) -
                                open(down, 22) - open(2 * down, 10) - open(1, 9) -
                                (rank[x] == kTerrain ? depth - (depth >> 2) : 0);
      const std::uint8_t liquid =
          kEvenGain + gas(-down, 38) + gas(-2 * down, 12) + gas(-4 * down, 6);
      const std::uint8_t fluid = rank[x] <= top_gas ? kEvenGain : liquid;
      gain[x] = motion[x] & kFluid ? fluid : firm;
    }
    return gain;
  }

  bool has_own_colours(int y) const {
    if (!layers_.own.data) return false;
    std::uint32_t any = 0;
    for (int x = first_; x < end_; ++x)
      any |= std::bit_cast<std::uint32_t>(pixel(layers_.own, x, y));
    return any;
  }

  void lay_matter(Row& row, const Row& light, int y) const {
    const auto start = cells_.index(left_, y);
    const std::uint8_t *material = cells_.material + start, *look = cells_.look + start;
    auto gain = gains(start, light);
    Row colours;
    for (int x = 0; x < kTile; ++x) {
      put(colours, x, palette_.colours[material[x] << 8 | look[x]]);
    }
    std::int8_t firmest = 0;
    for (int x = 0; x < kTile; ++x) firmest = std::max(firmest, cells_.rank[start + x]);
    if (shines_ || (firmest >= kTerrain && has_own_colours(y))) {
      for (int x = first_; x < end_; ++x) {
        const int heat = cells_.heat[start + x];
        const bool is_fixed = layers_.own.data && cells_.is_fixed(start + x);
        const Rgba own = is_fixed ? pixel(layers_.own, x, y) : Rgba{};
        if (!own[3] && heat < kFirstGlow && !palette_.finishes[material[x]].dimming) continue;
        put(colours, x, palette_.colour(material[x], look[x], heat, own));
        // The user's own image is shaded already, so its edges are not lit again.
        if (own[3]) gain[x] = kEvenGain;
      }
    }
    std::array<std::uint8_t, kTile> opacity;
    for (int x = 0; x < kTile; ++x) opacity[x] = colours[x * 4 + 3];
    const Row alphas = spread(opacity), factors = spread(gain);
    for (int i = 0; i < kRowBytes; ++i) {
      const std::uint8_t sheen = std::max<std::uint8_t>(factors[i], kEvenGain) - kEvenGain;
      const auto scaled = static_cast<std::uint16_t>(colours[i] * factors[i]) >> 7;
      const auto shaded =
          std::min<std::int16_t>(static_cast<std::int16_t>(scaled + (sheen >> 1)), 255);
      row[i] = Palette::mixed(row[i], static_cast<std::uint8_t>(shaded), alphas[i]);
    }
  }

  void lay_plumes(Row& row, int y) const {
    const Row& plume = plumes_[y % kTile];
    const std::int8_t* rank = cells_.rank + cells_.index(left_, y);
    std::array<std::uint8_t, kTile> opacity, gas;
    for (int x = 0; x < kTile; ++x) {
      opacity[x] = plume[x * 4 + 3];
      gas[x] = rank[x] <= cells_.rules.top_gas_rank ? 0xFF : 0;
    }
    const Row alphas = spread(opacity), shows = spread(gas);
    for (int i = 0; i < kRowBytes; ++i) {
      const int sum = Palette::mixed(row[i], 0, alphas[i] & shows[i]) + (plume[i] & shows[i]);
      row[i] =
          static_cast<std::uint8_t>(std::min<std::int16_t>(static_cast<std::int16_t>(sum), 255));
    }
  }

  void add_light(Row& row, const Row& light, std::ptrdiff_t start) const {
    std::array<std::uint8_t, kTile> shares;
    for (int x = 0; x < kTile; ++x) {
      shares[x] =
          static_cast<std::uint8_t>(palette_.finishes[cells_.material[start + x]].reflectance);
    }
    const Row reflectance = spread(shares);
    for (int i = 0; i < kRowBytes; ++i) {
      const std::uint16_t caught = static_cast<std::uint16_t>(light[i] * reflectance[i]) >> 8;
      const auto added = static_cast<std::uint16_t>(caught * ((row[i] >> 1) + kHaze)) >> 7;
      row[i] = static_cast<std::uint8_t>(
          std::min<std::int16_t>(static_cast<std::int16_t>(row[i] + added), 255));
    }
  }

  const Cells& cells_;
  const Palette& palette_;
  const Scenery& scenery_;
  const Layers& layers_;
  const int left_, first_, end_;  // the tile's first column, and its part inside the picture
  const bool shines_;
  bool hazy_, lit_, shaded_;
  Plumes plumes_;
  std::array<Wide, kNodes> along_;  // each row of nodes, spread along the cells
};

void draw_tile(const Cells& cells, const Palette& palette, const Scenery& scenery,
               const Layers& layers, Spot tile, const Lighting& lighting) {
  with_widest_vectors(cells.vectors, [&] {
    const TilePainter painter(cells, palette, scenery, layers, tile, lighting);
    const int bottom = std::min((tile.y + 1) * kTile, layers.corner.y + layers.picture.height);
    for (int y = std::max(tile.y * kTile, layers.corner.y); y < bottom; ++y) painter.draw_row(y);
  });
}

void draw_grains(const Palette& palette, std::span<const Grain> grains, View2D<const bool> wanted,
                 const Layers& layers) {
  for (const Grain& grain : grains) {
    const int x = grain.x / kSubcells, y = grain.y / kSubcells;
    const int column = x - layers.corner.x, row = y - layers.corner.y;
    if (!wanted.at(x / kTile, y / kTile) || !layers.picture.contains(column, row)) continue;
    const Rgba colour = palette.colour(grain.material, grain.look, grain.heat);
    Rgba& pixel = layers.picture.at(column, row);
    // A flying grain is drawn nearly opaque, since one drop as clear as a pool would not show.
    pixel = Palette::mixed(pixel, {colour[0], colour[1], colour[2], 255},
                           std::max<int>(colour[3], kGrainAlpha));
  }
}

}  // namespace

void draw(const Cells& cells, const Palette& palette, const Scenery& scenery,
          std::span<const Grain> grains, View2D<const bool> wanted, const Layers& layers) {
  const Spot corner = layers.corner;
  const Spot end = {corner.x + layers.picture.width, corner.y + layers.picture.height};
  std::vector<Spot> tiles;
  for (int y = corner.y / kTile; y * kTile < end.y; ++y) {
    for (int x = corner.x / kTile; x * kTile < end.x; ++x) {
      if (wanted.at(x, y)) tiles.push_back({x, y});
    }
  }
  if (tiles.empty()) return;

  const Lighting lighting(cells, palette, grains, tiles);
  constexpr std::size_t kTilesInJob = 16;
  const auto jobs = static_cast<int>((tiles.size() + kTilesInJob - 1) / kTilesInJob);
  parallel_for(cells.threads, jobs, [&](int job) {
    const std::size_t first = job * kTilesInJob;
    for (std::size_t n = first; n < std::min(first + kTilesInJob, tiles.size()); ++n) {
      draw_tile(cells, palette, scenery, layers, tiles[n], lighting);
    }
  });
  draw_grains(palette, grains, wanted, layers);
}

}  // namespace pixelcore::rendering
