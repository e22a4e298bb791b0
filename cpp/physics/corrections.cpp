// What a step of Box2D can get wrong, and how it is put right.
#include <algorithm>
#include <cmath>

#include "physics/touches.hpp"
#include "physics/world.hpp"

namespace pixelcore::physics {
namespace {

// A larger heap soaks up a bounce by itself.
constexpr std::size_t kLargestParty = 12;
// In cells. A shorter move cannot take the inside of a body past a surface.
constexpr double kShortestCrossing = 1;
// In cells a second and in cells: far more than floats round by.
constexpr double kSameSpeed = 0.02, kSamePlace = 0.05;

Pair point_of(const Motion& motion, const Pair& local) {
  return {motion.x + local[0] * motion.cos - local[1] * motion.sin,
          motion.y + local[0] * motion.sin + local[1] * motion.cos};
}

Pair move_of(const Body& body, const Motion& now) {
  const Pair from = point_of(body.last_motion(), body.entry().center);
  const Pair to = point_of(now, body.entry().center);
  return {to[0] - from[0], to[1] - from[1]};
}

// As seen by one who moves at `frame`.
double kinetic_energy(const Body& body, const Motion& motion, const Pair& frame = {}) {
  const double vx = motion.vx - frame[0], vy = motion.vy - frame[1];
  const double gyration = body.entry().inertia / body.entry().mass;
  return body.inert_mass() * (vx * vx + vy * vy + gyration * motion.spin * motion.spin) / 2;
}

}  // namespace

// Box2D bounces each point of a contact by itself, and after friction. Together they can give back
// more than came in. So a lone body leaves no faster than its hardest hit allows, and bodies that
// touch have no more energy between them than before.
void World::limit_bounces(std::vector<Bounce>& bounces) {
  std::ranges::stable_sort(bounces, std::greater(), &Bounce::speed);
  std::set<const Body*> done;
  for (const auto [first, outward, speed] : bounces) {
    if (done.contains(first)) continue;
    std::vector<Body*> party{first};
    bool grounded = false, closed = true;
    for (std::size_t n = 0; n < party.size() && closed; ++n) {
      // A motor, a spring or a moving kinematic body may rightly add energy.
      closed = party.size() <= kLargestParty && joints_.of(party[n]->id()).empty();
      for (const auto [other, normal] : touches_of(*party[n])) {
        if (!other || !other->dynamic()) {
          grounded = true;
          closed &= !other || other->last_motion().still();
        } else if (!std::ranges::count(party, other)) {
          party.push_back(other);
        }
      }
    }
    done.insert(party.begin(), party.end());
    if (!closed) continue;
    if (party.size() == 1) {
      const Motion now = first->motion(), &last = first->last_motion();
      const double most = std::max(speed, last.vx * outward.x + last.vy * outward.y);
      if (const double excess = now.vx * outward.x + now.vy * outward.y - most; excess > 0) {
        first->change_velocity(now.vx - excess * outward.x, now.vy - excess * outward.y, now.spin);
      }
    }
    take_surplus(party, grounded);
  }
}

// Slows bodies that have more energy than they began the step with. Those that touch no ground keep
// their momentum.
void World::take_surplus(std::span<Body* const> party, bool grounded) {
  double surplus = 0, mass = 0;
  Pair momentum{};
  for (const Body* body : party) {
    const Motion now = body->motion();
    const Pair move = move_of(*body, now);
    surplus += kinetic_energy(*body, now) - kinetic_energy(*body, body->last_motion()) -
               body->entry().mass * settings_.gravity * move[1];
    for (const Push& push : pushes_) {
      if (push.body != body->id()) continue;
      surplus -= push.x * move[0] + push.y * move[1] + push.torque * now.spin * settings_.time_step;
    }
    mass += body->inert_mass();
    momentum[0] += body->inert_mass() * now.vx;
    momentum[1] += body->inert_mass() * now.vy;
  }
  const Pair frame = grounded ? Pair{} : Pair{momentum[0] / mass, momentum[1] / mass};
  double energy = 0;
  for (const Body* body : party) energy += kinetic_energy(*body, body->motion(), frame);
  if (!(surplus > 0 && energy > 0 && std::isfinite(surplus / energy))) return;
  const double share = std::sqrt(std::max(1 - surplus / energy, 0.0));
  for (Body* body : party) {
    const Motion now = body->motion();
    body->change_velocity(frame[0] + (now.vx - frame[0]) * share,
                          frame[1] + (now.vy - frame[1]) * share, now.spin * share);
  }
}

// Box2D stops a fast body where it meets something, but with the speed of a whole step's fall. A
// bounce would turn that into height.
bool World::fell_short(const Body& body, const Motion& now) const {
  const Motion& last = body.last_motion();
  const double gain = settings_.gravity * settings_.time_step;
  if (!bouncy_ || last.vy <= 0 || std::abs(now.vy - last.vy - gain) > kSameSpeed) return false;
  return !(move_of(body, now)[1] > (last.vy + gain / 2) * settings_.time_step - kSamePlace);
}

void World::correct_short_fall(Body& body, Motion& now) const {
  if (!fell_short(body, now)) return;
  const Motion& last = body.last_motion();
  const double fall = move_of(body, now)[1];
  const double squared = last.vy * last.vy + 2 * settings_.gravity * fall;
  body.change_velocity(now.vx, std::sqrt(std::max(squared, 0.0)), now.spin);
  now = body.motion();
}

// Box2D's sweep can miss a surface that a body already touches, or one that it spins or is knocked
// into. This gives the normal of such a surface.
std::optional<b2Vec2> World::crossed_surface(const Body& body, const Motion& now) const {
  const Pair from = point_of(body.last_motion(), body.core()), to = point_of(now, body.core());
  const double dx = to[0] - from[0], dy = to[1] - from[1], squared = dx * dx + dy * dy;
  if (!(squared >= kShortestCrossing * kShortestCrossing && std::isfinite(squared))) return {};
  const b2RayResult hit = b2World_CastRayClosest(world_, metres(from[0], from[1]), metres(dx, dy),
                                                 {kQueryCategory, kTerrainCategory});
  return hit.hit ? std::optional(hit.normal) : std::nullopt;
}

// The body goes back to where it was, and stops against the surface.
void World::undo_crossing(Body& body, Motion& now) const {
  const auto normal = crossed_surface(body, now);
  if (!normal) return;
  Motion back = body.last_motion();
  const double inward = std::min(now.vx * normal->x + now.vy * normal->y, 0.0);
  // Halving the rest ends it, if the same move would cross again.
  back.vx = (now.vx - inward * normal->x) / 2;
  back.vy = (now.vy - inward * normal->y) / 2;
  back.spin = now.spin / 2;
  body.set_motion(back);
  now = body.motion();
}

}  // namespace pixelcore::physics
