#include "machines/recharge.hpp"

#include <iterator>
#include <utility>

namespace pixelcore::machines {
namespace {

// Charge moves nothing, so only heat, reactions and those who keep a copy need to hear of it.
constexpr int kChargeChanged =
    kWakeHeat | kWakeReactions | kUndrawn | kUnsaved | kForChangeLog | kForMachines;

template <class T>
T popped(std::vector<T>& stack) {
  const T last = stack.back();
  stack.pop_back();
  return last;
}

}  // namespace

void Recharge::doubt_cells(bodies::Box box, bool all) {
  const std::uint8_t* const charge = cells_.charge;
  bodies::for_each_in(box, [&](int x, int y) {
    const auto cell = static_cast<std::int32_t>(cells_.index(x, y));
    const int material = cells_.material[cell], own_role = roles_.of[material];
    if (!(own_role | charge[cell])) return;
    const bool in_body = cells_.rank[cell] == kBody;
    const auto sides = graph_.sides(cell);
    if (own_role & kRelay) relays_.push_back(graph_.node_at(cell));
    if (!charge[cell]) {
      const auto is_charged = [&](std::int32_t side) { return charge[side] != 0; };
      if (own_role & kBattery || std::ranges::any_of(sides, is_charged)) {
        candidates_.push_back(graph_.node_at(cell));
      }
    } else if (all || charge[cell] == kChargedFitting ||
               charge[cell] != roles_.charge_of(material, in_body)) {
      // What it was linked to is no longer known, so every side is in doubt.
      discharge_cell(cell);
      for (const std::int32_t side : sides) discharge_cell(side);
    }
  });
}

void Recharge::discharge_cell(std::int32_t cell) {
  const Node own{nullptr, cell};
  if (!cells_.charge[cell] || graph_.flags(own) & kDischarged) return;
  graph_.flag(own, kDischarged);
  draining_.push_back(cell);
}

// Nothing says which of its unshown pixels were charged, so a body is worked out as a whole.
void Recharge::discharge_body(VisitedBody& body) {
  if (std::exchange(body.is_discharged, true)) return;
  for (const auto& showing : body.showings) discharge_cell(showing.cell);
  for (int pixel = 0; pixel < body.body.area(); ++pixel) {
    const Node node{&body, pixel};
    if (role(node) & kConducts) candidates_.push_back(node);
    if (role(node) & kRelay) relays_.push_back(node);
  }
}

void Recharge::discharge_all() {
  while (!draining_.empty() || !relays_.empty()) {
    while (!draining_.empty()) {
      const std::int32_t cell = popped(draining_);
      const int material = cells_.material[cell];
      if (const Node node = graph_.node_at(cell); node.body) {
        discharge_body(*node.body);
      } else if (roles_.of[material] & kBattery) {
        candidates_.push_back(node);
      }
      for (const std::int32_t side : graph_.sides(cell)) {
        if (!roles_.apart(material, cells_.material[side])) discharge_cell(side);
      }
    }
    while (!relays_.empty()) {
      for (const Node node : judge_patch(popped(relays_))) {
        candidates_.push_back(node);
        node.body ? discharge_body(*node.body) : discharge_cell(node.at);
      }
    }
  }
}

// Finds whether a relay's patch conducts. Gives its nodes, or none if that was known already.
std::vector<Node> Recharge::judge_patch(Node relay) {
  if (graph_.flags(relay) & kJudged) return {};
  const int material = graph_.material(relay);
  const auto matters = [&](int other) {
    return other == material || roles_.signal(material, other);
  };
  std::vector<Node> patch{relay};
  graph_.flag(relay, kJudged);
  int signals = 0;
  for (std::size_t n = 0; n < patch.size(); ++n) {
    graph_.for_each_neighbour(patch[n], matters, [&](Node other) {
      if (graph_.material(other) != material) {
        if (was_charged(other)) signals |= roles_.signal(material, graph_.material(other));
      } else if (!(graph_.flags(other) & kJudged)) {
        graph_.flag(other, kJudged);
        patch.push_back(other);
      }
    });
  }
  if ((signals & kCloses || !(roles_.of[material] & kNormallyOpen)) && !(signals & kOpens)) {
    for (const Node node : patch) graph_.flag(node, kClosed);
  }
  return patch;
}

const std::vector<std::int32_t>& Recharge::controls_before(const VisitedBody& body) const {
  static const std::vector<std::int32_t> none;
  const auto found = controls_.find(body.body.id);
  return found == controls_.end() ? none : found->second;
}

bool Recharge::was_charged(Node control) const {
  if (!control.body) return cells_.charge[control.at];
  return std::ranges::binary_search(controls_before(*control.body), control.at);
}

bool Recharge::is_still_charged(Node node) const {
  if (!node.body) return cells_.charge[node.at] && !(graph_.flags(node) & kDischarged);
  bool charged = false;
  graph_.for_each_cell_showing(node,
                               [&](std::int32_t cell) { charged |= cells_.charge[cell] != 0; });
  return charged && !node.body->is_discharged;
}

template <class Visit>
void Recharge::for_each_link(Node node, Visit each) {
  const int material = graph_.material(node);
  const auto linked = [&](int other) {
    return roles_.of[other] & kConducts && !roles_.apart(material, other);
  };
  graph_.for_each_neighbour(node, linked, each);
}

void Recharge::reach(Node node) {
  if (graph_.flags(node) & kReached || is_still_charged(node)) return;
  if (role(node) & kRelay) {
    judge_patch(node);
    if (!(graph_.flags(node) & kClosed)) return;
  }
  graph_.flag(node, kReached);
  front_.push_back(node);
}

void Recharge::spread() {
  for (const Node node : candidates_) {
    if (graph_.flags(node) & kReached) continue;
    bool is_fed = role(node) & kBattery;
    for_each_link(node, [&](Node other) { is_fed |= is_still_charged(other); });
    if (is_fed) reach(node);
    while (!front_.empty()) for_each_link(popped(front_), [&](Node other) { reach(other); });
  }
}

std::vector<std::int32_t> Recharge::controls_of(const VisitedBody& body) const {
  std::vector<std::int32_t> reached, all;
  for (int pixel = 0; pixel < body.body.area(); ++pixel) {
    if (body.flags[pixel] & kReached && roles_.of[body.pixels[pixel].material] & kControl) {
      reached.push_back(pixel);
    }
  }
  if (body.is_discharged) return reached;
  std::ranges::set_union(reached, controls_before(body), std::back_inserter(all));
  return all;
}

ChargedControls Recharge::commit(std::vector<std::uint8_t>& charged) {
  discharge_all();
  spread();
  const auto stride = static_cast<std::int32_t>(cells_.stride);
  const auto write = [&](std::int32_t cell, Charge charge) {
    if (std::exchange(cells_.charge[cell], charge) == charge) return;
    const int x = cell % stride, y = cell / stride;
    cells_.mark(x, y, kChargeChanged);
    if (charge) charged[tile_of(y) * cells_.tiles.width + tile_of(x)] = true;
  };
  for (const std::int32_t cell : graph_.flagged_cells()) {
    const int flags = graph_.flags({nullptr, cell});
    if (cells_.rank[cell] == kBody || !(flags & (kReached | kDischarged))) continue;
    write(cell, flags & kReached ? roles_.charge_of(cells_.material[cell], false) : kUncharged);
  }
  ChargedControls changed;
  for (const VisitedBody& body : graph_.visited_bodies()) {
    for (const auto& showing : body.showings) {
      const bool reached = body.flags[showing.pixel] & kReached;
      if (reached || body.is_discharged)
        write(showing.cell, reached ? kChargedFitting : kUncharged);
    }
    if (auto controls = controls_of(body); controls != controls_before(body)) {
      changed[body.body.id] = std::move(controls);
    }
  }
  return changed;
}

}  // namespace pixelcore::machines
