#include "automaton/chemistry.hpp"

#include <tuple>
#include <unordered_set>

#include "automaton/fluid_maker.hpp"
#include "automaton/passes.hpp"
#include "automaton/thin_fuel.hpp"
#include "automaton/transmute.hpp"
#include "grid/threads.hpp"

namespace pixelcore::automaton {
namespace {

// Applies a band's findings. Each change reads only its own cell, so bands can run in parallel.
std::vector<Spot> change_cells(const Cells& cells, std::int64_t tick, const FluidMaker& make,
                               int band, const HeatFindings& found, std::vector<Ember>& embers) {
  const Dice yields = cells.dice(tick, Purpose::kYield);
  const auto rule_at = [&](Spot at) -> const Rule& {
    return cells.rules[cells.material[cells.index(at.x, at.y)]];
  };
  for (const auto& [index, row] : found.borders) std::ranges::copy(row, cells.heat + index);
  Transmuter transmute(cells, tick);
  embers.reserve(found.burnt_out.size());
  for (const Spot at : found.burnt_out) {
    embers.push_back({at, cells.material[cells.index(at.x, at.y)]});
    const Rule& rule = rule_at(at);
    transmute(at, yields.byte(at.x, at.y) < rule.burn_yield ? rule.burns_into : rule.fumes);
  }
  make.leave(found.remains, band);
  for (const auto& [at, product] : found.decayed) transmute(at, product);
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

}  // namespace

Reactions react(const Cells& cells, const BodyCells& bodies, std::int64_t tick) {
  std::vector<Contact> contacts = passes(cells).find_contacts(cells, bodies, tick);
  bodies.wake_sheltered(cells);
  // A cell may have two partners. Sweeping each way in turn favours neither side.
  const int way = tick % 2 ? 1 : -1;
  const auto order = [=](const Contact& contact) {
    return std::tuple(contact.first.y, way * (2 * contact.first.x + !contact.vertical));
  };
  std::ranges::sort(contacts, {}, order);
  const auto same = [&](const Contact& a, const Contact& b) { return order(a) == order(b); };
  contacts.erase(std::unique(contacts.begin(), contacts.end(), same), contacts.end());

  Transmuter transmute(cells, tick);
  Reactions reactions;
  // A pixel that is shown twice may have changed in its other cell.
  std::unordered_set<std::uint32_t> changed_pixels;
  const auto is_still = [&](Spot at, std::uint8_t material) {
    return cells.material[cells.index(at.x, at.y)] == material &&
           (changed_pixels.empty() || !changed_pixels.contains(bodies.pixel_at(at)));
  };
  const auto change = [&](Spot at, std::uint8_t product, bool partner_changes) {
    if (cells.rank[cells.index(at.x, at.y)] == kBody) {
      changed_pixels.insert(bodies.pixel_at(at));
      if (partner_changes) reactions.traded.push_back(at);
    }
    transmute(at, product);
  };
  for (const auto& [first, vertical, a, b] : contacts) {
    const Spot second{first.x + !vertical, first.y + vertical};
    if (!is_still(first, a) || !is_still(second, b)) continue;
    const std::uint8_t* products = &cells.rules.products[2 * (a * cells.rules.count + b)];
    if (products[0] != a) change(first, products[0], products[1] != b);
    if (products[1] != b) change(second, products[1], products[0] != a);
  }
  reactions.cuts = reported(cells, std::move(transmute.cuts));
  return reactions;
}

Burning burn(const Cells& cells, const BodyCells& bodies, std::int64_t tick) {
  Selection selection(cells, kWakeHeat);
  if (selection.size()) selection.keep_near(cells, kWarm, 1);
  if (!selection.size()) return {};
  const int count = static_cast<int>(selection.bands().size());
  const FluidMaker make(cells, tick);
  std::vector<HeatFindings> found(count);
  std::vector<std::vector<Spot>> cuts(count);
  std::vector<std::vector<Ember>> embers(count);
  Burning burning;
  // Each step of a band must follow the step before it in the bands on both sides.
  const auto spread = [&](int n) {
    found[n] = passes(cells).spread_heat(cells, bodies, tick, selection, selection.bands()[n]);
  };
  const auto change = [&](int n) {
    cuts[n] = change_cells(cells, tick, make, selection.bands()[n], found[n], embers[n]);
  };
  const auto finish = [&](int n) {
    const HeatFindings band = std::move(found[n]);
    make.send(band.flames);
    burning.fuses.insert(burning.fuses.end(), band.fuses.begin(), band.fuses.end());
  };
  if (const int threads = selection.threads(cells); threads > 1) {
    parallel_for(threads, count, spread);
    parallel_for(threads, count, change);
    for (int n = 0; n < count; ++n) finish(n);
  } else {
    // Each step follows one band behind the last, so that it finds its cells still in the cache.
    for (int n = 0; n < count + 2; ++n) {
      if (n < count) spread(n);
      if (n >= 1 && n <= count) change(n - 1);
      if (n >= 2) finish(n - 2);
    }
  }
  for (const auto& band : embers) pass_fire_on(cells, bodies, band);
  bodies.wake_sheltered(cells);
  burning.cuts = reported(cells, joined(cuts));
  return burning;
}

}  // namespace pixelcore::automaton
