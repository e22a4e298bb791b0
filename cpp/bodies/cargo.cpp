#include "bodies/cargo.hpp"

#include <utility>

#include "bodies/exits.hpp"
#include "bodies/neighbours.hpp"

namespace pixelcore::bodies {
namespace {

bool holds_matter(const Cells& cells, Spot spot) {
  const auto i = cells.index(spot.x, spot.y);
  return int{!cells.is_air(i)} & !cells.is_fixed(i);
}

}  // namespace

// The chambers of one vessel at the end of its move, while its load is set down.
class Cargo::Hold {
 public:
  Hold(const Cells& cells, const Vessel& vessel, std::span<const Vessel> smaller, Strays& strays)
      : cells_(cells),
        vessel_(vessel),
        strays_(strays),
        box_(vessel.to.box().within(window(cells))) {
    for (int chamber = 1; chamber <= vessel.chambers.count(); ++chamber) {
      shifts_.push_back(shift_of(vessel.chambers.middle(chamber)));
    }
    for (const Vessel& other : smaller) {
      const Box bounds = other.body->bounds();
      if (!bounds.within(box_).empty()) jars_.push_back(&other);
    }
  }

  void stow(const Load& load) {
    for (const auto [number, spot] : load.passengers) {
      strays_.move(number, berth(spot, vessel_.chambers.at(vessel_.from, spot), false).spot);
    }
    std::vector<std::vector<Item>> crowded_out(vessel_.chambers.count() + 1);
    for (auto [cell, spot] : load.items) {
      const bool powder = !(cell.motion & kFluid);
      // Powder that rested on terrain through a hidden wall must not stay behind as ground.
      if (powder) cell.motion &= kSpeed;
      const int chamber = vessel_.chambers.at(vessel_.from, spot);
      const auto [to, open] = berth(spot, chamber, powder);
      if (!open) {
        strays_.hold(cell, to);
      } else if (is_air(to)) {
        cells_.put(to.x, to.y, cell);
      } else {
        crowded_out[chamber].push_back({cell, to});
      }
    }
    for (int chamber = 1; chamber <= vessel_.chambers.count(); ++chamber) {
      if (!crowded_out[chamber].empty()) squeeze_in(crowded_out[chamber], chamber);
    }
  }

 private:
  struct Berth {
    Spot spot;
    bool open;
  };

  Spot shift_of(int pixel) const { return vessel_.to.cover(pixel) - vessel_.from.cover(pixel); }
  bool is_air(Spot spot) const { return cells_.is_air(cells_.index(spot.x, spot.y)); }

  bool is_open(Spot spot, int chamber) const {
    const auto takes_it = [&](const Vessel* jar) {
      return jar->body->bounds().contains(spot.x, spot.y) && jar->chambers.at(jar->to, spot);
    };
    return box_.contains(spot.x, spot.y) && !cells_.is_fixed(cells_.index(spot.x, spot.y)) &&
           vessel_.chambers.at(vessel_.to, spot) == chamber &&
           std::ranges::none_of(jars_, takes_it);
  }

  // Where the matter at a spot goes. Powder turns with the body. A fluid only shifts with its
  // chamber, unless the wall is in its way.
  Berth berth(Spot spot, int chamber, bool powder) {
    if (!powder) {
      const Spot level = spot + shifts_[chamber - 1];
      if (is_open(level, chamber)) return {level, true};
    }
    const Spot turned = spot + shift_of(vessel_.from.sample(spot.x, spot.y));
    if (is_open(turned, chamber)) return {turned, true};
    for (const Spot step : kAround) {
      if (is_open(turned + step, chamber)) return {turned + step, true};
    }
    const Spot last = spare_cell(chamber).value_or(Spot{
        std::clamp(turned.x, 0, cells_.width - 1), std::clamp(turned.y, 0, cells_.height - 1)});
    return {last, is_open(last, chamber)};
  }

  // The chamber's last open cell. If terrain or bodies fill it, its first cell.
  std::optional<Spot> spare_cell(int chamber) {
    if (spare_cells_.empty()) {
      spare_cells_.resize(vessel_.chambers.count() + 1);
      for (const Spot spot : vessel_.chambers.cells(vessel_.to, box_)) {
        const int number = vessel_.chambers.at(vessel_.to, spot);
        if (!spare_cells_[number] || is_open(spot, number)) spare_cells_[number] = spot;
      }
    }
    return spare_cells_[chamber];
  }

  // Spreads from all the items at once. Each takes the first air that its own search finds, or
  // else some that another's found. Without any, it waits in the reserve.
  void squeeze_in(std::span<const Item> items, int chamber) {
    seen_.resize(box_.width() * box_.height());
    std::vector<std::pair<Spot, int>> queue;
    queue.reserve(vessel_.inside.size());
    const auto reach = [&](Spot spot, int item) {
      if (!box_.contains(spot.x, spot.y)) return;
      std::uint8_t& seen = seen_[(spot.y - box_.top) * box_.width() + spot.x - box_.left];
      if (seen || !is_open(spot, chamber)) return;
      seen = true;
      queue.emplace_back(spot, item);
    };
    for (int n = 0; n < std::ssize(items); ++n) reach(items[n].spot, n);
    std::vector<bool> placed(items.size());
    std::vector<Spot> surplus;
    for (std::size_t n = 0, found = 0; n < queue.size() && found < items.size(); ++n) {
      const auto [spot, item] = queue[n];
      if (is_air(spot)) {
        ++found;
        if (placed[item]) {
          surplus.push_back(spot);
        } else {
          cells_.put(spot.x, spot.y, items[item].cell);
          placed[item] = true;
        }
      }
      for (const Spot side : kSides) reach(spot + side, item);
    }
    auto room = surplus.begin();
    for (std::size_t n = 0; n < items.size(); ++n) {
      if (placed[n]) continue;
      if (room == surplus.end()) {
        strays_.hold(items[n].cell, items[n].spot);
      } else {
        cells_.put(room->x, room->y, items[n].cell);
        ++room;
      }
    }
  }

  const Cells& cells_;
  const Vessel& vessel_;
  Strays& strays_;
  Box box_;
  std::vector<Spot> shifts_;         // of the middle of each chamber
  std::vector<const Vessel*> jars_;  // smaller vessels, whose chambers are not for this load
  std::vector<std::optional<Spot>> spare_cells_;
  std::vector<std::uint8_t> seen_;
};

Cargo::Cargo(const Cells& cells, const BodyArrays& arrays, Strays& strays,
             std::vector<Vessel> vessels)
    : cells_(cells), arrays_(arrays), strays_(strays), vessels_(std::move(vessels)) {
  add_vessels_inside();
  std::ranges::sort(vessels_, {}, [](const Vessel& vessel) {
    return std::pair(vessel.body->area(), vessel.body->id);
  });
  for (const Vessel& vessel : vessels_) loads_.push_back(pick_up(vessel));
}

void Cargo::set_down() {
  for (std::size_t n = vessels_.size(); n--;) {
    put_out_intruders(vessels_[n]);
    if (loads_[n].items.empty() && loads_[n].passengers.empty()) continue;
    Hold(cells_, vessels_[n], std::span(vessels_).first(n), strays_).stow(loads_[n]);
    for (const Passenger& passenger : loads_[n].passengers) aboard_.erase(passenger.number);
  }
}

// A jar that stands still in a moving drum keeps its own cargo.
void Cargo::add_vessels_inside() {
  std::vector<std::uint32_t> owners;
  std::vector<const Body*> moving;  // in order
  for (Vessel& vessel : vessels_) {
    moving.push_back(vessel.body);
    vessel.inside = vessel.chambers.cells(vessel.from, window(cells_));
    for (const auto [x, y] : vessel.inside) {
      if (const std::uint32_t owner = arrays_.owner.at(x, y)) owners.push_back(owner);
    }
  }
  if (owners.empty()) return;
  std::ranges::sort(owners);
  for (Body& body : arrays_.bodies) {
    const auto at = std::ranges::lower_bound(owners, static_cast<std::uint32_t>(body.offset));
    if (at == owners.end() || !body.owns(*at) || std::ranges::binary_search(moving, &body))
      continue;
    const Placement place(body, body.shown);
    Chambers chambers(arrays_, body);
    if (!chambers.count()) continue;
    std::vector<Spot> inside = chambers.cells(place, window(cells_));
    vessels_.push_back({&body, std::move(chambers), place, place, std::move(inside)});
  }
}

Cargo::Load Cargo::pick_up(const Vessel& vessel) {
  Load load;
  const std::span<const Spot> inside = vessel.inside;
  for_each_where(
      0, static_cast<int>(inside.size()), [&](int n) { return holds_matter(cells_, inside[n]); },
      [&](int n) {
        if (load.items.empty()) load.items.reserve(inside.size() - n);
        load.items.push_back({cells_.get(inside[n].x, inside[n].y), inside[n]});
        cells_.put(inside[n].x, inside[n].y, cells_.air());
      });
  for (const int number : strays_.in(vessel.from.box())) {
    const Spot spot = strays_.spot(number);
    if (vessel.chambers.at(vessel.from, spot) && aboard_.insert(number).second) {
      load.passengers.push_back({number, spot});
    }
  }
  return load;
}

void Cargo::put_out_intruders(const Vessel& vessel) {
  const Body& body = *vessel.body;
  for (const Spot spot : vessel.chambers.cells(vessel.to, window(cells_))) {
    bool any = holds_matter(cells_, spot);
    for (const Spot side : kSides) any |= holds_matter(cells_, spot + side);
    if (!any) continue;
    if (holds_matter(cells_, spot)) {
      strays_.hold(cells_.get(spot.x, spot.y), spot);
      cells_.put(spot.x, spot.y, cells_.air());
    }
    // Resting powder hides any other pixel, but in a chamber's lining it would be a way in.
    for (const Spot side : kSides) {
      const auto [x, y] = spot + side;
      if (!holds_matter(cells_, {x, y})) continue;
      const int pixel = vessel.to.sample(x, y);
      if (pixel < 0 || !arrays_.pixels_of(body)[pixel].material) continue;
      strays_.hold(cells_.get(x, y), spot);
      cells_.put(x, y, cell_of(arrays_.pixels_of(body)[pixel]));
      arrays_.owner.at(x, y) = body.offset + pixel;
    }
  }
  std::optional<Exits> exits;
  std::optional<Spot> wall;
  for (const int number : strays_.in(vessel.to.box())) {
    const Spot spot = strays_.spot(number);
    if (!vessel.chambers.at(vessel.to, spot) || aboard_.contains(number)) continue;
    if (!exits) {
      exits.emplace(cells_, arrays_, body, vessel.chambers);
      for_each_owned(cells_, arrays_, body, [&](int x, int y, int) { wall = {x, y}; });
    }
    // With no exit, it waits in the wall until there is one.
    strays_.move(number, exits->from(spot).value_or(wall.value_or(spot)));
  }
}

}  // namespace pixelcore::bodies
