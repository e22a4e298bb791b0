// Finds the gas that is sealed in. The result depends only on the cells and the pockets that there
// were: the changed tiles just say where to look, and a pocket that is found again stays as it was.
#include <map>

#include "air/kernels.hpp"
#include "grid/widest.hpp"

namespace pixelcore::air {
namespace {

// Less gas than this is a bubble, and more is as good as the open air.
constexpr int kLeastPocket = 24, kLargestPocket = 1 << 16;
constexpr int kFastestInPool = 8;  // liquid that falls faster is no part of a pool

struct Region {
  std::vector<Run> runs;
  Pocket pocket;
};

bool run_before(const Run& a, const Run& b) { return reads_before({a.left, a.y}, {b.left, b.y}); }

// Brings a tile's masks up to date, and lists the stretches of rows in which gas came or went.
void read_tile(const Cells& cells, const Masks& masks, Spot tile, std::vector<Run>& changes) {
  const std::int8_t top_gas = cells.rules.top_gas_rank;
  const int left = tile.x * kTile;
  for (int y = tile.y * kTile; y < std::min((tile.y + 1) * kTile, cells.height); ++y) {
    const std::int8_t* const ranks = cells.rank + cells.index(left, y);
    const std::uint8_t* const motions = cells.motion + cells.index(left, y);
    std::uint8_t gas[kTile], liquid[kTile];
    for (int n = 0; n < kTile; ++n) {
      gas[n] = ranks[n] <= top_gas;
      liquid[n] = (ranks[n] > top_gas) & (motions[n] >= kFluid) &
                  ((motions[n] >= (kFluid | kResting)) | (motions[n] <= (kFluid | kFastestInPool)));
    }
    std::uint32_t& word = masks.gas.words.at(tile.x, y);
    if (const std::uint32_t flipped = word ^ packed(gas)) {
      word ^= flipped;
      changes.push_back(
          {y, left + std::countr_zero(flipped), left + kTile - std::countl_zero(flipped), 0});
    }
    masks.liquid.words.at(tile.x, y) = packed(liquid);
  }
}

class Search {
 public:
  Search(const Cells& cells, const Masks& masks, bool endless)
      : cells_(cells), masks_(masks), endless_(endless) {}

  ~Search() {
    for (const Run& run : visited_) {
      (run.pocket == kOutside ? masks_.open : masks_.seen).flip(run.y, run.left, run.right);
    }
  }

  // Floods from all the gas in a stretch of a row.
  void start_from(int y, int left, int right) {
    for (int x = left; (x = masks_.gas.next_set(x, y, right)) < right;) {
      if (!masks_.seen.has(x, y) && !masks_.open.has(x, y)) flood(x, y);
      x = masks_.gas.run_end(x, y);
    }
  }

  std::vector<Region> regions;

 private:
  // It heads upward first, and stops as soon as it knows that the gas is open.
  void flood(int start, int start_row) {
    const std::size_t first = visited_.size();
    int volume = 0;
    bool open = false;
    const auto add = [&](int x, int y) {
      const Run run{y, masks_.gas.run_start(x, y), masks_.gas.run_end(x, y), 0};
      masks_.seen.flip(y, run.left, run.right);
      visited_.push_back(run);
      stack_.push_back(run);
      volume += run.right - run.left;
      open |= y == 0 || volume > kLargestPocket ||
              (endless_ && (y == cells_.height - 1 || !run.left || run.right == cells_.width));
    };
    stack_.clear();
    add(start, start_row);
    while (!stack_.empty() && !open) {
      const Run run = stack_.back();
      stack_.pop_back();
      for (const int y : {run.y + 1, run.y - 1}) {
        for (int x = run.left; !open && (x = masks_.gas.next_set(x, y, run.right)) < run.right;) {
          open = masks_.open.has(x, y);
          if (open) break;
          if (!masks_.seen.has(x, y)) add(x, y);
          x = masks_.gas.run_end(x, y);
        }
      }
    }
    const std::span<Run> runs = std::span(visited_).subspan(first);
    if (open) {
      for (Run& run : runs) {
        masks_.seen.flip(run.y, run.left, run.right);
        masks_.open.flip(run.y, run.left, run.right);
        run.pocket = kOutside;
      }
    } else if (volume >= kLeastPocket) {
      regions.push_back({{runs.begin(), runs.end()}, {0, 0, 0, volume, 0}});
      std::ranges::sort(regions.back().runs, run_before);
    }
  }

  const Cells& cells_;
  const Masks& masks_;
  bool endless_;
  std::vector<Run> visited_, stack_;
};

// How many cells a region shares with each old pocket.
std::map<int, int> overlaps_of(const Cells& cells, const Region& region,
                               std::span<const Pocket> pockets, std::span<const Run> runs) {
  std::map<int, int> overlaps;
  for (const Run& run : region.runs) {
    for (auto old = run_from(runs, {run.left, run.y});
         old != runs.end() && old->y == run.y && old->left < run.right; ++old) {
      overlaps[old->pocket] += std::min(old->right, run.right) - std::max(old->left, run.left);
    }
  }
  const auto meets_body = [&](const Run& run) {
    for (auto i = cells.index(run.left, run.y); i < cells.index(run.right, run.y); ++i) {
      if (cells.rank[i - cells.stride] == kBody || cells.rank[i + cells.stride] == kBody)
        return true;
    }
    return false;
  };
  if (std::ranges::none_of(region.runs, meets_body)) return overlaps;
  // A small part of both is only where a thin body has moved from one into the other.
  std::erase_if(overlaps, [&](const auto& overlap) {
    return 2 * overlap.second < std::min(region.pocket.volume, pockets[overlap.first].volume);
  });
  return overlaps;
}

// Gives a region its share of the gas of each old pocket that it overlaps. `survivors` has the
// number of cells among which each old pocket's gas is shared out.
void fill(const Cells& cells, Traits traits, Region& region, std::span<const Pocket> pockets,
          std::span<const Run> runs, std::span<const int> survivors, bool edited) {
  Pocket& now = region.pocket;
  for (const Run& run : region.runs) {
    for (int x = run.left; x < run.right; ++x) {
      const Airborne& gas = traits[cells.material[cells.index(x, run.y)]];
      now.demand += gas.demand;
      now.lasting += !gas.condenses;
    }
  }
  std::int64_t demand = 0, lasting = 0, known = 0;
  for (const auto& [n, shared] : overlaps_of(cells, region, pockets, runs)) {
    now.air += pockets[n].air * shared / survivors[n];
    now.vapour += pockets[n].vapour * shared / survivors[n];
    demand += pockets[n].demand * shared / survivors[n];
    lasting += std::int64_t{pockets[n].lasting} * shared / survivors[n];
    known += shared;
  }
  if (!known) {
    now.air = std::int64_t{now.lasting} * kCellOfGas;
    now.vapour = edited ? now.demand : std::int64_t{now.volume - now.lasting} * kCellOfGas;
    return;
  }
  now.vapour =
      now.demand >= demand ? now.vapour + now.demand - demand : now.vapour * now.demand / demand;
  if (edited && lasting) {
    now.air = now.air * now.lasting / lasting;
  } else if (edited || now.volume > 4 * known) {
    // No wall moves that far in a tick, so the new room came from outside, with its air.
    now.air += std::max<std::int64_t>(now.lasting - lasting, 0) * kCellOfGas;
  }
  now.air = std::min(now.air, std::int64_t{now.volume} * kMostGas);
  now.vapour = std::min(now.vapour, std::int64_t{now.volume} * kMostGas);
}

}  // namespace

std::optional<Pockets> find_pockets(const Cells& cells, Traits traits, const Masks& masks,
                                    std::span<const Spot> changed, std::span<const Pocket> pockets,
                                    std::span<const Run> runs, bool edited, bool endless) {
  std::vector<Run> changes;
  with_widest_vectors(cells.vectors, [&] {
    for (const Spot tile : changed) read_tile(cells, masks, tile, changes);
  });
  std::vector<std::uint8_t> touched(pockets.size());
  for (std::size_t n = 0; n < changed.size() && !runs.empty(); ++n) {
    const int left = changed[n].x * kTile - 1, top = changed[n].y * kTile - 1;
    const int right = left + kTile + 2, bottom = top + kTile + 2;
    for (auto run = run_from(runs, {left, top}); run != runs.end() && run->y < bottom; ++run) {
      touched[run->pocket] |= run->right > left && run->left < right;
    }
  }
  const bool any_touched = std::ranges::count(touched, 1) > 0;
  Search search(cells, masks, endless);
  for (const Run& run : changes) {
    search.start_from(run.y - 1, run.left, run.right);
    search.start_from(run.y, run.left - 1, run.right + 1);
    search.start_from(run.y + 1, run.left, run.right);
  }
  if (!any_touched && search.regions.empty()) return {};

  std::vector<int> survivors(pockets.size());
  std::vector<Region> regions(pockets.size());
  for (const Run& run : runs) {
    if (!touched[run.pocket]) {
      regions[run.pocket].runs.push_back(run);
      regions[run.pocket].pocket = pockets[run.pocket];
      continue;
    }
    search.start_from(run.y, run.left, run.right);
    for (int x = run.left; (x = masks.gas.next_set(x, run.y, run.right)) < run.right;) {
      const int end = std::min(masks.gas.run_end(x, run.y), run.right);
      survivors[run.pocket] += end - x;
      x = end;
    }
  }
  // A wall that moves fast leaves some of a pocket's old cells outside, but none of its gas.
  std::vector<int> sealed(pockets.size());
  for (const Region& region : search.regions) {
    for (const auto& [n, shared] : overlaps_of(cells, region, pockets, runs)) sealed[n] += shared;
  }
  for (std::size_t n = 0; n < pockets.size(); ++n) {
    if (2 * sealed[n] > survivors[n]) survivors[n] = sealed[n];
  }
  std::erase_if(regions, [](const Region& region) { return region.runs.empty(); });
  for (Region& region : search.regions) {
    fill(cells, traits, region, pockets, runs, survivors, edited);
    regions.push_back(std::move(region));
  }
  std::ranges::sort(regions, run_before, [](const Region& region) { return region.runs[0]; });
  Pockets found;
  for (const Region& region : regions) {
    for (Run run : region.runs) {
      run.pocket = static_cast<int>(found.pockets.size());
      found.runs.push_back(run);
    }
    found.pockets.push_back(region.pocket);
  }
  std::ranges::sort(found.runs, run_before);
  return found;
}

}  // namespace pixelcore::air
