// The reactions that have conditions or effects, as core/materials/recipes.py compiles them.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore::recipes {

// Bit n of a mask of sides stands for the nth of these. The opposite of side n is 7 - n.
constexpr std::array<Spot, 8> kSides = {
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
constexpr int kChanceBits = 24, kLowRollBits = kChanceBits - 8;
constexpr int kBlastUnits = 16;  // a radius counts in these parts of a cell
constexpr int kAny = -1;         // a condition that is not asked for

// Products that are no fixed material.
constexpr int kUnchanged = -1, kRemembered = -2;

struct Product {
  std::int32_t material;
  std::int32_t below;  // it is chosen by a draw under this that no earlier product took
};

// What a product's memory counts from. With `kOwn` it keeps its memory, or has a new cell's.
enum MemorySource : std::int32_t { kOwn, kZero, kFirst, kSecond, kFirstId, kSecondId };

// What becomes of one of the two cells.
struct Outcome {
  std::int32_t first_product, end_product, memory_source, memory_offset;
};

struct Recipe {
  std::int32_t chance, sides;
  std::int32_t near, not_near;  // rows of `Book::groups`
  std::int32_t min_heat, max_heat, min_memory, max_memory, charged, terrain;
  std::int32_t swap, fixed, add_heat, blast_radius;
  std::array<Outcome, 2> outcomes;
};

// Of each pair of materials, one is the agent, and the search starts from its cells.
enum Role : std::int32_t { kAgentFirst = 1, kAgentSecond = 2 };

// One of the recipes of a pair. Where two compete for a cell, the lower `turn` has it.
struct Entry {
  std::int32_t recipe, roles, turn;
};

struct Pair {
  std::int32_t first_entry, end_entry;
};

// What the search asks first of an entry, as its agent sees it.
struct Reach {
  std::uint8_t as_first, as_second;     // the sides on which the partner can lie
  std::uint8_t min_memory, max_memory;  // of the agent, as the first
  std::uint8_t highest_roll;            // the highest high byte of a roll that can succeed
};

struct Agents {
  std::array<std::uint8_t, kMaxMaterials> has{};
  int lowest = kMaxMaterials;

  void add(int material) {
    has[material] = true;
    lowest = std::min(lowest, material);
  }
};

struct Book {
  int count = 0;  // of materials
  std::vector<Recipe> recipes;
  std::vector<Product> products;
  std::vector<Entry> entries;
  std::vector<Pair> pairs;           // [agent][partner]
  std::vector<std::uint8_t> sides;   // [agent][partner]: where a partner can lie from its agent
  std::vector<std::uint8_t> groups;  // [group][material]: whether it is a member
  std::array<std::uint8_t, kMaxMaterials> new_memory{};

  // These let the search skip work. `add_short_cuts` works them out from the rest.
  std::vector<Reach> reaches;                               // for each entry
  std::array<std::bitset<256>, kMaxMaterials> can_react{};  // [agent][its memory]
  Agents agents, agents_at_zero_heat;  // the second lacks those that wait for heat or cold
  bool reads_heat = false;
};

void add_short_cuts(Book& book, const Rules& rules);

}  // namespace pixelcore::recipes
