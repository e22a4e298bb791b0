// What wind and sealed gas do to bodies.
#include <cstdlib>
#include <map>

#include "air/kernels.hpp"

namespace pixelcore::air {
namespace {

constexpr int kReach = 6;  // wind is read this far from a body, where it is not yet slowed

// Sums over the edges at which a body meets one pocket, of a push of 1 into the body.
struct Face {
  std::int64_t edges, x, y, moment;
};

void add_wind(const Cells& cells, Traits traits, const Wind& wind, const Mover& mover, Spot at,
              Spot side, Load& load) {
  Spot far = at;
  for (int n = 1; n < kReach && cells.is_gas(cells.index(far.x + side.x, far.y + side.y)); ++n) {
    far = {far.x + side.x, far.y + side.y};
  }
  const Velocity air = wind.at(far.x, far.y), own = air::velocity_of(mover, at);
  const std::int64_t x = shortfall(air.x, own.x), y = shortfall(air.y, own.y);
  const std::int64_t strength =
      (std::abs(x) + std::abs(y)) *
      traits[cells.material[cells.index(at.x - side.x, at.y - side.y)]].drag;
  load.wind_x += strength * x;
  load.wind_y += strength * y;
  load.wind_moment += 2 * strength * ((at.x - mover.x) * y - (at.y - mover.y) * x);
}

// Gas also gets under a body where no cell shows it. So only differences of pressure push, and they
// count from the gas round the body that is nearest to the open air's.
void add_pressure(std::span<const Pocket> pockets, const std::map<int, Face>& faces, Load& load) {
  std::int64_t inside = 0;
  std::optional<std::int64_t> base;
  for (const auto& [n, face] : faces) {
    if (n == kOutside) continue;
    const std::int64_t pressure = pressure_of(pockets[n], pockets[n].volume);
    if (!base || std::abs(pressure) < std::abs(*base)) base = pressure;
    inside += face.edges;
  }
  // A body is outdoors unless its edges in no pocket are so few that they are only chinks.
  const bool outdoors = faces.contains(kOutside) && 4 * faces.at(kOutside).edges >= inside;
  if (outdoors) base = 0;
  if (!outdoors && faces.size() - faces.count(kOutside) < 2) return;
  for (const auto& [n, face] : faces) {
    if (n == kOutside) continue;
    const std::int64_t pressure = pressure_of(pockets[n], pockets[n].volume);
    load.press_x += (pressure - *base) * face.x;
    load.press_y += (pressure - *base) * face.y;
    load.press_moment += (pressure - *base) * face.moment;
    load.spring_x += (pressure + kAtmosphere) * face.x * face.x / pockets[n].volume;
    load.spring_y += (pressure + kAtmosphere) * face.y * face.y / pockets[n].volume;
  }
}

bool meets_a_pocket(std::span<const Run> runs, const Mover& mover) {
  for (auto run = run_from(runs, {0, mover.top - 1}); run != runs.end() && run->y <= mover.bottom;
       ++run) {
    if (run->right >= mover.left && run->left <= mover.right) return true;
  }
  return false;
}

}  // namespace

std::vector<Load> measure_loads(const Cells& cells, Traits traits, const Wind& wind,
                                std::span<const Pocket> pockets, std::span<const Run> runs,
                                const Bodies& bodies) {
  std::vector<Load> loads;
  for (const Mover& mover : bodies.movers) {
    Load& load = loads.emplace_back();
    const bool pressed = meets_a_pocket(runs, mover);
    const bool blown = any_tile_near(
        cells, mover.left - kReach, mover.top - kReach, mover.right + kReach, mover.bottom + kReach,
        [&](int column, int row) { return wind.timers.at(column, row); });
    if (!pressed && !blown) continue;
    std::map<int, Face> faces;
    fluids::for_each_edge(mover, bodies.owner, [&](Spot at, Spot side) {
      if (!cells.is_gas(cells.index(at.x, at.y))) return;
      if (blown) add_wind(cells, traits, wind, mover, at, side, load);
      if (!pressed) return;
      Face& face = faces[pocket_at(runs, at)];
      ++face.edges;
      face.x -= side.x;
      face.y -= side.y;
      face.moment -= (2 * (at.x - mover.x) + 1) * side.y - (2 * (at.y - mover.y) + 1) * side.x;
    });
    add_pressure(pockets, faces, load);
  }
  return loads;
}

}  // namespace pixelcore::air
