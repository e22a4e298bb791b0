// Columns of the rules, laid out for looking up 32 cells at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "grid/rules.hpp"

namespace pixelcore::automaton {

// As many entries as one byte shuffle reads.
constexpr int kGroup = 16;

struct Table {
  Table() = default;
  template <class Entry>
  Table(const Rules& rules, Entry entry) : groups((rules.count + kGroup - 1) / kGroup) {
    for (int id = 0; id < rules.count; ++id) {
      entries[id] = static_cast<std::uint8_t>(entry(rules[id]));
    }
    std::copy_n(entries.begin(), kGroup, differences.begin());
    for (int id = kGroup; id < groups * kGroup + kGroup; ++id) {
      differences[id] = entries[id] ^ entries[id - kGroup];
    }
  }
  Table(const Rules& rules, std::int32_t Rule::* column)
      : Table(rules, [=](const Rule& rule) { return rule.*column; }) {}

  void set(int id, int value) {
    const auto flipped = static_cast<std::uint8_t>(entries[id] ^ value);
    entries[id] ^= flipped;
    differences[id] ^= flipped;
    differences[id + kGroup] ^= flipped;
    groups = std::max(groups, id / kGroup + 1);
  }

  // The entries of eight ids. Building them in an integer avoids a stall on narrow stores.
  std::uint64_t eight(std::uint64_t ids) const {
    std::uint64_t found = 0;
    for (int shift = 0; shift < 64; shift += 8)
      found |= std::uint64_t{entries[ids >> shift & 255]} << shift;
    return found;
  }

  int groups = 0;
  std::array<std::uint8_t, kMaxMaterials + kGroup> entries{};
  std::array<std::uint8_t, kMaxMaterials + kGroup> differences{};  // from the entry a group before
};

// Whether all gases that share the low four bits of their rank also move alike.
inline bool gases_go_by_rank(const Rules& rules) {
  std::array<const Rule*, kGroup> ranked{};
  for (int id = 0; id < rules.count; ++id) {
    const Rule& rule = rules[id];
    if (rule.state != kGas) continue;
    const Rule* other = std::exchange(ranked[rule.rank & (kGroup - 1)], &rule);
    if (other && (other->flow != rule.flow || other->slope != rule.slope)) return false;
  }
  return true;
}

// A column of the rules for gases alone. It is indexed by rank where `gases_go_by_rank` allows,
// since that takes a single shuffle, and otherwise by material.
struct GasTable {
  GasTable(const Rules& rules, const Table& by_material, bool by_rank) {
    if (!by_rank) table = by_material;
    for (int id = 0; id < rules.count && by_rank; ++id) {
      if (rules[id].state == kGas)
        table.set(rules[id].rank & (kGroup - 1), by_material.entries[id]);
    }
  }

  Table table;
};

struct WideTable {
  void set(int id, int value) {
    low.set(id, value);
    high.set(id, value >> 8);
  }

  Table low, high;
};

}  // namespace pixelcore::automaton
