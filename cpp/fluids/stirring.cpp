// Momentum that enters the field from cells, particles and bodies, and leaves it as spray.
#include <cstdlib>

#include "automaton/running.hpp"
#include "fluids/stages.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

constexpr int kPacePerSubcell = kPace / kSubcells;
// A drop that the field lets go of flies on if it is this fast, and otherwise just falls.
constexpr int kFlyingSpeed = kPace / 2;
// A crest sheds drops above this speed, and the more the faster it is.
constexpr int kSprayingSpeed = kPace / 2, kSpeedPerChance = 48;
// In the 5 by 5 cells round one on a flat surface, the wet outnumber the dry by 5. They do so by at
// most `kCrest` on a crest, and by at most `kThread` on a thread too thin for the field.
constexpr int kCrest = 2, kThread = -11;
// A body feels the flow this many cells out, since right beside it the liquid moves as it does.
constexpr int kFeelingReach = 8;
// Each edge of a body's cell drags the faces of the block beside it by one part in this many.
constexpr int kGrip = 32;

// A change of velocity for one cell's worth of liquid.
struct Kick {
  Spot cell;
  Velocity change;
};

void add_kick(const Patch& patch, Spot cell, Velocity velocity, std::vector<Kick>& kicks) {
  const Velocity flow = patch.velocity_at(cell);
  kicks.push_back({cell,
                   {std::clamp(velocity.x, -kTopSpeed, kTopSpeed) - flow.x,
                    std::clamp(velocity.y, -kTopSpeed, kTopSpeed) - flow.y}});
}

// Liquid that the simple rules were moving hands its speed over to the field.
void take_in_cells(const Patch& patch, std::vector<Kick>& kicks) {
  const Cells& cells = patch.cells;
  for (const Run& run : patch.runs) {
    if (!patch.is_deep[run.group]) continue;
    const std::uint8_t* motions = cells.motion + cells.index(0, run.y);
    const auto moves = [=](std::ptrdiff_t x) {
      return (motions[x] >= kFluid) & ((motions[x] & kSpeed) > automaton::kSinkingSpeed);
    };
    for_each_where(run.left, run.right, moves, [&](int x) {
      Cell cell = cells.get(x, run.y);
      if (!is_runny(cells.rules[cell.material]) || !patch.holds({x, run.y})) return;
      const int speed = (cell.motion & kSpeed) * (kPace / kSpeedUnits);
      const int across = cell.look & automaton::kHeadsRight ? speed : -speed;
      add_kick(patch, {x, run.y}, cell.motion & kResting ? Velocity{across, 0} : Velocity{0, speed},
               kicks);
      cell.motion = kAtRest;
      cells.put(x, run.y, cell);
    });
  }
}

// A particle gives its speed to the liquid that it is about to hit.
void take_in_grains(const Patch& patch, std::span<const Grain> grains, std::vector<Kick>& kicks) {
  for (const Grain& grain : grains) {
    Spot at{grain.x / kSubcells, grain.y / kSubcells};
    if (!patch.covers(at.x, at.y)) continue;
    const Spot end{(grain.x + grain.vx) >> 8, (grain.y + grain.vy) >> 8};
    while (patch.is_dry(at.x, at.y) && (at.x != end.x || at.y != end.y)) {
      if (std::abs(end.x - at.x) > std::abs(end.y - at.y)) {
        at.x += end.x > at.x ? 1 : -1;
      } else {
        at.y += end.y > at.y ? 1 : -1;
      }
    }
    if (!patch.is_wet(at.x, at.y)) continue;
    add_kick(patch, at, {grain.vx * kPacePerSubcell, grain.vy * kPacePerSubcell}, kicks);
  }
}

void apply(Patch& patch, const Kick& kick) {
  const auto home = patch.home_of(kick.cell);
  if (!home) return;
  const std::ptrdiff_t block = patch.block_at(home->x, home->y);
  for (const int axis : {0, 1}) {
    Faces& faces = patch.field.faces[axis];
    // The cell is a sixteenth of the block, whose two faces each stand for half of it.
    const int change = (axis ? kick.change.y : kick.change.x) / (2 * kBlock * kBlock);
    for (const std::ptrdiff_t face : {block, block + faces.along}) {
      if (!faces.lanes[face]) continue;
      const int speed = static_cast<int>(faces.velocity[face]) + change;
      faces.velocity[face] = static_cast<float>(std::clamp(speed, -kTopSpeed, kTopSpeed));
    }
  }
}

void feel(const Patch& patch, const Mover& mover, Spot at, Spot side, Current& current) {
  Spot out = at;
  for (int n = 1; n < kFeelingReach && patch.is_wet(out.x + side.x, out.y + side.y); ++n) {
    out = {out.x + side.x, out.y + side.y};
  }
  const Velocity flow = patch.velocity_at(out);
  const std::int64_t x = out.x - mover.x, y = out.y - mover.y;
  ++current.samples;
  current.x += x, current.y += y;
  current.vx += flow.x, current.vy += flow.y;
  current.moment += x * flow.y - y * flow.x;
  current.spread += x * x + y * y;
}

// A body's edge drives liquid into the block before it, or draws it out, and drags it along.
void drive(Patch& patch, const Mover& mover, Spot at, Spot side) {
  const auto home = patch.home_of(at);
  if (!home) return;
  const std::ptrdiff_t block = patch.block_at(home->x, home->y);
  const Velocity wall = velocity_of(mover, at);
  patch.field.inflow.resize(patch.pieces.size());
  std::int16_t& inflow = patch.field.inflow[block];
  const int driven = (wall.x * side.x + wall.y * side.y) / Field::kInflowUnit;
  inflow = static_cast<std::int16_t>(std::clamp(inflow + driven, -INT16_MAX, INT16_MAX));
  for (const int axis : {0, 1}) {
    Faces& faces = patch.field.faces[axis];
    const int speed = axis ? wall.y : wall.x, outward = axis ? side.y : side.x;
    for (const std::ptrdiff_t face : {block, block + faces.along}) {
      const int flow = static_cast<int>(faces.velocity[face]);
      if (faces.lanes[face]) {
        faces.velocity[face] = static_cast<float>(flow + (speed - flow) / kGrip);
      } else if (outward == (face == block ? 1 : -1)) {
        faces.velocity[face] = static_cast<float>(speed);
      }
    }
  }
}

}  // namespace

void stir(Patch& patch, const Stirrers& stirrers, std::span<Current> currents) {
  std::vector<Kick> kicks;
  with_widest_vectors(patch.cells.vectors, [&] { take_in_cells(patch, kicks); });
  take_in_grains(patch, stirrers.grains, kicks);
  for (const Kick& kick : kicks) apply(patch, kick);

  for (std::size_t n = 0; n < stirrers.movers.size(); ++n) {
    const Mover& mover = stirrers.movers[n];
    if (!patch.meets(mover)) continue;
    std::vector<std::pair<Spot, Spot>> edges;
    for_each_edge(mover, stirrers.owner, [&](Spot at, Spot side) {
      if (patch.covers(at.x, at.y) && patch.is_wet(at.x, at.y)) edges.emplace_back(at, side);
    });
    for (const auto& [at, side] : edges) feel(patch, mover, at, side, currents[n]);
    for (const auto& [at, side] : edges) drive(patch, mover, at, side);
  }
}

std::vector<Spot> shed_spray(Patch& patch, std::int64_t tick, std::vector<Grain>& thrown) {
  const Cells& cells = patch.cells;
  const Dice dice = cells.dice(tick, Purpose::kDisplace);
  std::vector<Spot> skin = patch.skin(), gone;
  for (const auto [x, y] : skin) {
    const Cell cell = cells.get(x, y);
    if (!cells.is_liquid(cells.index(x, y)) || (cell.motion & kSpeed) > automaton::kSinkingSpeed)
      continue;
    const Velocity flow = patch.velocity_at({x, y});
    const int speed = std::abs(flow.x) + std::abs(flow.y);
    if (speed < kFlyingSpeed) continue;
    int lead = 0, outward = 0;
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) {
        const int dry = patch.is_dry(x + dx, y + dy);
        lead += patch.is_wet(x + dx, y + dy) - dry;
        outward += dry * (dx * flow.x + dy * flow.y);
      }
    }
    const std::uint64_t draw = dice.bits(x, y);
    // Only a crest that rises sprays, or every fast front would boil.
    const bool sprays = lead <= kCrest && outward > 0 &&
                        static_cast<int>(draw & 255) * kSpeedPerChance < -flow.y - kSprayingSpeed;
    if (!sprays && lead > kThread && patch.holds({x, y})) continue;
    const auto scattered = [&](int part, int byte) {
      return (part + speed * (static_cast<int>(draw >> 8 * byte & 255) - 128) / 512) /
             kPacePerSubcell;
    };
    thrown.push_back(grain_of(cell, x, y, scattered(flow.x, 1), scattered(flow.y, 2)));
    gone.push_back({x, y});
  }
  for (const auto [x, y] : gone) {
    cells.put(x, y, cells.air());
    patch.at(x, y) = kDry;
  }
  if (gone.empty()) return skin;
  const std::ptrdiff_t old = std::ssize(skin);
  for (const auto [x, y] : gone) {
    for (const Spot side : kSides) skin.push_back({x + side.x, y + side.y});
  }
  std::sort(skin.begin() + old, skin.end(), reads_before);
  std::inplace_merge(skin.begin(), skin.begin() + old, skin.end(), reads_before);
  skin.erase(std::unique(skin.begin(), skin.end(),
                         [](Spot a, Spot b) { return a.x == b.x && a.y == b.y; }),
             skin.end());
  std::erase_if(skin, [&](Spot at) { return !patch.is_wet(at.x, at.y); });
  return skin;
}

}  // namespace pixelcore::fluids
