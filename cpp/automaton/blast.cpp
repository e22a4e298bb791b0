// Rays run from the centre to every cell on the rim of the blast's box, one side-step at a time so
// that a diagonal wall stops them. A ray weakens with distance and with what it has broken, and
// ends at the first solid that is too hard for it. No matter is destroyed: what breaks is thrown.
#include "automaton/blast.hpp"

#include <cmath>
#include <cstdlib>

#include "automaton/transmute.hpp"
#include "grid/spots.hpp"

namespace pixelcore::automaton {
namespace {

constexpr int kChargeReach = 5;       // explosive this near a fuse goes off with it
constexpr int kLeastResistance = 30;  // the hardness that even loose matter puts up to a ray
constexpr int kNearest = 1024;        // the nearness at a blast's centre
constexpr int kRimPush =
    kNearest / 2;  // added to the nearness, so the rim gets a third of the speed
// In subcells a tick.
constexpr int kBaseSpeed = 640, kSpeedPerRadius = 24, kFastestDebris = 2560;
// On the scale of hardness, where 1000 never breaks.
constexpr int kBaseStrength = 720, kStrengthPerRadius = 2, kMostStrength = 900;
// Air turns to flame only where the nearness is above this.
constexpr int kFireballEdge = 640;
enum Exposure : std::uint8_t { kShadowed, kScorched, kSwept };

// Square roots are exact in IEEE arithmetic, so this is the same everywhere.
std::int64_t root(std::int64_t value) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(value)));
}

// From `kNearest` at the centre to 0 at the radius, and nearly full for the first half of the way.
int nearness(Blast blast, int x, int y) {
  const std::int64_t dx = x - blast.x, dy = y - blast.y;
  if (std::max(std::abs(dx), std::abs(dy)) > blast.radius) return 0;
  const std::int64_t out = std::min<std::int64_t>(
      (dx * dx + dy * dy) * kNearest / (blast.radius * blast.radius + 1), kNearest);
  return static_cast<int>(kNearest - out * out / kNearest);
}

class Rays {
 public:
  Rays(const Cells& cells, Blast blast)
      : cells_(cells),
        blast_(blast),
        strength_(static_cast<int>(std::min<std::int64_t>(
            kBaseStrength + kStrengthPerRadius * blast.radius, kMostStrength))),
        first_(nearest(blast.x - blast.radius, blast.y - blast.radius)),
        last_(nearest(blast.x + blast.radius, blast.y + blast.radius)),
        width_(last_.x - first_.x + 1),
        exposure_(static_cast<std::size_t>(width_) * (last_.y - first_.y + 1)) {
    for (int x = first_.x; x <= last_.x; ++x) {
      cast({x, first_.y});
      cast({x, last_.y});
    }
    for (int y = first_.y; y <= last_.y; ++y) {
      cast({first_.x, y});
      cast({last_.x, y});
    }
  }

  template <class Visit>
  void for_each_exposed(Visit visit) {
    for (int y = first_.y; y <= last_.y; ++y) {
      for (int x = first_.x; x <= last_.x; ++x) {
        if (at(x, y) != kShadowed) visit(Spot{x, y}, at(x, y) == kSwept);
      }
    }
  }

 private:
  Spot nearest(std::int64_t x, std::int64_t y) const {
    return {static_cast<int>(std::clamp<std::int64_t>(x, 0, cells_.width - 1)),
            static_cast<int>(std::clamp<std::int64_t>(y, 0, cells_.height - 1))};
  }

  Exposure& at(int x, int y) {
    return exposure_[static_cast<std::size_t>(y - first_.y) * width_ + x - first_.x];
  }

  void cast(Spot end) {
    const Spot start = nearest(blast_.x, blast_.y);
    const int across = std::abs(end.x - start.x), down = std::abs(end.y - start.y);
    std::int64_t resistance = 0;
    for (int gone_across = 0, gone_down = 0; gone_across <= across && gone_down <= down;) {
      const int x = start.x + (end.x < start.x ? -gone_across : gone_across);
      const int y = start.y + (end.y < start.y ? -gone_down : gone_down);
      const std::int64_t power =
          strength_ * nearness(blast_, x, y) / kNearest - resistance / blast_.radius;
      if (power <= 0) return;
      const auto i = cells_.index(x, y);
      const int hardness = cells_.rules[cells_.material[i]].hardness;
      if (cells_.is_fixed(i) && power <= hardness) {
        at(x, y) = std::max(at(x, y), kScorched);
        return;
      }
      at(x, y) = kSwept;
      if (!cells_.is_gas(i)) resistance += std::max(hardness, kLeastResistance);
      const bool sideways =
          down == 0 || (2 * gone_across + 1) * down < (2 * gone_down + 1) * across;
      ++(sideways ? gone_across : gone_down);
    }
  }

  const Cells& cells_;
  Blast blast_;
  int strength_;
  Spot first_, last_;
  int width_;
  std::vector<Exposure> exposure_;
};

bool holds(const Cells& cells, const BodyCells& bodies, Spot at, std::uint8_t explosive) {
  return cells.material[cells.index(at.x, at.y)] == explosive && !bodies.inert_at(at);
}

int count_around(const Cells& cells, const BodyCells& bodies, Spot at, std::uint8_t material) {
  int count = 0;
  for (int y = at.y - 2; y <= at.y + 2; ++y) {
    for (int x = at.x - 2; x <= at.x + 2; ++x) count += holds(cells, bodies, {x, y}, material);
  }
  return count;
}

// Turns the explosive that is joined to `fuse`, and near it, into flame. Gives how much that was.
int consume(const Cells& cells, const BodyCells& bodies, Spot fuse, Transmuter& transmute) {
  const std::uint8_t explosive = cells.material[cells.index(fuse.x, fuse.y)];
  const int flame = cells.rules[explosive].flame == explosive ? kAir : cells.rules[explosive].flame;
  std::vector<Spot> charge{fuse};
  transmute(fuse, flame);
  for (std::size_t n = 0; n < charge.size(); ++n) {
    const auto [x, y] = charge[n];
    for (const Spot side : kSides) {
      const Spot to{x + side.x, y + side.y};
      if (std::max(std::abs(to.x - fuse.x), std::abs(to.y - fuse.y)) > kChargeReach ||
          !holds(cells, bodies, to, explosive)) {
        continue;
      }
      transmute(to, flame);
      charge.push_back(to);
    }
  }
  return static_cast<int>(charge.size());
}

}  // namespace

std::optional<Blast> aim(const Cells& cells, Explosion explosion) {
  const auto [x, y, radius] = explosion;
  const bool near =
      -radius <= x && x <= cells.width + radius && -radius <= y && y <= cells.height + radius;
  if (!near || radius <= 0) return {};
  return Blast{std::llrint(std::floor(x)), std::llrint(std::floor(y)),
               std::max(std::llrint(radius), 1LL)};
}

Detonation detonate(const Cells& cells, const BodyCells& bodies, std::int64_t tick,
                    std::span<const Spot> fuses) {
  Detonation detonation;
  Transmuter transmute(cells, tick);
  for (const Spot fuse : fuses) {
    const std::uint8_t material = cells.material[cells.index(fuse.x, fuse.y)];
    const Rule& rule = cells.rules[material];
    if (!rule.blast || count_around(cells, bodies, fuse, material) < rule.critical_mass) continue;
    const std::int64_t amount = consume(cells, bodies, fuse, transmute);
    detonation.blasts.push_back({fuse.x, fuse.y, root(amount * rule.blast * rule.blast) / 16 + 1});
  }
  detonation.cuts = reported(cells, std::move(transmute.cuts));
  return detonation;
}

Shattering shatter(const Cells& cells, std::int64_t tick, Blast blast) {
  const Dice dice = cells.dice(tick, Purpose::kBlast);
  Shattering result;
  Rays(cells, blast).for_each_exposed([&](Spot at, bool swept) {
    Cell cell = cells.get(at.x, at.y);
    const Rule& rule = cells.rules[cell.material];
    // Every explosive catches fire, and one in eight cells of other fuel.
    if ((rule.traits & kFuel) && (rule.blast || dice.bits(at.x, at.y) >> 61 == 0)) {
      cell.heat = static_cast<std::int16_t>(std::max<int>(cell.heat, rule.burn_heat));
    }
    // An explosive stays where it is, to go off in its turn.
    if (swept && !rule.blast) {
      if (cell.rank == kTerrain) result.cuts.push_back(at);
      if (cell.rank >= kTerrain) cell = cells.movable(cell.material, cell.look, cell.heat);
      result.reached.push_back(at);
    }
    cells.put(at.x, at.y, cell);
  });
  result.cuts = reported(cells, std::move(result.cuts));
  return result;
}

std::vector<Grain> scatter(const Cells& cells, std::int64_t tick, Blast blast,
                           std::span<const Spot> reached) {
  const Dice dice = cells.dice(tick, Purpose::kBlast), shades = cells.dice(tick, Purpose::kShade);
  const std::int64_t top_speed =
      std::min<std::int64_t>(kBaseSpeed + kSpeedPerRadius * blast.radius, kFastestDebris);
  std::vector<Grain> debris;
  for (const auto [x, y] : reached) {
    const auto i = cells.index(x, y);
    if (cells.is_fixed(i)) continue;
    const std::uint64_t draw = dice.bits(x, y);
    const int near = nearness(blast, x, y);
    if (!cells.is_gas(i)) {
      const std::int64_t dx = x - blast.x, dy = y - blast.y, distance = root(dx * dx + dy * dy) + 1;
      // Each grain gets from half to nearly all of the speed at its place.
      const std::int64_t speed = top_speed * (near + kRimPush) / (kNearest + kRimPush) *
                                 static_cast<int>(64 + (draw & 63)) / 128;
      const int jitter = static_cast<int>(draw >> 8 & 255) - static_cast<int>(draw >> 16 & 255);
      // Debris is thrown upward, as the ground would deflect it, or it would refill the crater.
      debris.push_back(grain_of(cells.get(x, y), x, y,
                                static_cast<int>(speed * dx / distance + jitter),
                                static_cast<int>(speed * dy / distance / 2 - speed * 5 / 8)));
      cells.put(x, y, cells.air());
    }
    if (cells.is_air(i) && static_cast<int>(draw >> 24 & 511) < near - kFireballEdge) {
      cells.put(x, y, cells.released(cells.rules.blast_flame, x, y, shades));
    }
  }
  return debris;
}

}  // namespace pixelcore::automaton
