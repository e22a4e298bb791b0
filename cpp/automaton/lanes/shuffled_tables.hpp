// Looks tables up with the byte shuffle of x86, in registers of either width.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD::reg {

inline Reg look_up_few(const Table& table, Reg ids) { return shuffle(table.entries.data(), ids); }

// A shuffle reads 16 entries and gives zero for a negative index. So with the id lowered by 16 each
// time, the shuffles add up, by exclusive or, just the differences that lead to its entry.
inline Reg look_up(const Table& table, Reg ids) {
  // Ids from 128 on are negative from the start. Even in a large set, few rows hold any.
  if (table.groups > 8 && any_sign(ids)) {
    alignas(kWidth) std::uint8_t bytes[kWidth];
    store(bytes, ids);
    for (std::uint8_t& byte : bytes) byte = table.entries[byte];
    return load(bytes);
  }
  Reg result = splat8(0);
  const auto add_group = [&](int group) {
    result = differ(result, shuffle(&table.differences[group * kGroup], ids));
    ids = wrap8(ids, splat8(kGroup));
  };
  add_group(0);
  add_group(1);
  add_group(2);
  for (int group = 3; group < std::min(table.groups, 8); ++group) add_group(group);
  return result;
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD::reg
