// How a character stands on, rides and pushes things. It follows the cells that bodies show, and
// answers with forces.
#include <cmath>

#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

constexpr double kStrength = 2;    // its hardest push, in its own weights
constexpr double kFriction = 0.6;  // what it expects of a crate, so that even a slow pace moves one
// It pushes harder by this share in each tick that a body lags, since others may lie behind that.
constexpr double kStraining = 0.25;
constexpr double kMostStraining = 1.0 / 24;  // in its own weights
constexpr int kSag = 3;  // it still weighs on a body this many cells under its middle
// The columns about its middle where it keeps a carrier.
constexpr int kStance[] = {0, -1, 1, -2, 2};
constexpr std::int64_t kLongestHop = 8 * kCell;  // a body that is put further away leaves it behind
// A free body that changes its velocity by this much in a tick throws a rider of up to twice its
// own mass.
constexpr std::int64_t kJerkAcross = 200 * kSpeedUnit, kJerkUp = 90 * kSpeedUnit;
constexpr std::int64_t kQuiver = kSpeedUnit / 2;  // a slower turn under its feet does not move it

}  // namespace

// The cell of the world that shows the corner of a level body, as cpp/bodies/placement.hpp has it.
// A rider moves when this does, so that the two never shake against each other in the picture.
Pair Turn::perch_of(const Body& body) const {
  const auto cell = [](double middle, int side) {
    return whole(std::ceil(middle - side / 2.0 - (0.5 + 1.0 / 64)));
  };
  return {cell(body.motion[0], body.width) + scene_.cells.left,
          cell(body.motion[1], body.height) + scene_.cells.top};
}

void Turn::ride() {
  if (!self_.carrier) return;
  const Body* body = crowd_.with_id(self_.carrier);
  if (!body || !self_.on_ground) return leave_ground();
  const Point feet = middle_of(frame_.ahead(kDown));
  const Pair perch = perch_of(*body), velocity = velocity_at(*body, feet);
  const bool is_thrown = body->is_dynamic() && 2 * body->mass >= self_.mass &&
                         (std::abs(velocity[kX] - self_.drift[kX]) > kJerkAcross ||
                          std::min(velocity[kY], std::int64_t{0}) - self_.drift[kY] > kJerkUp);
  if (is_thrown) return leave_ground();
  const double spin = body->awake ? body->motion[6] * kSpeedUnit : 0;
  const Pair turning{whole(spin * (body->motion[1] - feet[kY])),
                     whole(spin * (feet[kX] - body->motion[0]))};
  Pair move{};
  for (const int axis : {kX, kY}) {
    move[axis] = (perch[axis] - self_.perch[axis]) * kCell +
                 (std::abs(turning[axis]) > kQuiver ? turning[axis] : 0);
    if (std::abs(move[axis] - velocity[axis]) > kLongestHop) return leave_ground();
  }
  senses_.passing = {body};
  for (const int axis : {kY, kX}) frame_.slide(axis, move[axis], senses_.firm());
  senses_.passing.clear();
}

// The firm cell under it that is nearest to its middle. A free body just under its middle comes
// first, and above all the one that it is on, or its weight would hop to and fro between the planks
// of a bridge as each gave way.
bool Turn::find_footing(Footing& footing) {
  if (!frame_.touches(kDown, senses_.firm())) return false;
  const Box under = frame_.ahead(kDown);
  const int middle = static_cast<int>((frame_.corner[kX] + frame_.end(kX)) / 2 / kCell);
  Spot spot{};
  const auto free_body_under = [&](int x) -> const Body* {
    if (!under.contains(x, under.top)) return nullptr;
    spot = {x, under.top};
    while (spot.y < under.top + kSag && senses_.at(x, spot.y) == Stuff::kOpen) ++spot.y;
    const Body* body = senses_.at(x, spot.y) == Stuff::kBody ? senses_.body_at(x, spot.y) : nullptr;
    return body && is_free(*body) ? body : nullptr;
  };
  const Body* body = nullptr;
  for (const int aside : kStance) {
    if (const Body* found = self_.carrier ? free_body_under(middle + aside) : nullptr;
        found && found->id == self_.carrier) {
      body = found;
      break;
    }
  }
  if (!body) body = free_body_under(middle);
  if (!body) {
    spot = {middle, under.top};
    for (int n = 1; !under.contains(spot.x, spot.y) || senses_.at(spot.x, spot.y) == Stuff::kOpen;
         ++n) {
      spot.x += n % 2 ? -n : n;
    }
    body = senses_.body_at(spot.x, spot.y);
  }
  const Point point{spot.x + 0.5, static_cast<double>(spot.y)};
  footing = {point, body,
             body ? velocity_at(*body, point) : Pair{senses_.belt_at(spot.x, spot.y), 0}};
  return true;
}

void Turn::stand() {
  Footing footing;
  if (!find_footing(footing) || (!self_.on_ground && self_.velocity[kY] < footing.velocity[kY])) {
    return leave_ground();
  }
  if (footing.body && is_free(*footing.body)) {
    weigh_on(footing);
  } else {
    self_.press = 0;
  }
  const Pair drift{footing.velocity[kX] + carried_, footing.velocity[kY]};
  // Once it stands, it shares each change in the speed of the ground.
  if (self_.on_ground) self_.velocity[kX] += drift[kX] - self_.drift[kX];
  self_.velocity[kY] = drift[kY];
  self_.drift = drift;
  self_.on_ground = true;
  self_.carrier = footing.body ? footing.body->id : 0;
  self_.perch = footing.body ? perch_of(*footing.body) : Pair{};
}

// Its whole weight at once would fling a light plank, since physics does not know of its inertia.
// So each tick is a soft collision between the two, and the force nears its weight as they settle.
void Turn::weigh_on(const Footing& footing) {
  const Body& body = *footing.body;
  const double share =
      1 / (1 + 2 * crowd_.riders_of(body) * self_.mass * yield_at(body, footing.point, kY));
  const std::int64_t closing = self_.velocity[kY] - footing.velocity[kY];
  if (!body.awake && !closing) {
    self_.press = weight_;
  } else {
    self_.press += whole(share * static_cast<double>(closing + weight_ - self_.press));
  }
  self_.press = std::clamp<std::int64_t>(self_.press, 0, kFastest);
  crowd_.press(body, footing.point, kY,
               self_.mass * static_cast<double>(self_.press) / kSpeedUnit * kTicksPerSecond);
}

void Turn::leave_ground() {
  self_.on_ground = self_.carrier = self_.stranded = self_.press = self_.drift[kY] = 0;
  self_.perch = {0, 0};
}

// Pushes the free body ahead towards its own pace. It pushes low, so that a crate does not tip.
void Turn::push() {
  const std::int64_t effort = self_.effort;
  self_.effort = self_.pace ? effort * 31 / 32 : 0;
  if (!self_.pace) return;
  const Way way{kX, sign_of(self_.pace)};
  const Box ahead = frame_.ahead(way);
  const int knee =
      ahead.bottom - 1 - static_cast<int>(std::min(self_.step_height, self_.size[kY] - 1));
  for (int y = knee; y >= ahead.top; --y) {
    if (senses_.at(ahead.left, y) != Stuff::kBody) continue;
    const Body& body = *senses_.body_at(ahead.left, y);
    if (!is_free(body) || body.id == self_.carrier) continue;
    while (y + 1 < ahead.bottom && senses_.shows(body, {ahead.left, y + 1, ahead.right, y + 2}))
      ++y;
    const Point point{ahead.left + 0.5, y + 0.5};
    const std::int64_t speed = way.sign * (crowd_.speed_to_come(body, point, kX) - self_.drift[kX]);
    // One that comes at it fast is about to hit it.
    if (speed <= -kImpactSpeed || speed >= std::abs(self_.pace)) return;
    const double wanted = static_cast<double>(std::abs(self_.pace) - speed) / kSpeedUnit *
                              kTicksPerSecond / yield_at(body, point, kX) +
                          kFriction * kGravity * body.mass;
    const double weight = kGravity * self_.mass;
    const double weights =
        std::min(wanted / weight + static_cast<double>(effort) / kFall, kStrength);
    if (2 * speed < std::abs(self_.pace)) {
      const double more = std::min(kStraining * wanted / weight, kMostStraining);
      self_.effort = std::min(effort + whole(more * kFall), whole(kStrength * kFall));
    }
    return crowd_.press(body, point, kX, way.sign * weights * weight);
  }
}

}  // namespace pixelcore::characters
