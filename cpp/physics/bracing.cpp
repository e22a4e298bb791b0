// Box2D's contacts are springs as stiff as the lighter body is heavy, so a heavy body would sink
// into light ones. A light body that is squeezed against something firm is therefore braced: for a
// while it is as slow to move as a much heavier one, and weighs what it did. One that is free to
// get out of the way is left as it is, so hits keep their momentum.
#include <algorithm>
#include <iterator>

#include "physics/touches.hpp"
#include "physics/world.hpp"

namespace pixelcore::physics {
namespace {

// A body is light beside one of this many times its mass, and is braced to this share of that.
constexpr double kLightRatio = 16, kBracedShare = 0.25;
// From this speed on, in cells a second, it is braced to the whole of it.
constexpr double kHardHit = 80;
// The cosine of the widest angle at which a contact still stands against a push.
constexpr float kFirmCosine = 0.7f;
constexpr std::size_t kMostSqueezed = 128;
// In cells a second. A body that is all but still is looked at only once in so many steps.
constexpr double kStill = 10, kSlow = 40;
constexpr int kLookSteps = 4;
constexpr double kLandingDepth = 0.2;  // cells

// The light bodies that one heavy body squeezes.
class Squeeze {
 public:
  Squeeze(const Body& heavy, const Joints& joints) : heavy_(heavy), joints_(joints) {}

  // Joints are tuned to the true masses of their bodies.
  bool can_brace(const Body* body) const {
    return body && !is_firm(body) && joints_.of(body->id()).empty();
  }

  // Whether light bodies lead from this one to something firm. Those that do are in `backed`.
  bool push(Body& light, b2Vec2 way) {
    if (std::ranges::count(seen_, &light)) return std::ranges::count(backed, &light);
    if (seen_.size() >= kMostSqueezed) return false;
    seen_.push_back(&light);
    bool held = false;
    for (const auto [other, normal] : touches_of(light)) {
      if (other == &heavy_ || b2Dot(normal, way) < kFirmCosine) continue;
      held |= is_firm(other) || (can_brace(other) && push(*other, way));
    }
    if (held) backed.push_back(&light);
    return held;
  }

  std::vector<Body*> backed;

 private:
  bool is_firm(const Body* body) const {
    return !body || !body->dynamic() || body->entry().mass * kLightRatio > heavy_.entry().mass;
  }

  const Body& heavy_;
  const Joints& joints_;
  std::vector<const Body*> seen_;
};

bool bounces(const Body* body) { return body->entry().restitution > 0; }

// The share of a move after which a body first touches one of some others, or 1.
float share_until_touch(const Body& body, b2Vec2 move, std::span<Body* const> others) {
  struct Search {
    std::span<Body* const> others;
    float share;
  } search{others, 1};
  const auto note = [](b2ShapeId shape, b2Vec2, b2Vec2, float share, void* context) {
    Search& found = *static_cast<Search*>(context);
    if (std::ranges::count(found.others, Body::of(shape)))
      found.share = std::min(found.share, share);
    return 1.0f;
  };
  std::vector<b2ShapeId> shapes(b2Body_GetShapeCount(body.handle()));
  b2Body_GetShapes(body.handle(), shapes.data(), static_cast<int>(shapes.size()));
  const b2Transform pose = b2Body_GetTransform(body.handle());
  for (const b2ShapeId shape : shapes) {
    const b2Polygon piece = b2Shape_GetPolygon(shape);
    const b2ShapeProxy proxy = b2MakeOffsetProxy(piece.vertices, piece.count, 0, pose.p, pose.q);
    b2World_CastShape(b2Body_GetWorld(body.handle()), &proxy, move, {kQueryCategory, kBodyCategory},
                      note, &search);
  }
  return search.share;
}

}  // namespace

World::Blows World::brace_the_squeezed() {
  Blows blows;
  ++steps_;
  if (heaviest_ < kLightRatio * lightest_) return blows;
  std::vector<Id> moving;
  std::ranges::set_union(moved_, launched_, std::back_inserter(moving));
  for (const Id id : moving) {
    const auto found = bodies_.find(id);
    if (found == bodies_.end()) continue;
    Body* heavy = &found->second;
    if (!heavy->dynamic() || heavy->entry().mass < kLightRatio * lightest_) continue;
    const Motion& motion = heavy->last_motion();
    const bool still = motion.speed_squared() < kStill * kStill;
    // A new world has no contacts before its first step.
    if (still && steps_ > 2 && (steps_ + heavy->id()) % kLookSteps) continue;
    const bool hard = motion.speed_squared() > kHardHit * kHardHit;
    const double mass = heavy->entry().mass * (hard ? 1 : kBracedShare);
    Squeeze squeeze(*heavy, joints_);
    for (const auto [other, normal] : touches_of(*heavy)) {
      if (!squeeze.can_brace(other)) continue;
      // What is braced enough, for long enough, needs no second look.
      if (!hard && other->inert_mass() >= mass && braced_until_[other->id()] > steps_) continue;
      squeeze.push(*other, normal);
    }
    if (motion.speed_squared() > kSlow * kSlow) {
      // It would be deep in what lies ahead by the time that there is a contact to go by.
      const b2Vec2 move = metres(motion.vx * settings_.time_step, motion.vy * settings_.time_step);
      const auto touched = std::ssize(squeeze.backed);
      const b2AABB box = b2Body_ComputeAABB(heavy->handle());
      for (Body* ahead : bodies_in({box.lowerBound + move, box.upperBound + move})) {
        if (squeeze.can_brace(ahead) && !ahead->passes_through(*heavy)) {
          squeeze.push(*ahead, b2Normalize(move));
        }
      }
      if (hard && !squeeze.backed.empty() && !bounces(heavy) &&
          std::ranges::none_of(squeeze.backed, bounces)) {
        blows.jolted.emplace_back(heavy, b2Normalize(move));
        for (Body* light : squeeze.backed) blows.jolted.emplace_back(light, b2Normalize(move));
      }
      const auto met = std::span(squeeze.backed).subspan(touched);
      const float share = met.empty() ? 1 : share_until_touch(*heavy, move, met);
      if (share > 0 && share < 1) {
        const b2Vec2 center = b2Body_GetWorldCenterOfMass(heavy->handle());
        blows.landings.push_back({heavy, center + share * move, b2Normalize(move)});
      }
    }
    for (Body* light : squeeze.backed) {
      if (mass < light->inert_mass()) continue;
      if (mass > light->inert_mass()) light->set_inert_mass(mass);
      braced_until_[light->id()] = steps_ + kLookSteps;
    }
  }
  // Letting go by halves gives the solver time to forget the loads, which would throw the body.
  std::erase_if(braced_until_, [this](const auto& item) {
    const auto found = bodies_.find(item.first);
    if (found == bodies_.end()) return true;
    Body& body = found->second;
    if (item.second >= steps_ || !body.awake()) return false;
    body.set_inert_mass(std::max(body.inert_mass() / 2, body.entry().mass));
    return body.inert_mass() == body.entry().mass;
  });
  return blows;
}

void World::soften(const Blows& blows) {
  // Box2D sweeps a large body only when it is very fast, and so lets it cover a thin one in a step.
  for (const auto [body, center, way] : blows.landings) {
    const b2Vec2 beyond = b2Body_GetWorldCenterOfMass(body->handle()) - center;
    const float excess = b2Dot(beyond, way) - metres(kLandingDepth);
    const b2Transform pose = b2Body_GetTransform(body->handle());
    if (excess > 0) body->put({pose.p - excess * way, pose.q});
  }
  // Its solver overshoots in a stack, which would then leap as if it were rubber.
  for (const auto& [body, way] : blows.jolted) {
    const b2Vec2 velocity = b2Body_GetLinearVelocity(body->handle());
    const float along = b2Dot(velocity, way);
    if (along < 0) b2Body_SetLinearVelocity(body->handle(), velocity - along * way);
  }
}

}  // namespace pixelcore::physics
