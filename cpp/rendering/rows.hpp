// Arithmetic on one row of a tile's pixels, in loops that compilers turn into vector code.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "grid/cells.hpp"

namespace pixelcore::rendering {

static_assert(std::endian::native == std::endian::little, "a pixel's alpha must be its top byte");

using Rgba = std::array<std::uint8_t, 4>;

constexpr int kRowBytes = kTile * 4;
constexpr std::uint32_t kAlpha = 0xFF000000;

// A byte of a pixel, with room for its product with another.
using Channel = std::uint16_t;

// One value for each cell of the row.
template <class T>
using PerCell = std::array<T, kTile>;
using Row = std::array<std::uint8_t, kRowBytes>;

// The nth value of a type in some bytes, however they are aligned.
template <class T>
T load(const std::uint8_t* bytes, int n) {
  T value;
  std::memcpy(&value, bytes + n * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void store(std::uint8_t* bytes, int n, T value) {
  std::memcpy(bytes + n * sizeof(T), &value, sizeof(T));
}

inline std::uint32_t pixel_of(const Row& row, int x) { return load<std::uint32_t>(row.data(), x); }

// Sets each pixel to `pixel_at(x)`.
template <class PixelAt>
void set_pixels(Row& row, PixelAt pixel_at) {
  for (int x = 0; x < kTile; ++x) store<std::uint32_t>(row.data(), x, pixel_at(x));
}

// Sets all four channels of each pixel to the byte `value_at(x)`.
template <class ValueAt>
void spread(Row& row, ValueAt value_at) {
  set_pixels(row, [&](int x) {
    const std::uint32_t value = value_at(x), twice = value | value << 8;
    return twice | twice << 16;
  });
}

// Sets each channel to `formula` of the same channel in `inputs`, which must come to a byte. Even
// and odd bytes are taken apart with masks, which is quicker than widening them in order.
template <class Formula, class... Rows>
void set_channels(Row& row, Formula formula, const Rows&... inputs) {
  using Pair = Channel;
  for (int i = 0; i < kRowBytes / 2; ++i) {
    const Pair even = formula(static_cast<Pair>(load<Pair>(inputs.data(), i) & 0xFF)...);
    const Pair odd = formula(static_cast<Pair>(load<Pair>(inputs.data(), i) >> 8)...);
    store(row.data(), i, static_cast<Pair>(even | odd << 8));
  }
}

// The casts in these tell the compiler that 16 bits are enough.

inline Channel capped(Channel value) { return value < 255 ? value : Channel{255}; }

inline Channel capped_sum(Channel a, Channel b) { return capped(static_cast<Channel>(a + b)); }

inline Channel scaled(Channel value, Channel factor, int shift) {
  return static_cast<Channel>(static_cast<Channel>(value * factor) >> shift);
}

// Stretches a byte to 256ths, so that 255 is the whole.
inline Channel weight_of(Channel byte) { return static_cast<Channel>(byte + (byte >> 7)); }

inline Channel mixed(Channel under, Channel over, Channel alpha) {
  const auto sum = static_cast<Channel>((under << 8) + (over - under) * weight_of(alpha));
  return static_cast<Channel>(sum >> 8);
}

// Lays `colours` over a row as if they were opaque, each by the share `alpha_at(x)`.
template <class AlphaAt>
void lay_over(Row& row, const Row& colours, AlphaAt alpha_at) {
  Row opaque, alphas;
  set_pixels(opaque, [&](int x) { return pixel_of(colours, x) | kAlpha; });
  spread(alphas, alpha_at);
  set_channels(
      row, [](auto under, auto over, auto alpha) { return mixed(under, over, alpha); }, row, opaque,
      alphas);
}

inline void lay_over(Row& row, const Row& colours) {
  lay_over(row, colours, [&](int x) { return pixel_of(colours, x) >> 24; });
}

}  // namespace pixelcore::rendering
