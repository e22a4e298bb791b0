// Finds the pools that a change may have put out of balance. A change deep in a lake matters at its
// far shore, so the search spreads from the changed tiles through every tile that holds liquid.
// A tile that lies wholly inside a pool is crossed in one step, so a lake costs about its outline.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

class LiquidSearch {
 public:
  LiquidSearch(const Cells& cells, Depths depths)
      : cells_(cells),
        depths_(depths),
        slots_(static_cast<std::size_t>(cells.tiles.width) * cells.tiles.height, kUnseen) {}

  Liquids run(const Selection& selection) {
    for (const int band : selection.bands()) {
      selection.for_each_in(band, [&](int column) {
        depths_.at(column, band) = kUnknown;
        enqueue(column, band);
      });
    }
    // Threads share the changed tiles. One thread does those that the search spreads to, since they
    // are few, or lie deep in a pool and take one step each.
    const int threads = selection.threads(cells_);
    const std::size_t changed = queue_.size(), shares = threads > 1 ? 8 * threads : 1;
    std::vector<Survey> surveys(shares + 1);
    std::vector<std::uint8_t> wet(changed);
    parallel_for(threads, static_cast<int>(shares), [&](int share) {
      for (std::size_t n = changed * share / shares; n < changed * (share + 1) / shares; ++n) {
        wet[n] = survey(queue_[n], surveys[share]);
      }
    });
    for (std::size_t n = 0; n < queue_.size(); ++n) {
      const Spot tile = queue_[n];
      if (!(n < changed ? wet[n] : is_deep(tile) || survey(tile, surveys.back()))) continue;
      for (int band = tile.y - 1; band <= tile.y + 1; ++band) {
        for (int column = tile.x - 1; column <= tile.x + 1; ++column) enqueue(column, band);
      }
    }
    for (const auto& [surfaces, layer_ends] : surveys) {
      surfaces_.insert(surfaces_.end(), surfaces.begin(), surfaces.end());
      found_.layer_ends.insert(found_.layer_ends.end(), layer_ends.begin(), layer_ends.end());
    }
    std::ranges::sort(found_.layer_ends, reads_before);
    std::ranges::sort(surfaces_,
                      [](const Row& a, const Row& b) { return reads_before(a.at, b.at); });
    pooled_.resize(queue_.size());
    for (const Row& surface : surfaces_) {
      while (const std::uint32_t lanes = surface.lanes & ~pooled(surface.at)) {
        found_.pools.push_back(flood({surface.at, lanes & (~lanes + 1)}));
      }
    }
    return std::move(found_);
  }

 private:
  static constexpr int kUnseen = -1;
  static constexpr std::uint8_t kUnknown = 0, kDeep = 1, kShallow = 2;

  // Some of the 32 cells from `at`.
  struct Row {
    Spot at;
    std::uint32_t lanes;
  };

  struct Survey {
    std::vector<Row> surfaces;
    std::vector<Spot> layer_ends;
  };

  void enqueue(int column, int band) {
    if (!cells_.tiles.contains(column, band)) return;
    int& slot = slots_[band * cells_.tiles.width + column];
    if (slot != kUnseen) return;
    slot = static_cast<int>(queue_.size());
    queue_.push_back({column, band});
  }

  std::uint32_t& pooled(Spot at) {
    return pooled_[slots_[at.y / kTile * cells_.tiles.width + at.x / kTile]][at.y % kTile];
  }

  // Whether a tile and the cells beside it are all one resting liquid.
  bool is_deep(Spot tile) {
    std::uint8_t& depth = depths_.at(tile.x, tile.y);
    if (depth == kUnknown) depth = is_surrounded(tile.x * kTile, tile.y * kTile) ? kDeep : kShallow;
    return depth == kDeep;
  }

  bool is_surrounded(int x, int top) const {
    if (top + kTile >= cells_.height || !cells_.is_liquid(cells_.index(x, top))) return false;
    const Bytes material = bytes(cells_.material[cells_.index(x, top)]);
    for (int y = top - 1; y <= top + kTile; ++y) {
      const std::ptrdiff_t i = cells_.index(x, y);
      if (~(members_at(i - 1, material) & members_at(i + 1, material))) return false;
    }
    return true;
  }

  std::uint32_t members_at(std::ptrdiff_t i, Bytes material) const {
    return bits(equal(load(cells_.material + i), material) &
                has(load(cells_.motion + i), kFluid | kResting));
  }

  // Only the top bit of each lane is meaningful, since that is `kFluid` in the motion byte.
  Bytes lighter_fluid(Bytes rank, std::ptrdiff_t i) const {
    return greater(rank, load(cells_.rank + i)) & load(cells_.motion + i);
  }

  // Notes a tile's surfaces, and says whether it holds any liquid.
  bool survey(Spot tile, Survey& seen) const {
    const int x = tile.x * kTile;
    const Bytes air = bytes(cells_.rules.air_rank), top_gas = bytes(cells_.rules.top_gas_rank);
    const int top = tile.y * kTile, end = std::min(top + kTile, cells_.height);
    // A tile of only gas and walls shows in its ranks, which spares reading its motion.
    const PlaneCopy planes(cells_);
    if (!has_heavy(planes, x, top, top + 1) && !has_heavy(planes, x, top, end)) return false;
    Bytes wet = bytes(0);
    for (int y = top; y < end; ++y) {
      const std::ptrdiff_t i = cells_.index(x, y);
      const Bytes rank = load(cells_.rank + i), motion = load(cells_.motion + i);
      wet = wet | (greater(rank, top_gas) & motion);
      const std::uint32_t tops =
          bits(has(motion, kFluid | kResting) & lighter_fluid(rank, i - cells_.stride));
      if (!tops) continue;
      seen.surfaces.push_back({{x, y}, tops});
      const auto covered = [&](int side) {
        return unless(lighter_fluid(rank, i + side), equal(load(cells_.rank + i + side), air));
      };
      const Bytes layered = equal(rank, load(cells_.rank + i + cells_.stride));
      for_each_lane(tops & bits(layered & (covered(-1) | covered(1))), x,
                    [&](int column) { seen.layer_ends.push_back({column, y}); });
    }
    return any(wet);
  }

  // The runs of `members` that hold a seed.
  static std::uint32_t whole_runs(std::uint32_t seeds, std::uint32_t members) {
    std::uint32_t up = members, down = members, reached = seeds;
    for (int shift = 1; shift < kTile; shift *= 2) {
      reached |= (reached << shift & up) | (reached >> shift & down);
      up &= up << shift;
      down &= down >> shift;
    }
    return reached;
  }

  // The first row of a deep tile stands for all of it in `pooled`.
  bool enter_if_deep(Spot tile) {
    if (depths_.at(tile.x, tile.y) != kDeep) return false;
    if (!std::exchange(pooled({tile.x * kTile, tile.y * kTile}), ~0u)) deep_stack_.push_back(tile);
    return true;
  }

  // A deep tile has no surface or face, so only its neighbours matter. All are inside the window.
  void cross_deep_tile(const auto& visit) {
    const Spot tile = deep_stack_.back();
    deep_stack_.pop_back();
    const int x = tile.x * kTile, top = tile.y * kTile;
    if (!enter_if_deep({tile.x, tile.y - 1})) visit({x, top - 1}, ~0u);
    if (!enter_if_deep({tile.x, tile.y + 1})) visit({x, top + kTile}, ~0u);
    for (const int side : {-1, 1}) {
      if (enter_if_deep({tile.x + side, tile.y})) continue;
      for (int y = top; y < top + kTile; ++y)
        visit({x + side * kTile, y}, side < 0 ? 1u << 31 : 1u);
    }
  }

  Pool flood(Row seed) {
    const std::ptrdiff_t first = cells_.index(seed.at.x + std::countr_zero(seed.lanes), seed.at.y);
    const Bytes material = bytes(cells_.material[first]), rank = bytes(cells_.rank[first]);
    const Bytes air = bytes(cells_.rules.air_rank);
    Pool pool;
    const auto visit = [&](Spot at, std::uint32_t lanes) {
      if (!lanes) return;
      const std::uint32_t members = members_at(cells_.index(at.x, at.y), material);
      if (!(lanes & members)) return;
      if (members == ~0u && enter_if_deep({tile_of(at.x), tile_of(at.y)})) return;
      if (!(lanes & members & ~pooled(at))) return;
      lanes = members == ~0u ? members : whole_runs(lanes & members & ~pooled(at), members);
      pooled(at) |= lanes;
      stack_.push_back({at, lanes});
    };
    visit(seed.at, seed.lanes);
    while (!stack_.empty() || !deep_stack_.empty()) {
      if (!deep_stack_.empty()) {
        cross_deep_tile(visit);
        continue;
      }
      const auto [at, lanes] = stack_.back();
      stack_.pop_back();
      const std::ptrdiff_t i = cells_.index(at.x, at.y);
      const auto note = [&, at = at, lanes = lanes](std::vector<Spot>& spots, Bytes mask) {
        for_each_lane(lanes & bits(mask), at.x, [&](int x) { spots.push_back({x, at.y}); });
      };
      note(pool.tops, lighter_fluid(rank, i - cells_.stride));
      note(pool.ceilings, equal(load(cells_.rank + i - cells_.stride), bytes(kBody)));
      const auto open = [&](std::ptrdiff_t beside) {
        const Bytes falling = unless(equal(load(cells_.material + beside), material),
                                     has(load(cells_.motion + beside), kResting));
        return falling | equal(load(cells_.rank + beside), air);
      };
      note(pool.left_faces, open(i - 1));
      note(pool.right_faces, open(i + 1));
      visit({at.x, at.y - 1}, lanes);
      visit({at.x, at.y + 1}, lanes);
      visit({at.x - kTile, at.y}, lanes << 31);
      visit({at.x + kTile, at.y}, lanes >> 31);
    }
    return pool;
  }

  const Cells& cells_;
  const Depths depths_;
  std::vector<int> slots_;  // each tile's place in the queue
  std::vector<Spot> queue_, deep_stack_;
  std::vector<std::array<std::uint32_t, kTile>> pooled_;
  std::vector<Row> surfaces_, stack_;
  Liquids found_;
};

inline Liquids find_liquids(const Cells& cells, Depths depths) {
  const Selection selection(cells, kWakePressure);
  return selection.size() ? LiquidSearch(cells, depths).run(selection) : Liquids{};
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
