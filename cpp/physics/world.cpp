#include "physics/world.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "physics/checks.hpp"

namespace pixelcore::physics {
namespace {

constexpr double kWakeMargin = 1;

// Box2D's filter has room for only one group, and a body can be in two.
bool may_touch(b2ShapeId first, b2ShapeId second, void*) {
  const Body *a = Body::of(first), *b = Body::of(second);
  return !(a && b && a->passes_through(*b));
}

}  // namespace

World::World(Slot& slot) : world_(slot.world()), settings_(slot.settings()), tasks_(slot.tasks()) {
  b2World_SetCustomFilterCallback(world_, may_touch, nullptr);
}

void World::set_bodies(std::span<const Entry> entries, std::span<const Outlines> colliders) {
  require(entries.size() == colliders.size(), "each body needs one collider");
  for (std::size_t n = 0; n < entries.size(); ++n) {
    capped(entries[n].motion, settings_);
    check_entry(entries[n]);
    check_outlines(colliders[n]);
  }
  for (std::size_t n = 0; n < entries.size(); ++n) {
    const Entry& entry = entries[n];
    // A rebuild gives bodies in order, and then none needs a search.
    const bool is_last = bodies_.empty() || bodies_.rbegin()->first < entry.id;
    if (const auto old = is_last ? bodies_.end() : bodies_.find(entry.id); old != bodies_.end()) {
      wake_neighbours(old->second);
      wake(old->second);
      if (!old->second.can_become(entry)) erase(old->second);
    }
    Motion motion = capped(entry.motion, settings_);
    if (!entry.awake) motion.vx = motion.vy = motion.spin = 0;
    bodies_.try_emplace(bodies_.end(), entry.id)->second.set(world_, entry, motion, colliders[n]);
    bouncy_ |= entry.restitution > 0;
    if (entry.kind == kDynamic) {
      lightest_ = std::min(lightest_, entry.mass);
      heaviest_ = std::max(heaviest_, entry.mass);
    }
    joints_.after_body_is_set(entry.id);
    launched_.insert(launched_.end(), entry.id);
    if (settings_.sleeping && !entry.awake) new_sleepers_.insert(new_sleepers_.end(), entry.id);
    at_rest_ = false;
  }
}

void World::remove_body(Id id) {
  Body& body = find(id);
  wake_neighbours(body);
  for (const Joint* joint : joints_.of(id)) wake_ends(joint->entry());
  erase(body);
}

void World::set_motion(Id id, const std::array<double, 7>& given) {
  Body& body = find(id);
  const Motion motion = capped(given, settings_);
  check_place(motion.x, motion.y);
  // New sleepers have no contacts yet to be woken through.
  if (!new_sleepers_.empty()) wake_neighbours(body);
  wake(body);
  body.set_motion(motion);
  launched_.insert(id);
}

void World::wake(std::span<const Id> ids) {
  for (const Id id : ids) find(id);
  for (const Id id : ids) wake(find(id));
}

void World::apply_forces(std::span<const Id> ids, std::span<const double> forces,
                         std::span<const double> torques) {
  require(forces.size() == 2 * ids.size() && torques.size() == ids.size(),
          "each body needs one force and one torque");
  const auto finite = [](double value) { return std::isfinite(value); };
  require(std::ranges::all_of(forces, finite) && std::ranges::all_of(torques, finite),
          "forces and torques must be finite");
  for (const Id id : ids) find(id);
  for (std::size_t n = 0; n < ids.size(); ++n) {
    pushes_.push_back({ids[n], forces[2 * n], forces[2 * n + 1], torques[n]});
  }
}

void World::set_joints(std::span<const JointEntry> entries) {
  for (const JointEntry& entry : entries) check_joint(entry);
  if (joints_.empty()) {
    for (auto& [id, body] : bodies_) body.accept_pose();  // Steps are only watched among joints.
  }
  for (JointEntry entry : entries) {
    if (joints_.contains(entry.id)) remove_joints({&entry.id, 1});
    for (const Id id : {entry.a, entry.b}) {
      if (!bodies_.contains(id)) continue;
      Body& body = find(id);
      if (!new_sleepers_.contains(id)) wake(body);
      launched_.insert(id);
    }
    entry.motor_speed = entry.motor_force > 0 ? capped_speed(entry, entry.motor_speed) : 0;
    joints_.add(entry);
  }
}

void World::remove_joints(std::span<const Id> ids) {
  for (const Id id : ids) find_joint(id);
  for (const Id id : ids) {
    if (!joints_.contains(id)) continue;  // It was listed twice.
    wake_ends(joints_.entry(id));
    joints_.remove(id);
  }
}

void World::set_motors(std::span<const Id> ids, std::span<const double> speeds,
                       std::span<const double> forces) {
  require(speeds.size() == ids.size() && forces.size() == ids.size(),
          "each motor needs a speed and a force");
  for (std::size_t n = 0; n < ids.size(); ++n) {
    check_motor(find_joint(ids[n]).kind, speeds[n], forces[n]);
  }
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const JointEntry& joint = joints_.entry(ids[n]);
    wake_ends(joint);
    joints_.set_motor(ids[n], capped_speed(joint, speeds[n]), forces[n]);
  }
}

void World::set_terrain(Id key, const Outlines& chains, const Pair& corner,
                        std::span<const float> surfaces) {
  check_place(corner[0], corner[1]);
  check_outlines(chains);
  require(surfaces.size() == chains.coordinates.size() / 2 * kSurfaceColumns,
          "each vertex needs one surface");
  for (std::size_t n = 0; n < surfaces.size(); n += kSurfaceColumns) {
    check_surface(surfaces[n], surfaces[n + 1]);
    check_place(surfaces[n + 2], 0);
  }
  for (std::size_t n = 1; n < surfaces.size(); n += kSurfaceColumns) bouncy_ |= surfaces[n] > 0;
  const bool replaced = tiles_.contains(key);
  remove_terrain(key);
  const auto tile = tiles_[key] = make_tile(world_, chains, corner, surfaces);
  if (replaced && tile) wake_near(tile->box);
}

void World::remove_terrain(Id key) {
  const auto node = tiles_.extract(key);
  if (node && node.mapped()) {
    wake_near(node.mapped()->box);
    b2DestroyBody(node.mapped()->handle);
  }
}

std::vector<Id> World::query(const std::array<double, 4>& box) const {
  const auto [left, top, right, bottom] = box;
  std::vector<Id> ids;
  if (!(left <= right && top <= bottom)) return ids;
  const auto in_range = [](double side) { return std::clamp(side, -1e30, 1e30); };
  for (const Body* body : bodies_in(
           {metres(in_range(left), in_range(top)), metres(in_range(right), in_range(bottom))})) {
    ids.push_back(body->id());
  }
  return ids;
}

Body& World::find(Id id) {
  const auto found = bodies_.find(id);
  if (found == bodies_.end()) throw Refusal("physics has no body " + std::to_string(id));
  return found->second;
}

void World::erase(Body& body) {
  const Id id = body.id();
  joints_.before_body_goes(id);
  body.destroy();
  new_sleepers_.erase(id);
  launched_.erase(id);
  bodies_.erase(id);
}

std::vector<Body*> World::bodies_in(b2AABB box) const {
  std::vector<Body*> found;
  const auto collect = [](b2ShapeId shape, void* list) {
    static_cast<std::vector<Body*>*>(list)->push_back(Body::of(shape));
    return true;
  };
  b2World_OverlapAABB(world_, box, {kQueryCategory, kBodyCategory}, collect, &found);
  std::ranges::sort(found, {}, &Body::id);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void World::wake(Body& body) {
  new_sleepers_.erase(body.id());
  b2Body_SetAwake(body.handle(), true);
  at_rest_ = false;
}

void World::wake_near(b2AABB box) {
  for (Body* body : bodies_in(widened(box, kWakeMargin))) wake(*body);
}

void World::wake_neighbours(Body& body) {
  // Whatever touches an awake dynamic body is awake with it.
  if (body.dynamic() && body.awake() && new_sleepers_.empty()) return;
  if (body.entry().kind != kGhost) wake_near(b2Body_ComputeAABB(body.handle()));
}

const JointEntry& World::find_joint(Id id) const {
  if (!joints_.contains(id)) throw Refusal("physics has no joint " + std::to_string(id));
  return joints_.entry(id);
}

void World::wake_ends(const JointEntry& joint) {
  for (const Id id : {joint.a, joint.b}) {
    if (bodies_.contains(id)) wake(find(id));
  }
}

double World::capped_speed(const JointEntry& joint, double speed) const {
  const double cap = joint.kind == kSlider ? settings_.max_speed : settings_.max_spin;
  return std::clamp(speed, -cap, cap);
}

}  // namespace pixelcore::physics
