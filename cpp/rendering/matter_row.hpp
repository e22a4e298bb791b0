// What `Palette` says of one cell, for a whole row of a tile at once.
#pragma once

#include "rendering/palette.hpp"

namespace pixelcore::rendering {

inline bool is_uniform(const std::uint8_t* material) {
  std::uint8_t differences = 0;
  for (int x = 0; x < kTile; ++x) differences |= material[x] ^ material[0];
  return !differences;
}

// One field of the finish of each cell.
template <class T>
void look_up(PerCell<T>& values, const Palette& palette, const std::uint8_t* material,
             std::int32_t Finish::* field) {
  if (is_uniform(material)) {
    values.fill(static_cast<T>(palette.finishes[material[0]].*field));
    return;
  }
  for (int x = 0; x < kTile; ++x) values[x] = static_cast<T>(palette.finishes[material[x]].*field);
}

inline void look_up(Row& row, const Rgba* table, const PerCell<std::uint16_t>& entries) {
  for (int x = 0; x < kTile; ++x) store(row.data(), x, table[entries[x]]);
}

// Whether heat can change how any cell looks, or any gives light, in some rows of a tile.
template <int kRows>
bool any_glows(const Cells& cells, const Palette& palette, std::ptrdiff_t start) {
  std::int16_t hottest = 0;
  for (int x = 0; x < kTile; ++x) {
    for (int y = 0; y < kRows; ++y) {
      hottest = std::max(hottest, cells.heat[start + y * cells.stride + x]);
    }
  }
  if (hottest >= kFirstGlow) return true;
  const std::uint8_t* material = cells.material + start;
  for (const auto [first, more] : palette.glowing) {
    std::uint8_t nearest = 0xFF;
    for (int x = 0; x < kTile; ++x) {
      for (int y = 0; y < kRows; ++y) {
        nearest =
            std::min(nearest, static_cast<std::uint8_t>(material[y * cells.stride + x] - first));
      }
    }
    if (nearest <= more) return true;
  }
  return false;
}

class MatterRow {
 public:
  // Without `may_glow`, the row is taken to be as `any_glows` found it: cold and dull.
  MatterRow(const Cells& cells, const Palette& palette, std::ptrdiff_t start, bool may_glow)
      : palette_(palette), material_(cells.material + start), look_(cells.look + start) {
    for (int x = 0; x < kTile; ++x) ages_[x] = look_[x] >> kAgeShift;
    if (!may_glow) return;
    find_embers(cells.heat + start);
    if (cells.charge) light_lamps(cells.charge + start);
    age_by_cooling(cells.heat + start);
  }

  // `own` holds the cells' own colours, or is null.
  void colours(Row& row, const Row* own) const {
    PerCell<std::uint16_t> entries;
    for (int x = 0; x < kTile; ++x) {
      entries[x] = static_cast<std::uint16_t>(material_[x] << 8 | ages_[x] << kAgeShift |
                                              (look_[x] & kShade));
    }
    look_up(row, palette_.colours, entries);
    if (own) show_own(row, *own);
    if (has_embers_) lay_over(row, embers_);
  }

  // The alphas mean nothing.
  void lights(Row& row) const {
    PerCell<std::uint16_t> entries;
    for (int x = 0; x < kTile; ++x) {
      entries[x] = static_cast<std::uint16_t>(material_[x] * kAges + ages_[x]);
    }
    look_up(row, palette_.lights, entries);
    if (!has_embers_) return;
    lay_over(row, embers_,
             [&](int x) { return (pixel_of(embers_, x) >> 24) / kEmberLightDivisor; });
  }

  // Raises each of `levels` to the share of its cell's colour that shows in the dark.
  void brighten(PerCell<std::uint32_t>& levels) const {
    PerCell<std::uint32_t> own;
    look_up(own, palette_, material_, &Finish::brightness);
    for (int x = 0; x < kTile; ++x) levels[x] = std::max(levels[x], own[x]);
    if (!has_embers_) return;
    for (int x = 0; x < kTile; ++x) levels[x] = std::max(levels[x], pixel_of(embers_, x) >> 24);
  }

 private:
  void find_embers(const std::int16_t* heat) {
    std::int16_t hottest = 0;
    for (int x = 0; x < kTile; ++x) hottest = std::max(hottest, heat[x]);
    if (hottest < kFirstGlow) return;
    PerCell<std::uint16_t> entries;
    look_up(entries, palette_, material_, &Finish::incandescent);
    std::uint16_t any = 0;
    for (int x = 0; x < kTile; ++x) {
      const std::uint16_t entry = Palette::ember_entry(look_[x], heat[x]);
      entries[x] = entries[x] ? entry : 0;
      any |= entries[x];
    }
    has_embers_ = any;
    if (has_embers_) look_up(embers_, palette_.embers, entries);
  }

  // A lit lamp takes the place of an ember that is no brighter.
  void light_lamps(const std::uint8_t* charge) {
    for (int x = 0; x < kTile; ++x) {
      if (!charge[x]) continue;
      const auto& lamp = palette_.finishes[material_[x]].lamp;
      if (!lamp[3]) continue;
      if (!has_embers_) embers_ = {};
      has_embers_ = true;
      if (lamp[3] < embers_[4 * x + 3]) continue;
      for (int c = 0; c < 4; ++c) embers_[4 * x + c] = static_cast<std::uint8_t>(lamp[c]);
    }
  }

  void age_by_cooling(const std::int16_t* heat) {
    PerCell<std::int16_t> bright_at, dimming;
    look_up(bright_at, palette_, material_, &Finish::bright_at);
    look_up(dimming, palette_, material_, &Finish::dimming);
    for (int x = 0; x < kTile; ++x) {
      ages_[x] =
          static_cast<std::uint8_t>(Palette::aged(ages_[x], bright_at[x], dimming[x], heat[x]));
    }
  }

  // A cell's own colour gives way to its material's as it chars.
  void show_own(Row& row, const Row& own) const {
    constexpr std::uint32_t kCharring = 40;
    Row opaque, shares;
    set_pixels(opaque, [&](int x) { return pixel_of(own, x) | kAlpha; });
    spread(shares, [&](int x) {
      const std::uint32_t charred = capped(static_cast<Channel>(ages_[x] * kCharring));
      return pixel_of(own, x) & kAlpha ? charred : 255;
    });
    set_channels(
        row, [](auto kept, auto plain, auto share) { return mixed(kept, plain, share); }, opaque,
        row, shares);
  }

  const Palette& palette_;
  const std::uint8_t *material_, *look_;
  PerCell<std::uint8_t> ages_;
  bool has_embers_ = false;
  Row embers_;
};

}  // namespace pixelcore::rendering
