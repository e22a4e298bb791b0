// Finds the reactions of this tick. It changes no cell, so threads can share it out in any way.
#include <bit>

#include "automaton/selection.hpp"
#include "grid/threads.hpp"
#include "recipes/outcomes.hpp"

namespace pixelcore::recipes {
namespace {

class Search {
 public:
  Search(const Cells& cells, const BodyCells& bodies, const Book& book, const Senses& senses,
         std::int64_t tick)
      : cells_(cells),
        bodies_(bodies),
        book_(book),
        senses_(senses),
        dice_(cells.dice(tick, Purpose::kReact)) {
    for (int side = 0; side < 8; ++side) steps_[side] = cells.index(kSides[side].x, kSides[side].y);
  }

  void search_tile(Spot corner, Findings& found) const {
    bool waiting = false;
    for (int y = corner.y; y < std::min(corner.y + kTile, cells_.height); ++y) {
      const std::uint8_t* row = cells_.material + cells_.index(corner.x, y);
      for (std::uint32_t agents = agents_in(row); agents; agents &= agents - 1) {
        const int lane = std::countr_zero(agents);
        const std::uint8_t* cell = row + lane;
        const std::uint8_t* sides = &book_.sides[*cell * book_.count];
        unsigned partners = 0;
        for (int side = 0; side < 8; ++side) partners |= sides[cell[steps_[side]]] & (1u << side);
        if (partners) waiting |= try_partners({corner.x + lane, y}, partners, found.firings);
      }
    }
    if (waiting) found.waiting.push_back(corner);
  }

 private:
  // A bit for each agent in one row of a tile. Most rows hold only common materials, with low ids.
  std::uint32_t agents_in(const std::uint8_t* row) const {
    std::uint8_t highest = 0;
    for (int lane = 0; lane < kTile; ++lane) highest = std::max(highest, row[lane]);
    if (highest < book_.lowest_agent) return 0;
    std::uint32_t agents = 0;
    for (int lane = kTile - 1; lane >= 0; --lane) agents = 2 * agents + book_.is_agent[row[lane]];
    return agents;
  }

  // Lists the firings of one agent, and says whether it could change anything at all.
  bool try_partners(Spot at, unsigned sides, std::vector<Firing>& firings) const {
    if (is_inert(at)) return false;
    const Reactant agent = reactant(at);
    bool waiting = false;
    for (; sides; sides &= sides - 1) {
      const int side = std::countr_zero(sides);
      const Spot other{at.x + kSides[side].x, at.y + kSides[side].y};
      if (is_neighbour(at, other)) waiting |= try_pair(agent, reactant(other), side, firings);
    }
    return waiting;
  }

  bool try_pair(Reactant agent, Reactant partner, int side, std::vector<Firing>& firings) const {
    const Pair pair = book_.pairs[agent.material * book_.count + partner.material];
    const Reactants forward{agent, partner}, backward{partner, agent};
    bool waiting = false, decided = false;
    for (int n = pair.first_entry; n < pair.end_entry; ++n) {
      const Entry entry = book_.entries[n];
      const Recipe& recipe = book_.recipes[entry.recipe];
      const bool forwards = (entry.roles & kAgentFirst) && holds(recipe, forward, side);
      const bool backwards = (entry.roles & kAgentSecond) && holds(recipe, backward, 7 - side);
      if (!forwards && !backwards) continue;
      const bool matters =
          (forwards && matters_to(recipe, forward)) || (backwards && matters_to(recipe, backward));
      waiting |= matters;
      const std::uint64_t draw =
          mix(dice_.bits(agent.at.x, agent.at.y) + 8 * (n - pair.first_entry) + side);
      if (!decided && static_cast<int>(draw % (1 << kChanceBits)) < recipe.chance) {
        decided = true;
        const bool turned = forwards && backwards ? (draw >> kChanceBits) % 2 : backwards;
        if (matters)
          firings.push_back({turned ? backward : forward, entry.recipe, entry.turn, draw});
      }
      // The later ones never get a turn after one that is certain.
      if (recipe.chance == 1 << kChanceBits || (decided && waiting)) break;
    }
    return waiting;
  }

  bool holds(const Recipe& recipe, const Reactants& both, int side) const {
    const Reactant& first = both[0];
    if (!(recipe.sides >> side & 1)) return false;
    if (first.memory < recipe.min_memory || first.memory > recipe.max_memory) return false;
    const auto i = cells_.index(first.at.x, first.at.y);
    if (recipe.min_heat > kMinHeat || recipe.max_heat < kMaxHeat) {
      const int heat =
          std::clamp(cells_.heat[i] + cells_.rules[first.material].heat_bias, kMinHeat, kMaxHeat);
      if (heat < recipe.min_heat || heat > recipe.max_heat) return false;
    }
    const auto is = [](int wanted, bool fact) { return wanted == kAny || wanted == fact; };
    return is(recipe.terrain, cells_.rank[i] == kTerrain) &&
           is(recipe.charged, senses_.charge && senses_.charge[i]) &&
           (recipe.near == kAny || is_near(first.at, recipe.near)) &&
           (recipe.not_near == kAny || !is_near(first.at, recipe.not_near)) &&
           !(recipe.swap && is_walled_off(first.at, both[1].at)) &&
           !gives_rubble_memory(recipe, both);
  }

  bool is_near(Spot at, int group) const {
    const std::uint8_t* members = &book_.groups[group * book_.count];
    const std::uint8_t* cell = cells_.material + cells_.index(at.x, at.y);
    for (int side = 0; side < 8; ++side) {
      if (members[cell[steps_[side]]] &&
          is_neighbour(at, {at.x + kSides[side].x, at.y + kSides[side].y})) {
        return true;
      }
    }
    return false;
  }

  // Nothing passes between two solid cells that touch at a corner.
  bool is_walled_off(Spot a, Spot b) const {
    return a.x != b.x && a.y != b.y && cells_.is_fixed(cells_.index(a.x, b.y)) &&
           cells_.is_fixed(cells_.index(b.x, a.y));
  }

  // Rubble has nowhere to keep a memory, so it would count for ever.
  bool gives_rubble_memory(const Recipe& recipe, const Reactants& both) const {
    for (int side = 0; side < 2 && !recipe.fixed; ++side) {
      if (recipe.outcomes[side].memory_source != kOwn && is_rubble(both[side]) &&
          keeps_material(recipe, both, side) && !keeps_memory(recipe, both, side)) {
        return true;
      }
    }
    return false;
  }

  // Whether the recipe can change anything here. If none can, the tile may sleep.
  bool matters_to(const Recipe& recipe, const Reactants& both) const {
    if (recipe.swap || recipe.add_heat || recipe.blast_radius) return true;
    for (int side = 0; side < 2; ++side) {
      if (!keeps_material(recipe, both, side) || !keeps_memory(recipe, both, side) ||
          (recipe.fixed && is_rubble(both[side]))) {
        return true;
      }
    }
    return false;
  }

  bool keeps_material(const Recipe& recipe, const Reactants& both, int side) const {
    const Outcome& outcome = recipe.outcomes[side];
    for (int n = outcome.first_product; n < outcome.end_product; ++n) {
      if (material_of(book_, book_.products[n], both, side) != both[side].material) return false;
    }
    return true;
  }

  bool keeps_memory(const Recipe& recipe, const Reactants& both, int side) const {
    return memory_of(cells_, book_, recipe.outcomes[side], both, side, both[side].material) ==
           both[side].memory;
  }

  bool is_rubble(const Reactant& cell) const {
    return cells_.rules[cell.material].state == kSolid &&
           !cells_.is_fixed(cells_.index(cell.at.x, cell.at.y));
  }

  bool in_body(Spot at) const { return cells_.rank[cells_.index(at.x, at.y)] == kBody; }
  bool is_inert(Spot at) const { return in_body(at) && bodies_.inert_at(at); }

  // The wall is none, nor is an inert body, nor the other cell of a pixel that is shown twice.
  bool is_neighbour(Spot at, Spot other) const {
    return cells_.contains(other.x, other.y) &&
           (!in_body(other) ||
            (!bodies_.inert_at(other) && bodies_.pixel_at(other) != bodies_.pixel_at(at)));
  }

  Reactant reactant(Spot at) const {
    const auto i = cells_.index(at.x, at.y);
    const std::uint8_t material = cells_.material[i];
    std::uint32_t word = 0;
    if (cells_.rank[i] == kTerrain && senses_.memory) {
      word = senses_.memory[i];
    } else if (cells_.rank[i] == kBody) {
      const std::uint32_t pixel = bodies_.pixel_at(at);
      const auto kept =
          std::ranges::lower_bound(senses_.pixel_memory, pixel, {}, &PixelWord::pixel);
      if (kept != senses_.pixel_memory.end() && kept->pixel == pixel) word = kept->word;
    }
    const bool counts = word >> kMaterialShift == material;
    return {at, material, counts ? static_cast<std::uint8_t>(word) : book_.new_memory[material]};
  }

  const Cells& cells_;
  const BodyCells& bodies_;
  const Book& book_;
  const Senses& senses_;
  Dice dice_;
  std::array<std::ptrdiff_t, 8> steps_;
};

// The corners of the tiles that may hold an agent, and have one of `wake` on or beside them.
std::vector<Spot> tiles_to_search(const Cells& cells, int wake) {
  const auto tiles = cells.tiles;
  std::vector<Spot> corners;
  for (int y = 0; y < tiles.height; ++y) {
    const std::uint16_t* own = tiles.row(y);
    std::uint16_t all = 0;
    for (int x = 0; x < tiles.width; ++x) all |= own[x];
    if (!(all & kAgents)) continue;
    const std::uint16_t* above = tiles.row(std::max(y - 1, 0));
    const std::uint16_t* below = tiles.row(std::min(y + 1, tiles.height - 1));
    const auto column = [&](int x) { return above[x] | own[x] | below[x]; };
    for (int x = 0; x < tiles.width; ++x) {
      if ((own[x] & kAgents) &&
          (column(std::max(x - 1, 0)) | column(x) | column(std::min(x + 1, tiles.width - 1))) &
              wake) {
        corners.push_back({x * kTile, y * kTile});
      }
    }
  }
  return corners;
}

}  // namespace

Findings find(const Cells& cells, const BodyCells& bodies, const Book& book, const Senses& senses,
              std::int64_t tick) {
  // A change of heat alone does not wake reactions. Its own mark lasts until after this search.
  const auto corners = tiles_to_search(cells, kWakeReactions | (book.reads_heat ? kWakeHeat : 0));
  if (corners.empty()) return {};
  const Search search(cells, bodies, book, senses, tick);
  const int count = static_cast<int>(corners.size());
  const int threads = automaton::threads_for(cells, count), shares = std::min(count, 4 * threads);
  std::vector<Findings> found(shares);
  parallel_for(threads, shares, [&](int share) {
    for (int n = count * share / shares; n < count * (share + 1) / shares; ++n) {
      search.search_tile(corners[n], found[share]);
    }
  });
  Findings all;
  for (const auto& [firings, waiting] : found) {
    all.firings.insert(all.firings.end(), firings.begin(), firings.end());
    all.waiting.insert(all.waiting.end(), waiting.begin(), waiting.end());
  }
  return all;
}

}  // namespace pixelcore::recipes
