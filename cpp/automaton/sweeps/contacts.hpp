// Finds the touching cells that react in this tick. It changes no cell, so any order will do.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

class ContactSearch {
 public:
  ContactSearch(const Cells& cells, const BodyCells& bodies, std::int64_t tick)
      : cells_(cells),
        bodies_(bodies),
        dice_(cells.dice(tick, Purpose::kReact)),
        agents_(cells.rules, &Rule::agent_groups),
        partners_(cells.rules, &Rule::partner_groups) {}

  void search_tile(int column, int band, std::vector<Contact>& contacts) const {
    const int x = column * kTile;
    bool holds_agents = false, waiting = false;
    for (int y = band * kTile; y < std::min((band + 1) * kTile, cells_.height); ++y) {
      const Bytes groups = look_up(agents_, load(cells_.material + cells_.index(x, y)));
      if (all_zero(groups)) continue;
      holds_agents = true;
      if (all_zero(groups & bytes(kPlainGroups))) continue;
      for (const Spot side : kSides) {
        const Bytes beside = load(cells_.material + cells_.index(x + side.x, y + side.y));
        for_each_lane(~bits(is_zero(groups & look_up(partners_, beside))), x, [&](int lane) {
          const Spot first{lane + std::min(side.x, 0), y + std::min(side.y, 0)};
          waiting |= try_pair(first, side.y != 0, contacts);
        });
      }
    }
    std::uint16_t& marks = cells_.tiles.at(column, band);
    if (!holds_agents) marks &= static_cast<std::uint16_t>(~kAgents);
    if (waiting) marks |= kWakeReactions;
  }

 private:
  static constexpr int kChanceBits = 24;
  // The last group holds the agents of recipes. Here those only keep their tile marked `kAgents`.
  static constexpr int kPlainGroups = 0x7F;

  // Lists the pair if it reacts in this tick, and says whether it can react at all.
  bool try_pair(Spot first, bool vertical, std::vector<Contact>& contacts) const {
    const Spot second{first.x + !vertical, first.y + vertical};
    if (!cells_.contains(first.x, first.y) || !cells_.contains(second.x, second.y)) return false;
    const std::uint8_t a = cells_.material[cells_.index(first.x, first.y)];
    const std::uint8_t b = cells_.material[cells_.index(second.x, second.y)];
    const std::uint32_t chance = cells_.rules.chances[a * cells_.rules.count + b];
    if (!chance || !are_free_to_react(first, second)) return false;
    // A cell is the first of two pairs, and each pair takes its own bits of the cell's roll.
    const std::uint64_t rolled = dice_.bits(first.x, first.y) >> (vertical ? kChanceBits : 0);
    if (rolled % (1 << kChanceBits) < chance) {
      contacts.push_back({first, vertical, a, b});
    }
    return true;
  }

  // Neither is inert, and they are not the two cells of one pixel.
  bool are_free_to_react(Spot first, Spot second) const {
    const auto in_body = [&](Spot at) { return cells_.rank[cells_.index(at.x, at.y)] == kBody; };
    if (!bodies_.owner.data || !(in_body(first) || in_body(second))) return true;
    return bodies_.pixel_at(first) != bodies_.pixel_at(second) && !bodies_.inert_at(first) &&
           !bodies_.inert_at(second);
  }

  const Cells& cells_;
  const BodyCells& bodies_;
  Dice dice_;
  Table agents_, partners_;
};

inline std::vector<Contact> find_contacts(const Cells& cells, const BodyCells& bodies,
                                          std::int64_t tick) {
  Selection selection(cells, kWakeReactions);
  if (selection.size()) selection.keep_near(cells, kAgents, 0);
  if (!selection.size()) return {};
  const ContactSearch search(cells, bodies, tick);
  std::vector<std::vector<Contact>> found(selection.bands().size());
  parallel_for(selection.threads(cells), static_cast<int>(found.size()), [&](int n) {
    const int band = selection.bands()[n];
    selection.for_each_in(band, [&](int column) { search.search_tile(column, band, found[n]); });
  });
  return joined(found);
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
