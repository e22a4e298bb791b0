// Finds the reactions of this tick. It changes no cell, so threads can share it out in any way.
#include <bit>

#include "automaton/selection.hpp"
#include "grid/lanes.hpp"
#include "grid/prefetch.hpp"
#include "grid/threads.hpp"
#include "recipes/outcomes.hpp"

namespace pixelcore::recipes {
namespace {

constexpr std::uint64_t kEachByte = 0x0101010101010101;

// A bit for each byte of a word that is no greater than `limit`.
unsigned bytes_at_most(std::uint64_t word, std::uint8_t limit) {
  // Every other byte gets 16 bits to itself, and a greater one carries into the ninth.
  constexpr std::uint64_t kEachPair = 0x0001000100010001, kLowBytes = 0xFF * kEachPair;
  const std::uint64_t lift = (0xFF - limit) * kEachPair;
  const std::uint64_t even = ((word & kLowBytes) + lift) >> 8 & kEachPair;
  const std::uint64_t odd = ((word >> 8 & kLowBytes) + lift) & kEachPair << 8;
  // The product gathers the lowest bit of each byte in its top byte.
  return ~static_cast<unsigned>((even | odd) * 0x0102040810204080 >> 56) & 0xFF;
}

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
    Tile tile{found.firings};
    const bool warm = cells_.tiles.at(tile_of(corner.x), tile_of(corner.y)) & kWarm;
    const Agents& table = warm ? book_.agents : book_.agents_at_zero_heat;
    for (int y = corner.y; y < std::min(corner.y + kTile, cells_.height); ++y) {
      const std::uint8_t* row = cells_.material + cells_.index(corner.x, y);
      // The next tile of the row is likely to be searched next.
      prefetch(row + kTile, cells_.rank + cells_.index(corner.x + kTile, y));
      if (senses_.memory) prefetch(senses_.memory + cells_.index(corner.x + kTile, y));
      // Few agents have a partner. Sifting them first, with no branch, spares many wrong guesses.
      std::uint8_t sides[kTile];
      std::uint32_t partnered = 0;
      for_each_lane(agents_in(row, table), 0, [&](int lane) {
        sides[lane] = partners_of(row + lane);
        partnered |= std::uint32_t{sides[lane] != 0} << lane;
      });
      for_each_lane(partnered, 0,
                    [&](int lane) { search_around({corner.x + lane, y}, sides[lane], tile); });
    }
    if (tile.waiting) found.waiting.push_back(corner);
  }

 private:
  struct Tile {
    std::vector<Firing>& firings;
    bool waiting = false;  // the dice could change something in it
  };

  // A bit for each agent in one row of a tile. Most rows hold only common materials, with low ids.
  std::uint32_t agents_in(const std::uint8_t* row, const Agents& table) const {
    std::uint8_t highest = 0;
    for (int lane = 0; lane < kTile; ++lane) highest = std::max(highest, row[lane]);
    if (highest < table.lowest) return 0;
    std::uint32_t agents = 0;
    for (int lane = 0; lane < kTile; ++lane) agents |= std::uint32_t{table.has[row[lane]]} << lane;
    return agents;
  }

  // A bit for each side on which the agent has a material that it can react with.
  std::uint8_t partners_of(const std::uint8_t* cell) const {
    const std::uint8_t* sides_of = &book_.sides[*cell * book_.count];
    unsigned sides = 0;
    for (int side = 0; side < 8; ++side) sides |= sides_of[cell[steps_[side]]] & (1u << side);
    return static_cast<std::uint8_t>(sides);
  }

  void search_around(Spot at, unsigned sides, Tile& tile) const {
    const Reactant agent = reactant(at);
    if (!book_.can_react[agent.material][agent.memory] || is_inert(at)) return;
    const std::uint8_t* cell = cells_.material + cells_.index(at.x, at.y);
    std::uint64_t around = 0;
    for (int side = 0; side < 8; ++side) around |= std::uint64_t{cell[steps_[side]]} << 8 * side;
    const std::uint64_t bits = dice_.bits(agent.at.x, agent.at.y);
    while (sides) {
      const auto partner = static_cast<std::uint8_t>(around >> 8 * std::countr_zero(sides));
      const unsigned alike = sides & bytes_at_most(around ^ partner * kEachByte, 0);
      try_entries(agent, book_.pairs[agent.material * book_.count + partner], alike, bits, tile);
      sides ^= alike;
    }
  }

  // One hash gives the high byte of an entry's roll on all eight sides. Once the tile is known to
  // stay awake, that spares nearly all of them a look at the conditions.
  void try_entries(Reactant agent, Pair pair, unsigned sides, std::uint64_t bits,
                   Tile& tile) const {
    unsigned undecided = sides;
    for (int n = pair.first_entry; n < pair.end_entry; ++n) {
      const Reach reach = book_.reaches[n];
      const bool in_range = agent.memory >= reach.min_memory && agent.memory <= reach.max_memory;
      unsigned possible = sides & ((in_range ? reach.as_first : 0) | reach.as_second);
      if (!possible) continue;
      const std::uint64_t rolls = mix(bits + (n - pair.first_entry));
      if (tile.waiting) possible &= undecided & bytes_at_most(rolls, reach.highest_roll);
      for (; possible; possible &= possible - 1) {
        const int side = std::countr_zero(possible);
        const Entry entry = book_.entries[n];
        const Try tried = try_side(agent, entry, side, rolls, undecided >> side & 1, tile);
        if (tried == kHappens) undecided &= ~(1u << side);
        // The later ones never get a turn after one that is certain.
        if (tried != kFails && book_.recipes[entry.recipe].chance == 1 << kChanceBits) {
          sides &= ~(1u << side);
        }
      }
    }
  }

  enum Try { kFails, kCouldHappen, kHappens };

  Try try_side(Reactant agent, Entry entry, int side, std::uint64_t rolls, bool undecided,
               Tile& tile) const {
    const Spot other{agent.at.x + kSides[side].x, agent.at.y + kSides[side].y};
    if (!is_neighbour(agent.at, other)) return kFails;
    const Recipe& recipe = book_.recipes[entry.recipe];
    const Reactants forward{agent, reactant(other)}, backward{forward[1], agent};
    const bool forwards = (entry.roles & kAgentFirst) && holds(recipe, forward, side);
    const bool backwards = (entry.roles & kAgentSecond) && holds(recipe, backward, 7 - side);
    if (!forwards && !backwards) return kFails;
    const bool matters =
        (forwards && matters_to(recipe, forward)) || (backwards && matters_to(recipe, backward));
    tile.waiting |= matters;
    const std::uint64_t draw = mix(rolls + side);
    const auto roll = (rolls >> 8 * side & 0xFF) << kLowRollBits | draw % (1 << kLowRollBits);
    if (!undecided || static_cast<int>(roll) >= recipe.chance) return kCouldHappen;
    const bool turned = forwards && backwards ? (draw >> kChanceBits) % 2 : backwards;
    if (matters)
      tile.firings.push_back({turned ? backward : forward, entry.recipe, entry.turn, draw});
    return kHappens;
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
