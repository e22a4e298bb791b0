#include "automaton/chemistry.hpp"

#include <functional>
#include <span>
#include <tuple>

#include "automaton/fluid_maker.hpp"
#include "automaton/passes.hpp"
#include "automaton/plane_copy.hpp"
#include "automaton/transmute.hpp"
#include "grid/threads.hpp"

namespace pixelcore::automaton {
namespace {

// The cells on a list are far apart, so each would be a cache miss in every plane.
template <class Item, class Place, class Visit>
void visit_all(const PlaneCopy& planes, std::span<const Item> items, Place place, Visit visit) {
  constexpr std::size_t kAhead = 12;
  for (std::size_t n = 0; n < items.size(); ++n) {
    const Spot soon = std::invoke(place, items[std::min(n + kAhead, items.size() - 1)]);
    planes.prefetch_cell(planes.index(soon.x, soon.y));
    visit(items[n]);
  }
}

PIXELCORE_APART void decay(const Cells& cells, std::int64_t tick, const FluidRecipes& recipes,
                           std::span<const Spot> spots, Transmuter& transmute) {
  const FluidMaker make(cells, tick);
  const PlaneCopy& planes = make.planes;
  const Dice yields = cells.dice(tick, Purpose::kYield);
  std::vector<std::pair<Spot, int>> others;
  visit_all(planes, spots, std::identity{}, [&](Spot at) {
    const auto i = planes.index(at.x, at.y);
    const Rule& rule = cells.rules[planes.material[i]];
    const int product = rule.decays_into * (yields.byte(at.x, at.y) < rule.decay_yield);
    const FluidRecipe& recipe = recipes[product];
    if (recipe.is_fluid && planes.rank[i] < kTerrain) [[likely]] {
      const int kept = std::clamp(planes.heat[i] + rule.heat_bias, kMinHeat, kMaxHeat);
      make(at, recipe, recipe.cell.heat + recipe.keeps_heat * kept);
    } else {
      others.emplace_back(at, product);
    }
  });
  for (const auto& [at, product] : others) transmute(at, product);
}

// Each of these changes a cell by what it alone holds, so bands can do them side by side.
std::vector<Spot> change_cells(const Cells& cells, std::int64_t tick, const FluidRecipes& recipes,
                               const HeatFindings& found) {
  const Dice yields = cells.dice(tick, Purpose::kYield);
  const auto rule_at = [&](Spot at) -> const Rule& {
    return cells.rules[cells.material[cells.index(at.x, at.y)]];
  };
  for (const auto& [index, row] : found.borders) std::ranges::copy(row, cells.heat + index);
  Transmuter transmute(cells, tick);
  for (const Spot at : found.burnt_out) {
    const Rule& rule = rule_at(at);
    transmute(at, yields.byte(at.x, at.y) < rule.burn_yield ? rule.burns_into : rule.fumes);
  }
  decay(cells, tick, recipes, found.decayed, transmute);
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
PIXELCORE_APART void send_flames(const Cells& cells, std::int64_t tick, const FluidRecipes& recipes,
                                 std::span<const Tongue> tongues) {
  const FluidMaker make(cells, tick);
  const PlaneCopy& planes = make.planes;
  visit_all(planes, tongues, &Tongue::root, [&](const Tongue& tongue) {
    const auto [root, fuel, length] = tongue;
    const auto flame = static_cast<std::uint8_t>(cells.rules[fuel].flame);
    const FluidRecipe recipe = recipes[flame];
    for (Spot at = root;
         at.y > root.y - length && planes.rank[planes.index(at.x, at.y)] == planes.air_rank;
         --at.y) {
      if (recipe.is_fluid) [[likely]] {
        make(at, recipe, recipe.cell.heat);
      } else {
        cells.put(at.x, at.y, cells.released(flame, at.x, at.y, cells.dice(tick, Purpose::kShade)));
      }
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
  const int count = static_cast<int>(selection.bands().size());
  const FluidRecipes recipes(cells);
  std::vector<HeatFindings> found(count);
  std::vector<std::vector<Spot>> cuts(count);
  Burning burning;
  // Each step of a band must follow the step before it in the bands on both sides.
  const auto spread = [&](int n) {
    found[n] = passes(cells).spread_heat(cells, tick, selection, selection.bands()[n]);
  };
  const auto change = [&](int n) { cuts[n] = change_cells(cells, tick, recipes, found[n]); };
  const auto finish = [&](int n) {
    const HeatFindings band = std::move(found[n]);
    send_flames(cells, tick, recipes, band.flames);
    burning.fuses.insert(burning.fuses.end(), band.fuses.begin(), band.fuses.end());
  };
  if (const int threads = selection.threads(cells); threads > 1) {
    parallel_for(threads, count, spread);
    parallel_for(threads, count, change);
    for (int n = 0; n < count; ++n) finish(n);
  } else {
    // One close behind the other, they find their cells still in the cache.
    for (int n = 0; n < count + 2; ++n) {
      if (n < count) spread(n);
      if (n >= 1 && n <= count) change(n - 1);
      if (n >= 2) finish(n - 2);
    }
  }
  burning.cuts = reported(cells, joined(cuts));
  return burning;
}

}  // namespace pixelcore::automaton
