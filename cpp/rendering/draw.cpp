// A pixel depends on its place and on the cells near it, never on what else is being drawn, so any
// part of a picture is the same as that part of the whole. Each step runs along one row of a tile,
// in loops that compilers turn into vector code.
#include "rendering/draw.hpp"

#include <cstring>

#include "grid/prefetch.hpp"
#include "grid/threads.hpp"
#include "grid/widest.hpp"
#include "rendering/glow.hpp"
#include "rendering/plumes.hpp"

namespace pixelcore::rendering {
namespace {

// A gain scales a cell's colour, in 128ths. This one leaves the colour as it is.
constexpr int kEvenGain = 128;
// Light brightens even a black pixel as if it were this grey, so that a glow shows in empty air.
constexpr int kHaze = 80;
constexpr int kGrainAlpha = 216;
// The 256ths of the light on it that are added to a fluid cell and to a firm one, so that beams
// show against a dark sky.
constexpr std::uint32_t kFluidScatter = 56, kFirmScatter = 12;
// Firm matter also reflects this many 128ths more of the light, so that a face stands out.
constexpr std::uint32_t kFaceGain = 56;
// A clear pixel takes a quarter of the hue of the light on it.
constexpr int kHueShift = 10;

// Past the edge of the field, which is the window's or is out of the picture, its last block
// repeats.
Rgba light_on(const LightField& field, int block_x, int block_y) {
  return field.blocks.at(std::clamp(block_x - field.corner.x, 0, field.blocks.width - 1),
                         std::clamp(block_y - field.corner.y, 0, field.blocks.height - 1));
}

Nodes light_around(const LightField& field, Spot tile) {
  const Spot first = {tile.x * kTileBlocks - 1, tile.y * kTileBlocks - 1};
  const int column = first.x - field.corner.x;
  Nodes nodes;
  for (int y = 0; y < kNodes; ++y) {
    if (column >= 0 && column + kNodes <= field.blocks.width) {
      const int row = std::clamp(first.y + y - field.corner.y, 0, field.blocks.height - 1);
      std::memcpy(&nodes[y], &field.blocks.at(column, row), sizeof nodes[y]);
    } else {
      for (int x = 0; x < kNodes; ++x) nodes[y][x] = light_on(field, first.x + x, first.y + y);
    }
  }
  return nodes;
}

Channel lit(Channel colour, Channel ambient, Channel light) {
  return scaled(colour, weight_of(capped_sum(ambient, light)), 8);
}

class TilePainter {
 public:
  TilePainter(const Cells& cells, const Palette& palette, const Scenery& scenery,
              const Layers& layers, const Lighting& lighting, Spot tile, const Glow& glow)
      : cells_(cells),
        palette_(palette),
        scenery_(scenery),
        layers_(layers),
        lighting_(lighting),
        left_(tile.x * kTile),
        first_(std::max(layers.corner.x - left_, 0)),
        end_(std::min(layers.corner.x + layers.picture.width - left_, kTile)),
        shines_(glow.shines(tile)) {
    const int width = std::max(scenery.sheet.width, 1);
    sheet_column_ = static_cast<int>(((cells.left + left_) % width + width) % width);
    hazy_ = glow.near_gas(tile) && find_plumes(cells, palette, tile, plumes_);
    const Nodes nodes = glow.around(tile);
    std::uint32_t any = 0;
    for (const auto& row : nodes) {
      for (const Rgba& node : row) any |= std::bit_cast<std::uint32_t>(node);
    }
    glowing_ = any & ~kAlpha;
    shaded_ = any;
    if (shaded_) glow_.set(nodes);
    if (lighting.field.blocks.data) light_.set(light_around(lighting.field, tile));
  }

  void draw_row(int y) const {
    const auto start = cells_.index(left_, y);
    // A tile's rows are too short for the processor to see what comes next.
    if (left_ + 3 * kTile <= layers_.corner.x + layers_.picture.width) {
      const auto next = start + 2 * kTile;
      prefetch(cells_.material + next, cells_.look + next, cells_.rank + next,
               cells_.motion + next);
      prefetch(&pixel(layers_.picture, kTile + kTile / 2, y),
               &pixel(layers_.picture, 2 * kTile, y));
      if (shines_) prefetch(cells_.heat + start + kTile);
    }
    Row row, glow;
    lay_scenery(row, y);
    if (Row props; read_layer(props, layers_.props, y)) lay_over(row, props);
    if (shaded_) glow_.read(glow, y);
    std::uint8_t matter = 0;
    for (int x = 0; x < kTile; ++x) matter |= cells_.material[start + x];
    if (hazy_) lay_plumes(row, y);
    PerCell<std::uint32_t> ambient;
    const bool is_dark = lighting_.field.blocks.data;
    if (is_dark) ambient.fill(lighting_.ambient);
    if (matter || palette_.colours[0][3]) {
      const MatterRow cells(cells_, palette_, start, shines_);
      lay_matter(row, cells, glow, y);
      if (is_dark && shines_) cells.brighten(ambient);
    }
    if (glowing_) add_glow(row, glow, start);
    if (is_dark) add_light(row, ambient, y);
    Rgba* target = &pixel(layers_.picture, first_, y);
    if (end_ - first_ == kTile) {
      std::memcpy(target, &row, sizeof row);
    } else {
      std::memcpy(target, &row[first_ * 4], (end_ - first_) * 4);
    }
  }

 private:
  template <class T>
  T& pixel(const View2D<T>& layer, int x, int y) const {
    return layer.at(left_ + x - layers_.corner.x, y - layers_.corner.y);
  }

  // Gives whether the layer has anything in this row. It is transparent outside the picture.
  bool read_layer(Row& row, const View2D<const Rgba>& layer, int y) const {
    if (!layer.data) return false;
    const auto* source = reinterpret_cast<const std::uint8_t*>(&pixel(layer, first_, y));
    if (end_ - first_ < kTile) {
      row = {};
      std::memcpy(&row[first_ * 4], source, (end_ - first_) * 4);
      return true;
    }
    std::uint32_t any = 0;
    set_pixels(row, [&](int x) {
      any |= load<std::uint32_t>(source, x);
      return load<std::uint32_t>(source, x);
    });
    return any & kAlpha;
  }

  void lay_scenery(Row& row, int y) const {
    const auto& sheet = scenery_.sheet;
    if (!sheet.data) {
      row = {};
      return;
    }
    std::int64_t line = cells_.top + y - scenery_.top;
    if (line < 0) line &= kSceneryRepeat - 1;
    if (line >= sheet.height) {
      line = sheet.height - kSceneryRepeat + (line - sheet.height) % kSceneryRepeat;
    }
    const Rgba* source = &sheet.at(sheet_column_, static_cast<int>(line));
    if (sheet_column_ + 2 * kTile < sheet.width) {
      prefetch(source + kTile + kTile / 2);
      prefetch(source + 2 * kTile);
    }
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(source);
    set_pixels(row, [&](int x) { return load<std::uint32_t>(bytes, x) | kAlpha; });
  }

  // Gives whether any cell of the row shows a colour of its own.
  bool read_own(Row& own, int y) const {
    if (!layers_.own.data) return false;
    const std::int8_t* rank = cells_.rank + cells_.index(left_, y);
    std::int8_t firmest = 0;
    for (int x = 0; x < kTile; ++x) firmest = std::max(firmest, rank[x]);
    if (firmest < kTerrain || !read_layer(own, layers_.own, y)) return false;
    set_pixels(own, [&](int x) { return pixel_of(own, x) & (rank[x] >= kTerrain ? ~0u : 0); });
    return true;
  }

  // Light comes from above and a little from the left.
  void find_gains(PerCell<std::uint8_t>& gain, std::ptrdiff_t start, const Row& glow) const {
    const auto down = cells_.stride;
    const std::int8_t top_gas = cells_.rules.top_gas_rank;
    const std::int8_t* rank = cells_.rank + start;
    const std::uint8_t* motion = cells_.motion + start;
    for (int x = 0; x < kTile; ++x) {
      const auto open = [&](std::ptrdiff_t step, std::uint8_t amount) -> std::uint8_t {
        return motion[x + step] & kFluid ? amount : 0;
      };
      const auto gas = [&](std::ptrdiff_t step, std::uint8_t amount) -> std::uint8_t {
        return rank[x + step] <= top_gas ? amount : 0;
      };
      const std::uint8_t firm = kEvenGain + open(-down, 18) + open(-2 * down, 9) + open(-1, 5) -
                                open(down, 22) - open(2 * down, 10) - open(1, 9);
      const std::uint8_t liquid =
          kEvenGain + gas(-down, 38) + gas(-2 * down, 12) + gas(-4 * down, 6);
      const std::uint8_t fluid = rank[x] <= top_gas ? kEvenGain : liquid;
      gain[x] = motion[x] & kFluid ? fluid : firm;
    }
    if (!shaded_) return;
    for (int x = 0; x < kTile; ++x) {
      const auto depth = static_cast<std::uint8_t>(pixel_of(glow, x) >> 25);
      const auto darkness = static_cast<std::uint8_t>(depth - (depth >> 2));
      gain[x] -= darkness & (rank[x] == kTerrain ? 0xFF : 0);
    }
  }

  void lay_matter(Row& row, const MatterRow& matter, const Row& glow, int y) const {
    const auto start = cells_.index(left_, y);
    Row colours, own, alphas, factors;
    const bool has_own = read_own(own, y);
    matter.colours(colours, has_own ? &own : nullptr);
    PerCell<std::uint8_t> gain;
    find_gains(gain, start, glow);
    if (has_own) {
      // The user's image is shaded already, so its edges are not lit again.
      for (int x = 0; x < kTile; ++x) gain[x] = pixel_of(own, x) & kAlpha ? kEvenGain : gain[x];
    }
    spread(alphas, [&](int x) { return pixel_of(colours, x) >> 24; });
    // The alpha of the matter itself is whole, and no gain changes it.
    set_pixels(colours, [&](int x) { return pixel_of(colours, x) | kAlpha; });
    // Where the gain is above even, half of the excess is added as a sheen.
    Row sheens;
    spread(factors, [&](int x) { return gain[x]; });
    set_pixels(factors, [&](int x) { return (pixel_of(factors, x) & ~kAlpha) | 1u << 31; });
    for (int i = 0; i < kRowBytes; ++i) {
      sheens[i] =
          static_cast<std::uint8_t>(std::max<std::uint8_t>(factors[i], kEvenGain) - kEvenGain);
    }
    const auto shade = [](auto under, auto colour, auto factor, auto sheen, auto alpha) {
      return mixed(under, capped_sum(scaled(colour, factor, 7), sheen >> 1), alpha);
    };
    set_channels(row, shade, row, colours, factors, sheens, alphas);
  }

  void lay_plumes(Row& row, int y) const {
    const std::int8_t* rank = cells_.rank + cells_.index(left_, y);
    const std::int8_t top_gas = cells_.rules.top_gas_rank;
    Row plume, alphas;
    set_pixels(plume, [&](int x) {
      return pixel_of(plumes_[y % kTile], x) & (rank[x] <= top_gas ? ~0u : 0);
    });
    spread(alphas, [&](int x) { return pixel_of(plume, x) >> 24; });
    const auto cover = [](auto under, auto over, auto alpha) {
      return capped_sum(mixed(under, 0, alpha), over);
    };
    set_channels(row, cover, row, plume, alphas);
    // Rounding must not make a hole in the scenery.
    if (scenery_.sheet.data) set_pixels(row, [&](int x) { return pixel_of(row, x) | kAlpha; });
  }

  void add_glow(Row& row, const Row& glow, std::ptrdiff_t start) const {
    PerCell<std::uint32_t> reflectance;
    look_up(reflectance, palette_, cells_.material + start, &Finish::reflectance);
    Row shares;
    set_pixels(shares, [&](int x) { return reflectance[x] * 0x010101; });
    const auto brighten = [](auto under, auto light, auto share) {
      return capped_sum(
          under, scaled(scaled(light, share, 8), static_cast<Channel>((under >> 1) + kHaze), 7));
    };
    set_channels(row, brighten, row, glow, shares);
  }

  // Darkness also hides what is behind the picture, so the fourth channel is turned from opacity
  // into clearness, and dimmed like a colour.
  void add_light(Row& row, const PerCell<std::uint32_t>& ambient, int y) const {
    const std::uint8_t* motion = cells_.motion + cells_.index(left_, y);
    Row light, levels, scatter, gains;
    light_.read(light, y);
    spread(levels, [&](int x) { return ambient[x]; });
    set_pixels(gains, [&](int x) { return motion[x] & kFluid ? 0 : kFaceGain * 0x010101; });
    set_pixels(scatter, [&](int x) {
      return pixel_of(gains, x) ? kFirmScatter * 0x010101 : kFluidScatter * 0x010101;
    });
    const auto flip = [&](int x) { return pixel_of(row, x) ^ kAlpha; };
    const auto shade = [](auto colour, auto level, auto cast, auto share, auto gain) {
      const Channel more = scaled(scaled(colour, cast, 8), gain, 7);
      return capped_sum(lit(colour, level, cast),
                        static_cast<Channel>(more + scaled(cast, share, 8)));
    };
    set_pixels(row, flip);
    Row clearness;
    if (!scenery_.sheet.data) spread(clearness, [&](int x) { return pixel_of(row, x) >> 24; });
    set_channels(row, shade, row, levels, light, scatter, gains);
    if (!scenery_.sheet.data) {
      Row greys;
      spread(greys, [&](int x) { return pixel_of(light, x) >> 24; });
      // A background is dimmed by the grey alone, so the light's hue is laid over where that shows.
      const auto tinge = [](auto colour, auto cast, auto grey, auto clear) {
        const auto hue = static_cast<Channel>(cast > grey ? cast - grey : 0);
        return capped_sum(colour, scaled(hue, clear, kHueShift));
      };
      set_channels(row, tinge, row, light, greys, clearness);
    }
    set_pixels(row, flip);
  }

  const Cells& cells_;
  const Palette& palette_;
  const Scenery& scenery_;
  const Layers& layers_;
  const Lighting& lighting_;
  const int left_, first_, end_;  // the tile's first column, and its part inside the picture
  const bool shines_;
  int sheet_column_;
  bool hazy_, glowing_, shaded_;
  Plumes plumes_;
  Blend glow_, light_;
};

void draw_tile(const Cells& cells, const Palette& palette, const Scenery& scenery,
               const Layers& layers, const Lighting& lighting, Spot tile, const Glow& glow) {
  const int top = std::max(tile.y * kTile, layers.corner.y);
  const int bottom = std::min((tile.y + 1) * kTile, layers.corner.y + layers.picture.height);
  with_widest_vectors(cells.vectors, [&] {
    if (lighting.ambient == 0 && !glow.shines(tile) &&
        light_around(lighting.field, tile) == Nodes{}) {
      const int left = std::max(tile.x * kTile - layers.corner.x, 0);
      const int right = std::min((tile.x + 1) * kTile - layers.corner.x, layers.picture.width);
      for (int y = top; y < bottom; ++y) {
        auto* row = reinterpret_cast<std::uint8_t*>(layers.picture.row(y - layers.corner.y));
        for (int x = left; x < right; ++x) store(row, x, kAlpha);
      }
      return;
    }
    const TilePainter painter(cells, palette, scenery, layers, lighting, tile, glow);
    for (int y = top; y < bottom; ++y) painter.draw_row(y);
  });
}

void draw_grains(const Palette& palette, std::span<const Grain> grains, View2D<const bool> wanted,
                 const Layers& layers, const Lighting& lighting) {
  for (const Grain& grain : grains) {
    const int x = grain.x / kSubcells, y = grain.y / kSubcells;
    const int column = x - layers.corner.x, row = y - layers.corner.y;
    if (!wanted.at(x / kTile, y / kTile) || !layers.picture.contains(column, row)) continue;
    Rgba colour = palette.colour(grain);
    if (lighting.field.blocks.data) {
      const Rgba light = light_on(lighting.field, x / kBlock, y / kBlock);
      const auto level =
          static_cast<Channel>(std::max<int>(lighting.ambient, palette.brightness(grain)));
      for (int c = 0; c < 3; ++c)
        colour[c] = static_cast<std::uint8_t>(lit(colour[c], level, light[c]));
    }
    Rgba& pixel = layers.picture.at(column, row);
    // A flying grain is drawn nearly opaque, since one drop as clear as a pool would not show.
    pixel = Palette::mixed(pixel, {colour[0], colour[1], colour[2], 255},
                           std::max<int>(colour[3], kGrainAlpha));
  }
}

}  // namespace

void draw(const Cells& cells, const Palette& palette, const Scenery& scenery,
          std::span<const Grain> grains, View2D<const bool> wanted, const Layers& layers,
          const Lighting& lighting) {
  const Spot corner = layers.corner;
  const Spot end = {corner.x + layers.picture.width, corner.y + layers.picture.height};
  std::vector<Spot> tiles;
  for (int y = corner.y / kTile; y * kTile < end.y; ++y) {
    for (int x = corner.x / kTile; x * kTile < end.x; ++x) {
      if (wanted.at(x, y)) tiles.push_back({x, y});
    }
  }
  if (tiles.empty()) return;

  // Glow ignores walls, which would show in the dark. So it fades out by half daylight.
  const auto strength = static_cast<std::uint8_t>(std::max(2 * lighting.ambient - 255, 0));
  const Glow glow(cells, palette, grains, tiles, strength);
  constexpr std::size_t kTilesInJob = 16;
  const auto jobs = static_cast<int>((tiles.size() + kTilesInJob - 1) / kTilesInJob);
  parallel_for(cells.threads, jobs, [&](int job) {
    const std::size_t first = job * kTilesInJob;
    for (std::size_t n = first; n < std::min(first + kTilesInJob, tiles.size()); ++n) {
      draw_tile(cells, palette, scenery, layers, lighting, tiles[n], glow);
    }
  });
  draw_grains(palette, grains, wanted, layers, lighting);
}

}  // namespace pixelcore::rendering
