// A step of the world, and what is read back from it.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <tuple>

#include "grid/threads.hpp"
#include "physics/checks.hpp"
#include "physics/world.hpp"

namespace pixelcore::physics {
namespace {

// Long enough to find contacts, which a step of zero does not, and too short to move anything.
constexpr double kInstant = 1e-9;
// After a rebuild, this many rehearsals of a step bring the loads of joints back.
constexpr int kRehearsals = 4;
// In cells/s and rad/s. A slower body cannot give a joint a jerk.
constexpr double kGentleSpeed = 4, kGentleSpin = 0.1;

struct Saved {
  Body* body;
  b2Transform pose;
  b2Vec2 velocity;
  float spin;
  bool awake;

  void restore_pose() const { body->put(pose); }
  void restore_velocity() const {
    b2Body_SetLinearVelocity(body->handle(), velocity);
    b2Body_SetAngularVelocity(body->handle(), spin);
  }
};

// Box2D caps before it solves contacts, so a hit can leave a body over the caps.
bool is_over_the_caps(const Motion& motion, const Settings& settings) {
  return motion.speed_squared() > settings.max_speed * settings.max_speed ||
         std::abs(motion.spin) > settings.max_spin;
}

// Sorts by one byte after another, since comparing thousands of ids is mostly mispredicted
// branches.
void sort_by_id(std::vector<std::pair<Id, int>>& items) {
  constexpr std::size_t kFew = 64;
  if (std::ranges::is_sorted(items)) return;
  if (items.size() < kFew) return std::sort(items.begin(), items.end());
  Id differing = 0;
  for (const auto& item : items) differing |= item.first ^ items[0].first;
  std::vector<std::pair<Id, int>> sorted(items.size());
  for (int shift = 0; shift < 64 && differing >> shift; shift += 8) {
    std::array<int, 257> starts{};
    for (const auto& item : items) ++starts[(item.first >> shift & 255) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const auto& item : items) sorted[starts[item.first >> shift & 255]++] = item;
    items.swap(sorted);
  }
}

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
    for (Body* driven : joints_.prepare(settings_.time_step)) wake(*driven);
    if (!new_sleepers_.empty() || !(stepped_ || joints_.empty())) settle_in();
    const Blows blows = brace_the_squeezed();
    if (!joints_.empty()) {
      for (const Id id : launched_) joints_.stiffen(id, settings_.time_step, false);
    }
    // Box2D reports only the load of a step's last substep, by when a jerk is over.
    const bool measured = may_break();
    const int parts = measured ? settings_.substeps : 1;
    std::vector<Body*> moved;
    std::vector<Bounce> bounces;
    for (int part = 0; part < parts; ++part) {
      advance(settings_.time_step / parts, settings_.substeps / parts);
      const std::size_t earlier = moved.size();
      gather_events(moved, bounces, step.impacts);
      if (!joints_.empty()) undo_wild_steps(std::span(moved).subspan(earlier));
      if (measured) joints_.measure_breakable(1.0 / parts);
    }
    soften(blows);
    limit_bounces(bounces);
    if (parts > 1) {
      std::ranges::sort(moved, {}, &Body::id);
      moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
    }
    read_motions(moved, step);
    step.loads = joints_.take_loads(moved, measured);
    if (!joints_.empty()) {
      for (const Body* body : moved) {
        for (Joint* joint : body->joints) joint->stiffen(settings_.time_step, false);
      }
    }
    keep_the_hardest_of_each_pair(step.impacts);
    at_rest_ = b2World_GetAwakeBodyCount(world_) == 0;
    stepped_ = true;
    moved_ = step.ids;
    launched_.clear();
  }
  pushes_.clear();
  return step;
}

void World::bare_step() { step_box2d(settings_.time_step, settings_.substeps); }

void World::step_box2d(double seconds, int substeps) {
  tasks_.step(world_, static_cast<float>(seconds), substeps);
}

// Steps, and then puts every body back. New sleepers so find their contacts, and later wake
// together and on their supports. New joints so find their loads, which Box2D builds up from step
// to step, and without which a bridge would drop.
void World::settle_in() {
  std::vector<Saved> all;
  std::vector<Body*> bodies;
  for (auto& [id, body] : bodies_) {
    const b2BodyId handle = body.handle();
    all.push_back({&body, b2Body_GetTransform(handle), b2Body_GetLinearVelocity(handle),
                   b2Body_GetAngularVelocity(handle), body.awake() && !new_sleepers_.contains(id)});
    bodies.push_back(&body);
  }
  if (joints_.empty()) {
    for (const Body* body : bodies) {
      b2Body_SetLinearVelocity(body->handle(), b2Vec2_zero);
      b2Body_SetAngularVelocity(body->handle(), 0);
    }
    step_box2d(kInstant, 1);
    for (const Saved& saved : all) saved.restore_pose();
  } else {
    // An instant would wipe out the loads.
    for (const Body* body : bodies) joints_.stiffen(body->id(), settings_.time_step, !stepped_);
    for (int round = 0; round < (stepped_ ? 1 : kRehearsals); ++round) {
      advance(settings_.time_step, settings_.substeps);
      undo_wild_steps(bodies);
      joints_.take_loads(bodies, false);  // Hinges rub by their loads.
      for (const Saved& saved : all) saved.restore_pose();
      for (const Saved& saved : all) saved.restore_velocity();
    }
    for (const Body* body : bodies) joints_.stiffen(body->id(), settings_.time_step, false);
  }
  for (const Id id : new_sleepers_) b2Body_SetAwake(find(id).handle(), false);
  new_sleepers_.clear();
  // Whatever touched a sleeper has gone to sleep with it.
  for (const Saved& saved : all) {
    if (saved.awake) b2Body_SetAwake(saved.body->handle(), true);
  }
  for (const Saved& saved : all) saved.restore_velocity();
}

// Whether a breakable joint is awake, or may be woken by a hit in this step.
bool World::may_break() const {
  if (!joints_.any_breakable()) return false;
  const auto may_hit_a_sleeper = [this](Id id) {
    const auto found = bodies_.find(id);
    if (found == bodies_.end()) return false;
    const Motion motion = found->second.motion();
    if (motion.speed_squared() < kGentleSpeed * kGentleSpeed &&
        std::abs(motion.spin) < kGentleSpin) {
      return false;
    }
    const b2AABB reach = widened(b2Body_ComputeAABB(found->second.handle()), 1);
    return std::ranges::any_of(bodies_in(reach),
                               [](const Body* body) { return body->dynamic() && !body->awake(); });
  };
  return joints_.any_breakable_awake() || std::ranges::any_of(moved_, may_hit_a_sleeper) ||
         std::ranges::any_of(launched_, may_hit_a_sleeper);
}

// Joints that cannot all hold, as when a kinematic body tears at one, can make Box2D's numbers
// overflow. Such a body is put back, and its joints and contacts forget their loads.
void World::undo_wild_steps(std::span<Body* const> moved) {
  std::vector<Body*> wild;
  std::ranges::copy_if(moved, std::back_inserter(wild),
                       [this](Body* body) { return body->ran_wild(settings_); });
  if (wild.empty()) return;
  for (Body* body : wild) {
    joints_.before_body_goes(body->id());
    body->drop_shapes();
  }
  for (Body* body : wild) body->go_back();
  for (Body* body : wild) joints_.after_body_is_set(body->id());
  joints_.prepare(settings_.time_step);
  for (const Body* body : wild) joints_.stiffen(body->id(), settings_.time_step, false);
}

void World::advance(double seconds, int substeps) {
  for (const Push& push : pushes_) {
    const auto found = bodies_.find(push.body);
    if (found != bodies_.end()) found->second.push(push.x, push.y, push.torque);
  }
  step_box2d(seconds, substeps);
}

void World::gather_events(std::vector<Body*>& moved, std::vector<Bounce>& bounces,
                          std::vector<Impact>& impacts) const {
  const b2BodyEvents moves = b2World_GetBodyEvents(world_);
  for (const b2BodyMoveEvent& move : std::span(moves.moveEvents, moves.moveCount)) {
    moved.push_back(static_cast<Body*>(move.userData));
  }
  const b2ContactEvents contacts = b2World_GetContactEvents(world_);
  for (const b2ContactHitEvent& hit : std::span(contacts.hitEvents, contacts.hitCount)) {
    if (!b2IsValidFloat(hit.approachSpeed) || !b2IsValidVec2(hit.point)) continue;
    Body *a = Body::of(hit.shapeIdA), *b = Body::of(hit.shapeIdB);
    const double rebound =
        cells(hit.approachSpeed) *
        std::max(b2Shape_GetRestitution(hit.shapeIdA), b2Shape_GetRestitution(hit.shapeIdB));
    if (rebound > 0) {
      bounces.push_back(a && a->dynamic() ? Bounce{a, -hit.normal, rebound}
                                          : Bounce{b, hit.normal, rebound});
    }
    if (!a || (b && b->id() < a->id())) std::swap(a, b);
    impacts.push_back({a->id(), b ? b->id() : kNoBody, cells(hit.approachSpeed), cells(hit.point.x),
                       cells(hit.point.y)});
  }
}

bool World::needs_correction(const Body& body, const Motion& now) const {
  return !body.has_noted(now) || is_over_the_caps(now, settings_) ||
         (body.dynamic() && (fell_short(body, now) || crossed_surface(body, now)));
}

Motion World::corrected(Body& body, Motion now) {
  if (body.dynamic()) {
    correct_short_fall(body, now);
    undo_crossing(body, now);
  }
  if (is_over_the_caps(now, settings_)) {
    now = capped({now.x, now.y, now.cos, now.sin, now.vx, now.vy, now.spin}, settings_);
    body.set_motion(now);
  }
  body.note_speed(now);
  return now;
}

// Bodies are read in Box2D's own order, which is that of its memory. Reading changes nothing there,
// so threads can share it. It leaves `moved` in id order.
void World::read_motions(std::vector<Body*>& moved, Step& step) {
  struct Reading {
    Body* body;
    Motion motion;
    bool awake, doubtful;
  };
  constexpr int kBatch = 256, kAhead = 6;
  const int count = static_cast<int>(moved.size());
  std::vector<Reading> readings(count);
  std::vector<std::pair<Id, int>> order(count);
  parallel_for(tasks_.threads(), (count + kBatch - 1) / kBatch, [&](int batch) {
    for (int n = batch * kBatch; n < std::min((batch + 1) * kBatch, count); ++n) {
      if (n + kAhead < count) moved[n + kAhead]->fetch();
      Body& body = *moved[n];
      const Motion now = body.motion();
      readings[n] = {&body, now, body.awake(), needs_correction(body, now)};
      order[n] = {body.id(), n};
      if (!readings[n].doubtful) body.remember(now);
    }
  });
  sort_by_id(order);
  step.ids.resize(order.size());
  step.awake.resize(order.size());
  step.motions.resize(7 * order.size());
  for (std::size_t n = 0; n < order.size(); ++n) {
    auto [body, m, awake, doubtful] = readings[order[n].second];
    if (doubtful) {
      body->remember(m = corrected(*body, m));
      awake = body->awake();
    }
    moved[n] = body;
    step.ids[n] = order[n].first;
    step.awake[n] = awake;
    std::ranges::copy(std::array{m.x, m.y, m.cos, m.sin, m.vx, m.vy, m.spin}, &step.motions[7 * n]);
  }
}

}  // namespace pixelcore::physics
