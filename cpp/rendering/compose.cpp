// Each pixel depends on one drawn pixel and one of the background, so threads cannot change it.
#include "rendering/compose.hpp"

#include <vector>

#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kRowsInJob = 32;

// The product of two bytes, over 255 and rounded.
Channel times(Channel a, Channel b) {
  const auto product = static_cast<Channel>(a * b + 128);
  return static_cast<Channel>(static_cast<Channel>(product + (product >> 8)) >> 8);
}

bool is_opaque(const Row& row) {
  std::uint32_t all = kAlpha;
  for (int x = 0; x < kTile; ++x) all &= pixel_of(row, x);
  return all == kAlpha;
}

void multiply_by_alpha(Row& row) {
  Row alphas;
  spread(alphas, [&](int x) { return pixel_of(row, x) >> 24; });
  set_pixels(row, [&](int x) { return pixel_of(row, x) | kAlpha; });
  set_channels(row, [](auto colour, auto alpha) { return times(colour, alpha); }, row, alphas);
}

void divide_by_alpha(Row& row) {
  PerCell<int> pixels;
  for (int x = 0; x < kTile; ++x) pixels[x] = load<int>(row.data(), x);
  for (int shift = 0; shift < 24; shift += 8) {
    for (int x = 0; x < kTile; ++x) {
      const int alpha = pixels[x] >> 24 & 0xFF, colour = pixels[x] >> shift & 0xFF;
      // Numbers this small divide exactly as floats, and only floats divide in vectors. The colour
      // of a clear pixel is zero, and its divisor is made one with no branch.
      const auto divisor = static_cast<float>(alpha | ((alpha - 1) >> 8 & 1));
      const auto straight =
          static_cast<int>(static_cast<float>(colour * 255 + (alpha >> 1)) / divisor);
      pixels[x] ^= (colour ^ straight) << shift;
    }
  }
  set_pixels(row, [&](int x) { return static_cast<std::uint32_t>(pixels[x]); });
}

// Straight alpha cannot add light. So a glow is made as opaque as it is bright, on any background.
void lay(const std::uint8_t* drawn, Row& under) {
  Row over, clear;
  set_pixels(over, [&](int x) {
    const auto pixel = load<std::uint32_t>(drawn, x);
    const std::uint32_t top =
        std::max(std::max(pixel, pixel << 8), std::max(pixel << 16, pixel << 24));
    return (pixel & ~kAlpha) | (top & kAlpha);
  });
  spread(clear, [&](int x) { return ~pixel_of(over, x) >> 24; });
  const auto cover = [](auto top, auto bottom, auto share) {
    return static_cast<Channel>(top + times(bottom, share));
  };
  const bool opaque = is_opaque(under);
  if (!opaque) multiply_by_alpha(under);
  set_channels(under, cover, over, under, clear);
  if (!opaque && !is_opaque(under)) divide_by_alpha(under);
}

void read_background(Row& row, const Background& background, std::ptrdiff_t first, int count) {
  const std::uint8_t* bytes =
      background.bytes + (background.is_plain ? 0 : first * background.channels);
  if (background.is_plain) {
    const std::uint32_t alpha = background.channels == 4 ? bytes[3] : 255;
    const std::uint32_t pixel = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | alpha << 24;
    set_pixels(row, [&](int) { return pixel; });
  } else if (background.channels == 4 && count == kTile) {
    set_pixels(row, [&](int x) { return load<std::uint32_t>(bytes, x); });
  } else if (count == kTile) {
    for (int x = 0; x < kTile; ++x) {
      for (int c = 0; c < 3; ++c) row[x * 4 + c] = bytes[x * 3 + c];
      row[x * 4 + 3] = 255;
    }
  } else {
    row.fill(255);
    for (int x = 0; x < count; ++x) {
      std::memcpy(&row[x * 4], bytes + x * background.channels, background.channels);
    }
  }
}

void compose_row(const Rgba* drawn, const Background& background, View2D<Rgba> picture, int y) {
  if (!background.bytes) {
    std::copy_n(drawn, picture.width, picture.row(y));
    return;
  }
  for (int x = 0; x < picture.width; x += kTile) {
    const int count = std::min(kTile, picture.width - x);
    Row row;
    read_background(row, background, std::ptrdiff_t{y} * picture.width + x, count);
    if (count == kTile) {
      lay(reinterpret_cast<const std::uint8_t*>(drawn + x), row);
      std::memcpy(&picture.at(x, y), &row, sizeof row);
    } else {
      Row last{};
      std::memcpy(&last, drawn + x, count * sizeof(Rgba));
      lay(last.data(), row);
      std::memcpy(&picture.at(x, y), &row, count * sizeof(Rgba));
    }
  }
}

}  // namespace

void compose(const Cells& cells, View2D<const Rgba> drawn, Spot at, int scale,
             const Background& background, View2D<Rgba> picture) {
  const int rows = picture.height / scale;
  const bool fits = scale == 1 && drawn.width == picture.width;
  parallel_for(cells.threads, (rows + kRowsInJob - 1) / kRowsInJob, [&](int job) {
    std::vector<Rgba> line;
    with_widest_vectors(cells.vectors, [&] {
      for (int y = job * kRowsInJob; y < std::min((job + 1) * kRowsInJob, rows); ++y) {
        const bool is_drawn = drawn.contains(0, y - at.y);
        const Rgba* source = is_drawn ? drawn.row(y - at.y) : nullptr;
        if (!is_drawn || !fits) {
          line.assign(picture.width, Rgba{});
          for (int n = 0; is_drawn && n < scale; ++n) {
            Rgba* target = &line[at.x * scale + n];
            for (int x = 0, count = drawn.width; x < count; ++x) target[x * scale] = source[x];
          }
          source = line.data();
        }
        for (int n = 0; n < scale; ++n) compose_row(source, background, picture, y * scale + n);
      }
    });
  });
}

}  // namespace pixelcore::rendering
