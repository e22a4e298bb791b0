// What the steps of the heat pass read: a tile and the ring around it, looked up by material.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// The slots in `HeatTables` of a row of cells. `kSmall` says that one shuffle can read a table.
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
  PlaneCopy planes;
  Lookahead ahead;  // from the corner

  const HeatTables& tables;
  const std::uint8_t *slots, *traits;
  const std::int16_t* conductivity;  // 65536ths
  // For each row, a bit for each inert cell from the column left of the tile. Null if none is.
  const std::uint64_t* inert;

  template <bool kSmall>
  Slots<kSmall> slots_of(int row) const {
    return Slots<kSmall>(load(slots + row * kPitch));
  }
  Bytes traits_at(int dx, int row) const { return load(traits + row * kPitch + dx); }
  Words conductivity_at(int dx, int row) const { return load(conductivity + row * kPitch + dx); }
  Bytes rank_at(int dx, int row) const { return load(planes.rank + planes.index(dx, row)); }
  Words heat_at(int dx, int row) const { return load(planes.heat + planes.index(dx, row)); }
  Bytes material_at(int dx, int row) const { return load(planes.material + planes.index(dx, row)); }
  std::uint32_t inert_at(int dx, int row) const {
    return inert ? static_cast<std::uint32_t>(inert[row] >> (dx + 1)) : 0;
  }
  Words hottest_around(int row) const {
    return max(max(heat_at(0, row - 1), heat_at(0, row + 1)),
               max(heat_at(-1, row), heat_at(1, row)));
  }
};

// A tile's new heat.
struct TileHeat {
  alignas(32) std::int16_t rows[kTile][kTile];
};

// Looks up the materials of a band's tiles, from left to right. Neighbouring tiles' surroundings
// overlap by half, so the buffers' start slides on by half a row, and no cell is looked up twice.
class Lookout {
 public:
  Lookout(const Cells& cells, const BodyCells& bodies, std::int64_t tick, int band)
      : cells_(cells),
        owner_(bodies.owner),
        tick_(tick),
        top_(band * kTile),
        rows_(std::min(kTile, cells.height - top_)) {
    for (const InertBody& body : bodies.inert) {
      if (body.top <= top_ + rows_ && body.bottom >= top_) inert_bodies_.push_back(&body);
    }
  }

  Surroundings move_to(int column, Lookahead ahead) {
    const int x = column * kTile;
    const bool starts_anew = !tables_ || !tables_->is_small();
    if (starts_anew) tables_.emplace(cells_.rules, tick_);
    if (starts_anew || x != next_x_ || start_ == kLastStart) {
      start_ = 0;
      fill(x - kTile / 2, start_);
    } else {
      start_ += kTile;
    }
    fill(x + kTile / 2, start_ + kTile);
    next_x_ = x + kTile;
    const std::ptrdiff_t i = cells_.index(x, top_), corner = start_ + kPitch + kTile / 2;
    const std::uint64_t* inert = blank_inert(x, corner) ? inert_ + 1 : nullptr;
    return {{x, top_}, rows_,           PlaneCopy(cells_).from(i), {ahead.first - i, ahead.step},
            *tables_,  slots_ + corner, traits_ + corner,          conductivity_ + corner,
            inert};
  }

 private:
  static constexpr int kLastStart = 63 * kTile, kSize = kLastStart + (kTile + 2) * kPitch;

  // Takes all traits and conductivity from the inert cells of the tile and its ring, and says
  // whether there are any.
  bool blank_inert(int left, std::ptrdiff_t corner) {
    bool any_inert = false;
    for (const InertBody* body : inert_bodies_) {
      const int first = std::max(body->left, left - 1),
                end = std::min(body->right, left + kTile + 1);
      const int bottom = std::min(body->bottom, top_ + rows_ + 1);
      for (int y = std::max(body->top, top_ - 1); first < end && y < bottom; ++y) {
        for (int x = first; x < end; ++x) {
          if (!body->owns(owner_.at(x, y))) continue;
          if (!std::exchange(any_inert, true)) std::memset(inert_, 0, sizeof inert_);
          inert_[y - top_ + 1] |= std::uint64_t{1} << (x - left + 1);
          const std::ptrdiff_t n = corner + (y - top_) * kPitch + x - left;
          traits_[n] = 0;
          conductivity_[n] = 0;
        }
      }
    }
    return any_inert;
  }

  void fill(int x, int first) {
    if (try_to_fill(x, first)) return;
    for (int y = top_ - 1; y <= top_ + rows_; ++y) {
      const std::uint8_t* materials = cells_.material + cells_.index(x, y);
      const Bytes slots = look_up(tables_->slots, load(materials));
      for_each_lane(bits(equal(slots, bytes(HeatTables::kUnknown))), 0,
                    [&](int lane) { tables_->learn(materials[lane]); });
    }
    try_to_fill(x, first);
  }

  // Says whether the tables held every material.
  bool try_to_fill(int x, int first) {
    return tables_->is_small() ? look_up_rows<true>(x, first) : look_up_rows<false>(x, first);
  }

  template <bool kSmall>
  PIXELCORE_APART bool look_up_rows(int x, std::ptrdiff_t first) {
    const PlaneCopy planes(cells_);
    const HeatTables& tables = *tables_;
    const std::ptrdiff_t end = first + (rows_ + 2) * kPitch;
    std::ptrdiff_t i = planes.index(x, top_ - 1);
    Bytes highest = bytes(0);
    for (std::ptrdiff_t n = first; n < end; n += kPitch, i += planes.stride) {
      // The steps that follow read the next tile too.
      prefetch(planes.heat + i + 3 * kTile / 2, planes.look + i + kTile, planes.rank + i + kTile,
               planes.material + i + 2 * kTile);
      const Bytes slots = look_up(tables.slots, load(planes.material + i));
      const Slots<kSmall> row(slots);
      highest = max(highest, slots);
      store(slots_ + n, slots);
      store(traits_ + n, row[tables.traits]);
      store(conductivity_ + n, row.low(tables.conductivity) << 6);
    }
    return !any(equal(highest, bytes(HeatTables::kUnknown)));
  }

  const Cells& cells_;
  View2D<const std::uint32_t> owner_;
  std::vector<const InertBody*> inert_bodies_;  // those in or beside the band
  std::uint64_t inert_[kTile + 2];
  std::int64_t tick_;
  int top_, rows_, start_ = 0, next_x_ = 0;
  std::optional<HeatTables> tables_;
  alignas(32) std::uint8_t slots_[kSize], traits_[kSize];
  alignas(32) std::int16_t conductivity_[kSize];
};

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
