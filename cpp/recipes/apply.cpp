// Carries out the reactions that the search found, on one thread, in an order that the dice fix.
#include <set>
#include <tuple>
#include <unordered_set>

#include "automaton/transmute.hpp"
#include "recipes/outcomes.hpp"

namespace pixelcore::recipes {
namespace {

// A cell with its memory.
struct Content {
  Cell cell;
  int memory;
};

class Reactor {
 public:
  Reactor(const Cells& cells, const BodyCells& bodies, const Book& book, std::int64_t tick)
      : cells_(cells),
        bodies_(bodies),
        book_(book),
        transmuter_(cells, tick),
        changed_in_tile_(cells.tiles.width * cells.tiles.height, -1) {}

  void fire(const Firing& firing) {
    const Reactants& both = firing.reactants;
    if (!is_still(both[0]) || !is_still(both[1])) return;
    const Recipe& recipe = book_.recipes[firing.recipe];
    std::array<Content, 2> before, after;
    for (int side = 0; side < 2; ++side) {
      before[side] = {cells_.get(both[side].at.x, both[side].at.y), both[side].memory};
      const auto draw = (mix(firing.draw) >> (kChanceBits * side)) % (1 << kChanceBits);
      after[side] = product(recipe, both, side, static_cast<int>(draw));
    }
    if (recipe.swap) {
      after = {moved(after[1], before[0].cell), moved(after[0], before[1].cell)};
    }
    std::array<bool, 2> changes;
    for (int side = 0; side < 2; ++side) {
      fix(recipe, after[side]);
      changes[side] = recipe.swap || differ(before[side], after[side]);
    }
    for (int side = 0; side < 2; ++side) {
      if (changes[side]) put(both[side].at, before[side], after[side], changes[1 - side]);
    }
    if (recipe.blast_radius) set_off(both[0].at, recipe.blast_radius);
  }

  Results finish() {
    results_.cuts = automaton::reported(cells_, std::move(results_.cuts));
    return std::move(results_);
  }

 private:
  Content product(const Recipe& recipe, const Reactants& both, int side, int draw) const {
    const Outcome& outcome = recipe.outcomes[side];
    int n = outcome.first_product;
    while (n + 1 < outcome.end_product && draw >= book_.products[n].below) ++n;
    const int material = material_of(book_, book_.products[n], both, side);
    const Spot at = both[side].at;
    Cell cell = material == both[side].material ? cells_.get(at.x, at.y)
                                                : transmuter_.product_at(at, material);
    cell.heat =
        static_cast<std::int16_t>(std::clamp(cell.heat + recipe.add_heat, kMinHeat, kMaxHeat));
    return {cell, memory_of(cells_, book_, outcome, both, side, material)};
  }

  // A cell as it arrives in the place of another. A solid joins the body that it enters. Terrain
  // stays terrain, and a pixel that leaves its body is terrain only in the place of terrain.
  Content moved(Content content, Cell place) const {
    const Cell was = content.cell;
    content.cell = cells_.movable(was.material, was.look, was.heat);
    if (cells_.rules[was.material].state != kSolid) return content;
    if (place.rank == kBody) {
      content.cell.rank = kBody;
    } else if (was.rank == kTerrain || (was.rank == kBody && place.rank == kTerrain)) {
      content.cell.rank = kTerrain;
    }
    return content;
  }

  // Rubble cannot hold a memory, so a solid that is given one is fixed too.
  void fix(const Recipe& recipe, Content& content) const {
    Cell& cell = content.cell;
    if (cells_.rules[cell.material].state == kSolid && cell.rank < kTerrain &&
        (recipe.fixed || word_of(content))) {
      cell.rank = kTerrain;
      cell.motion = 0;
    }
  }

  static bool differ(const Content& a, const Content& b) {
    return a.cell.material != b.cell.material || a.cell.rank != b.cell.rank ||
           a.cell.heat != b.cell.heat || a.memory != b.memory;
  }

  int word_of(const Content& content) const {
    const int material = content.cell.material;
    return content.memory == book_.new_memory[material]
               ? 0
               : material << kMaterialShift | content.memory;
  }

  // A front of cells that react at once goes off as a few blasts, not as one for each cell.
  void set_off(Spot at, int radius) {
    if (blasted_.insert({at.x * kBlastUnits / radius, at.y * kBlastUnits / radius, radius})
            .second) {
      results_.blasts.push_back(
          {at.x + 0.5, at.y + 0.5, static_cast<double>(radius) / kBlastUnits});
    }
  }

  void put(Spot at, const Content& before, const Content& after, bool partner_changes) {
    if (before.cell.rank == kBody) {
      changed_pixels_.insert(bodies_.pixel_at(at));
      if (partner_changes) results_.traded.push_back(at);
    }
    if ((before.cell.rank == kTerrain) != (after.cell.rank == kTerrain))
      results_.cuts.push_back(at);
    if (word_of(before) != word_of(after)) {
      results_.memories.insert(results_.memories.end(), {at.x, at.y, word_of(after)});
    }
    int& rows = changed_in_tile_[tile_index(at)];
    if (rows < 0) {
      rows = static_cast<int>(changed_.size());
      changed_.emplace_back();
    }
    changed_[rows][at.y % kTile] |= 1u << at.x % kTile;
    cells_.put(at.x, at.y, after.cell);
  }

  // A pixel that is shown twice may have changed in its other cell.
  bool is_still(const Reactant& reactant) const {
    const Spot at = reactant.at;
    const int rows = changed_in_tile_[tile_index(at)];
    return cells_.material[cells_.index(at.x, at.y)] == reactant.material &&
           !(rows >= 0 && changed_[rows][at.y % kTile] >> at.x % kTile & 1) &&
           (changed_pixels_.empty() || !changed_pixels_.contains(bodies_.pixel_at(at)));
  }

  int tile_index(Spot at) const { return tile_of(at.y) * cells_.tiles.width + tile_of(at.x); }

  const Cells& cells_;
  const BodyCells& bodies_;
  const Book& book_;
  automaton::Transmuter transmuter_;
  // A bit for each cell that has changed, kept only for the tiles that have any.
  std::vector<int> changed_in_tile_;
  std::vector<std::array<std::uint32_t, kTile>> changed_;
  std::unordered_set<std::uint32_t> changed_pixels_;
  std::set<std::array<int, 3>> blasted_;  // the squares that have a blast, and its radius
  Results results_;
};

}  // namespace

Results apply(const Cells& cells, const BodyCells& bodies, const Book& book, Findings& findings,
              std::int64_t tick) {
  for (const Spot corner : findings.waiting) cells.mark(corner.x, corner.y, kWakeReactions);
  if (findings.firings.empty()) return {};
  // Among equals the high bits of the draw decide, so that no side is favoured.
  std::ranges::sort(findings.firings, {}, [](const Firing& firing) {
    const auto& [first, second] = firing.reactants;
    return std::tuple(firing.turn, firing.draw, first.at.y, first.at.x, second.at.y, second.at.x);
  });
  Reactor reactor(cells, bodies, book, tick);
  for (const Firing& firing : findings.firings) reactor.fire(firing);
  return reactor.finish();
}

}  // namespace pixelcore::recipes
