#include "automaton/chemistry.hpp"

#include <functional>
#include <tuple>

#include "automaton/passes.hpp"
#include "automaton/plane_copy.hpp"
#include "automaton/transmute.hpp"
#include "grid/threads.hpp"

namespace pixelcore::automaton {
namespace {

// The cells on a list are far apart, so each would be a cache miss in every plane.
template <class Item, class Place, class Visit>
void visit_all(const Cells& cells, const std::vector<Item>& items, Place place, Visit visit) {
  constexpr std::size_t kAhead = 12;
  const PlaneCopy planes(cells);
  for (std::size_t n = 0; n < items.size(); ++n) {
    const Spot soon = std::invoke(place, items[std::min(n + kAhead, items.size() - 1)]);
    const auto i = planes.index(soon.x, soon.y);
    prefetch(planes.material + i, planes.look + i, planes.rank + i, planes.motion + i,
             planes.heat + i);
    visit(items[n]);
  }
}

// Each of these changes a cell by what it alone holds, so bands can do them side by side.
PIXELCORE_INLINE_ALL std::vector<Spot> change_cells(const Cells& cells, std::int64_t tick,
                                                    const HeatFindings& found) {
  const Dice yields = cells.dice(tick, Purpose::kYield);
  const auto rule_at = [&](Spot at) -> const Rule& {
    return cells.rules[cells.material[cells.index(at.x, at.y)]];
  };
  Transmuter transmute(cells, tick);
  for (const Spot at : found.burnt_out) {
    const Rule& rule = rule_at(at);
    transmute(at, yields.byte(at.x, at.y) < rule.burn_yield ? rule.burns_into : rule.fumes);
  }
  visit_all(cells, found.decayed, std::identity{}, [&](Spot at) {
    const Rule& rule = rule_at(at);
    transmute(at, yields.byte(at.x, at.y) < rule.decay_yield ? rule.decays_into : kAir);
  });
  for (const Spot at : found.near_a_phase_change) {
    const Rule& rule = rule_at(at);
    const int heat = cells.heat[cells.index(at.x, at.y)];
    if (heat >= rule.hot_at) {
      transmute(at, rule.hot_into, true);
    } else if (heat <= rule.cold_at) {
      transmute(at, rule.cold_into, true);
    }
  }
  return std::move(transmute.cuts);
}

// Burning cells turn a tongue of the air beside them into flame, which is how a fire uses air up.
void send_flames(const Cells& cells, std::int64_t tick, const std::vector<Tongue>& flames) {
  const Dice shades = cells.dice(tick, Purpose::kShade);
  visit_all(cells, flames, &Tongue::root, [&](const Tongue& tongue) {
    const auto [root, fuel, length] = tongue;
    const auto flame = static_cast<std::uint8_t>(cells.rules[fuel].flame);
    for (int y = root.y; y > root.y - length && cells.is_air(cells.index(root.x, y)); --y) {
      cells.put(root.x, y, cells.released(flame, root.x, y, shades));
    }
  });
}

}  // namespace

std::vector<Spot> react(const Cells& cells, std::int64_t tick) {
  std::vector<Contact> contacts = passes(cells).find_contacts(cells, tick);
  // A cell may have two partners. Sweeping each way in turn favours neither side.
  const int way = tick % 2 ? 1 : -1;
  const auto order = [=](const Contact& contact) {
    return std::tuple(contact.first.y, way * (2 * contact.first.x + !contact.vertical));
  };
  std::ranges::sort(contacts, {}, order);
  const auto same = [&](const Contact& a, const Contact& b) { return order(a) == order(b); };
  contacts.erase(std::unique(contacts.begin(), contacts.end(), same), contacts.end());

  Transmuter transmute(cells, tick);
  for (const auto& [first, vertical, a, b] : contacts) {
    const Spot second{first.x + !vertical, first.y + vertical};
    if (cells.material[cells.index(first.x, first.y)] != a ||
        cells.material[cells.index(second.x, second.y)] != b)
      continue;
    const std::uint8_t* products = &cells.rules.products[2 * (a * cells.rules.count + b)];
    if (products[0] != a) transmute(first, products[0]);
    if (products[1] != b) transmute(second, products[1]);
  }
  return reported(cells, std::move(transmute.cuts));
}

Burning burn(const Cells& cells, std::int64_t tick) {
  Selection selection(cells, kWakeHeat);
  if (selection.size()) selection.keep_near(cells, kWarm, 1);
  if (!selection.size()) return {};
  const std::vector<HeatFindings> bands = passes(cells).spread_heat(cells, tick, selection);
  std::vector<std::vector<Spot>> cuts(bands.size());
  parallel_for(selection.threads(cells), static_cast<int>(bands.size()),
               [&](int n) { cuts[n] = change_cells(cells, tick, bands[n]); });
  Burning burning;
  for (const HeatFindings& found : bands) {
    send_flames(cells, tick, found.flames);
    burning.fuses.insert(burning.fuses.end(), found.fuses.begin(), found.fuses.end());
  }
  burning.cuts = reported(cells, joined(cuts));
  return burning;
}

}  // namespace pixelcore::automaton
