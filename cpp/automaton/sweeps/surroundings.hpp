// What the steps of the heat pass read: a tile and the ring around it, looked up by material.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// A row of palette slots. `kSmall` says that the palette is.
template <bool kSmall>
class Slots {
 public:
  explicit Slots(Bytes slots) : slots_(slots), dealt_(deal(slots)) {}

  Bytes operator[](const Table& table) const { return find(table, slots_); }
  Words operator[](const WideTable& table) const {
    return zip(find(table.low, dealt_), find(table.high, dealt_));
  }
  Words low(const Table& table) const { return zip(find(table, dealt_), bytes(0)); }
  Words high(const Table& table) const { return zip(bytes(0), find(table, dealt_)); }

 private:
  static Bytes find(const Table& table, Bytes slots) {
    return kSmall ? look_up_few(table, slots) : look_up(table, slots);
  }

  Bytes slots_, dealt_;
};

// Rows of looked-up values reach half a tile past each side.
constexpr int kPitch = 2 * kTile;

// Each pointer is to the tile's corner. Steps take it by value, so that no store can alias it.
struct Surroundings {
  Spot corner;
  int rows;
  std::ptrdiff_t stride;
  std::int8_t air_rank;
  const std::uint8_t* material;
  std::uint8_t* look;
  const std::int8_t* rank;
  const std::int16_t* heat;
  Lookahead ahead;  // from the corner

  const Palette& palette;
  const std::uint8_t *slots, *traits;
  const std::int16_t* conductivity;  // 65536ths

  template <bool kSmall>
  Slots<kSmall> slots_of(int row) const {
    return Slots<kSmall>(load(slots + row * kPitch));
  }
  Bytes traits_at(int dx, int row) const { return load(traits + row * kPitch + dx); }
  Words conductivity_at(int dx, int row) const { return load(conductivity + row * kPitch + dx); }
  Bytes rank_at(int dx, int row) const { return load(rank + row * stride + dx); }
  Words heat_at(int dx, int row) const { return load(heat + row * stride + dx); }
  Words hottest_around(int row) const {
    return max(max(heat_at(0, row - 1), heat_at(0, row + 1)),
               max(heat_at(-1, row), heat_at(1, row)));
  }
};

// A tile's new heat.
struct TileHeat {
  alignas(32) std::int16_t rows[kTile][kTile];
};

// Looks up the tiles of a band, from left to right. For the next tile, the start of each buffer
// slides on by half a row. That makes each right half a left one, so a cell is looked up only once.
class Lookout {
 public:
  Lookout(const Cells& cells, std::int64_t tick, int band)
      : cells_(cells),
        tick_(tick),
        top_(band * kTile),
        rows_(std::min(kTile, cells.height - top_)) {}

  Surroundings move_to(int column, Lookahead ahead) {
    const int x = column * kTile;
    const bool starts_anew = !palette_ || !palette_->is_small();
    if (starts_anew) palette_.emplace(cells_.rules, tick_);
    if (starts_anew || x != next_x_ || start_ == kLastStart) {
      start_ = 0;
      fill(x - kTile / 2, start_);
    } else {
      start_ += kTile;
    }
    fill(x + kTile / 2, start_ + kTile);
    next_x_ = x + kTile;
    const std::ptrdiff_t i = cells_.index(x, top_), corner = start_ + kPitch + kTile / 2;
    return {{x, top_},
            rows_,
            cells_.stride,
            cells_.rules.air_rank,
            cells_.material + i,
            cells_.look + i,
            cells_.rank + i,
            cells_.heat + i,
            {ahead.first - i, ahead.step},
            *palette_,
            slots_ + corner,
            traits_ + corner,
            conductivity_ + corner};
  }

 private:
  static constexpr int kLastStart = 63 * kTile, kSize = kLastStart + (kTile + 2) * kPitch;

  PIXELCORE_INLINE_ALL void fill(int x, int first) {
    const PlaneCopy planes(cells_);
    Palette& palette = *palette_;
    const int end = first + (rows_ + 2) * kPitch;
    std::ptrdiff_t i = planes.index(x, top_ - 1);
    for (int n = first; n < end; n += kPitch, i += planes.stride) {
      // The steps that follow read the next tile too.
      prefetch(planes.heat + i + 3 * kTile / 2, planes.look + i + kTile, planes.rank + i + kTile,
               planes.material + i + 2 * kTile);
      const Bytes material = load(planes.material + i);
      Bytes slots = look_up(palette.slots, material);
      if (const std::uint32_t unknown = bits(equal(slots, bytes(Palette::kUnknown)))) [[unlikely]] {
        for_each_lane(unknown, 0, [&](int lane) { palette.learn(planes.material[i + lane]); });
        slots = look_up(palette.slots, material);
      }
      store(slots_ + n, slots);
      const auto note = [&](auto row) {
        store(traits_ + n, row[palette.traits]);
        store(conductivity_ + n, row.low(palette.conductivity) << 6);
      };
      palette.is_small() ? note(Slots<true>(slots)) : note(Slots<false>(slots));
    }
  }

  const Cells& cells_;
  std::int64_t tick_;
  int top_, rows_, start_ = 0, next_x_ = 0;
  std::optional<Palette> palette_;
  alignas(32) std::uint8_t slots_[kSize], traits_[kSize];
  alignas(32) std::int16_t conductivity_[kSize];
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
