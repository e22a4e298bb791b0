// A step of the world, and what is read back from it.
#include <algorithm>
#include <tuple>

#include "physics/checks.hpp"
#include "physics/world.hpp"

namespace pixelcore::physics {
namespace {

// Long enough to find contacts, which a step of zero does not, and too short to move anything.
constexpr double kInstant = 1e-9;

struct Saved {
  Body* body;
  b2Transform pose;
  b2Vec2 velocity;
  float spin;
  bool awake;

  void restore_pose() const { b2Body_SetTransform(body->handle(), pose.p, pose.q); }
  void restore_velocity() const {
    b2Body_SetLinearVelocity(body->handle(), velocity);
    b2Body_SetAngularVelocity(body->handle(), spin);
  }
};

void keep_the_hardest_of_each_pair(std::vector<Impact>& impacts) {
  std::ranges::sort(impacts, {}, [](const Impact& impact) {
    return std::tuple(impact.body, impact.other, -impact.speed, -impact.x, -impact.y);
  });
  const auto same_pair = [](const Impact& a, const Impact& b) {
    return a.body == b.body && a.other == b.other;
  };
  impacts.erase(std::unique(impacts.begin(), impacts.end(), same_pair), impacts.end());
}

}  // namespace

Step World::step() {
  Step step;
  if (!at_rest_ && !bodies_.empty()) {
    if (!new_sleepers_.empty()) settle_in();
    std::vector<Body*> moved;
    advance(settings_.time_step, settings_.substeps);
    gather_events(moved, step.impacts);
    read_motions(moved, step);
    keep_the_hardest_of_each_pair(step.impacts);
    at_rest_ = b2World_GetAwakeBodyCount(world_) == 0;
  }
  pushes_.clear();
  return step;
}

void World::bare_step() {
  b2World_Step(world_, static_cast<float>(settings_.time_step), settings_.substeps);
}

// New sleepers first find their contacts, so that they wake together and on their supports.
void World::settle_in() {
  std::vector<Saved> all;
  for (auto& [id, body] : bodies_) {
    const b2BodyId handle = body.handle();
    all.push_back({&body, b2Body_GetTransform(handle), b2Body_GetLinearVelocity(handle),
                   b2Body_GetAngularVelocity(handle), body.awake() && !new_sleepers_.contains(id)});
    b2Body_SetLinearVelocity(handle, b2Vec2_zero);
    b2Body_SetAngularVelocity(handle, 0);
  }
  b2World_Step(world_, static_cast<float>(kInstant), 1);
  for (const Saved& saved : all) saved.restore_pose();
  for (const Id id : new_sleepers_) b2Body_SetAwake(find(id).handle(), false);
  new_sleepers_.clear();
  // Whatever touched a sleeper has gone to sleep with it.
  for (const Saved& saved : all) {
    if (saved.awake) b2Body_SetAwake(saved.body->handle(), true);
  }
  for (const Saved& saved : all) saved.restore_velocity();
}

void World::advance(double seconds, int substeps) {
  for (const Push& push : pushes_) {
    const auto found = bodies_.find(push.body);
    if (found != bodies_.end()) found->second.push(push.x, push.y, push.torque);
  }
  b2World_Step(world_, static_cast<float>(seconds), substeps);
}

void World::gather_events(std::vector<Body*>& moved, std::vector<Impact>& impacts) const {
  const b2BodyEvents moves = b2World_GetBodyEvents(world_);
  for (const b2BodyMoveEvent& move : std::span(moves.moveEvents, moves.moveCount)) {
    moved.push_back(static_cast<Body*>(move.userData));
  }
  const b2ContactEvents contacts = b2World_GetContactEvents(world_);
  for (const b2ContactHitEvent& hit : std::span(contacts.hitEvents, contacts.hitCount)) {
    const Body *a = Body::of(hit.shapeIdA), *b = Body::of(hit.shapeIdB);
    if (!a || (b && b->id() < a->id())) std::swap(a, b);
    impacts.push_back({a->id(), b ? b->id() : kNoBody, cells(hit.approachSpeed), cells(hit.point.x),
                       cells(hit.point.y)});
  }
}

void World::read_motions(std::vector<Body*>& moved, Step& step) {
  std::ranges::sort(moved, {}, &Body::id);
  step.motions.reserve(7 * moved.size());
  for (Body* body : moved) {
    Motion m = body->motion();
    // Box2D caps before it solves contacts, so a hit can leave a body over the caps.
    if (m.speed_squared() > settings_.max_speed * settings_.max_speed ||
        std::abs(m.spin) > settings_.max_spin) {
      m = capped({m.x, m.y, m.cos, m.sin, m.vx, m.vy, m.spin}, settings_);
      body->set_motion(m);
    }
    body->note_speed(m);
    step.ids.push_back(body->id());
    step.motions.insert(step.motions.end(), {m.x, m.y, m.cos, m.sin, m.vx, m.vy, m.spin});
    step.awake.push_back(body->awake());
  }
}

}  // namespace pixelcore::physics
