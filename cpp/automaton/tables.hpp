// Columns of the rules, laid out for looking up 32 cells at once.
#pragma once

#include <array>
#include <cstdint>

#include "grid/rules.hpp"

namespace pixelcore::automaton {

struct Table {
  template <class Entry>
  Table(const Rules& rules, Entry entry) : groups((rules.count + 15) / 16) {
    for (int id = 0; id < rules.count; ++id) {
      entries[id] = static_cast<std::uint8_t>(entry(rules[id]));
      differences[id] = id < 16 ? entries[id] : entries[id] ^ entries[id - 16];
    }
  }
  Table(const Rules& rules, std::int32_t Rule::* column)
      : Table(rules, [=](const Rule& rule) { return rule.*column; }) {}

  // The entries of eight ids. Building them in an integer avoids a stall on narrow stores.
  std::uint64_t eight(std::uint64_t ids) const {
    std::uint64_t found = 0;
    for (int shift = 0; shift < 64; shift += 8)
      found |= std::uint64_t{entries[ids >> shift & 255]} << shift;
    return found;
  }

  int groups;  // of 16 materials
  std::array<std::uint8_t, kMaxMaterials> entries{};
  std::array<std::uint8_t, kMaxMaterials> differences{};  // from the entry a group before
};

struct WideTable {
  WideTable(const Rules& rules, std::int32_t Rule::* column)
      : low(rules, column), high(rules, [=](const Rule& rule) { return rule.*column >> 8; }) {}

  Table low, high;
};

}  // namespace pixelcore::automaton
