#include "recipes/book.hpp"

namespace pixelcore::recipes {
namespace {

Reach reach_of(const Recipe& recipe, int roles) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  int opposites = 0;
  for (int side = 0; side < 8; ++side) opposites |= (recipe.sides >> side & 1) << (7 - side);
  return {byte(roles & kAgentFirst ? recipe.sides : 0), byte(roles & kAgentSecond ? opposites : 0),
          byte(recipe.min_memory), byte(recipe.max_memory),
          byte((recipe.chance - 1) >> kLowRollBits)};
}

}  // namespace

void add_short_cuts(Book& book, const Rules& rules) {
  for (const Recipe& recipe : book.recipes) {
    book.reads_heat |= recipe.min_heat > kMinHeat || recipe.max_heat < kMaxHeat;
  }
  for (const Entry entry : book.entries) {
    book.reaches.push_back(reach_of(book.recipes[entry.recipe], entry.roles));
  }
  const auto all = ~std::bitset<256>();
  for (int pair = 0; pair < book.count * book.count; ++pair) {
    for (int n = book.pairs[pair].first_entry; n < book.pairs[pair].end_entry; ++n) {
      const auto agent = static_cast<std::uint8_t>(pair / book.count);
      const Reach reach = book.reaches[n];
      const Recipe& recipe = book.recipes[book.entries[n].recipe];
      const int heat = std::clamp(rules[agent].heat_bias, kMinHeat, kMaxHeat);
      book.agents.add(agent);
      if (reach.as_second || (heat >= recipe.min_heat && heat <= recipe.max_heat)) {
        book.agents_at_zero_heat.add(agent);
      }
      book.can_react[agent] |=
          reach.as_second ? all : all << reach.min_memory & all >> (255 - reach.max_memory);
    }
  }
}

}  // namespace pixelcore::recipes
