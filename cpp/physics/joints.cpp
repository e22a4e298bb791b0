#include "physics/joints.hpp"

#include <algorithm>

namespace pixelcore::physics {
namespace {

// The share of its speed that the air takes from a link of a chain in a second. Without it, the
// halves of a broken bridge would swing for an hour.
constexpr float kLinkDrag = 0.6f;

Id far_end(const Joint& joint, Id body) {
  return joint.entry().a == body ? joint.entry().b : joint.entry().a;
}

}  // namespace

const std::vector<Joint*>& Joints::of(Id body) const {
  static const std::vector<Joint*> none;
  const auto found = by_body_.find(body);
  return found == by_body_.end() ? none : found->second;
}

void Joints::add(const JointEntry& entry) {
  Joint& joint = all_.emplace(entry.id, entry).first->second;
  by_body_[entry.a].push_back(&joint);
  if (entry.b != kNoBody) by_body_[entry.b].push_back(&joint);
  if (entry.breakable) breakable_[entry.id] = &joint;
  note_motor(joint);
  attach(joint);
}

void Joints::remove(Id id) {
  Joint& joint = all_.at(id);
  detach(joint);
  for (const Id body : {joint.entry().a, joint.entry().b}) {
    std::erase(by_body_[body], &joint);
    if (by_body_[body].empty()) by_body_.erase(body);
  }
  running_.erase(id);
  breakable_.erase(id);
  all_.erase(id);
}

void Joints::set_motor(Id id, double speed, double force) {
  Joint& joint = all_.at(id);
  joint.set_motor(speed, force);
  untuned_.insert({joint.entry().a, joint.entry().b});
  note_motor(joint);
}

void Joints::after_body_is_set(Id body) {
  for (Joint* joint : of(body)) attach(*joint);
}

void Joints::before_body_goes(Id body) {
  for (Joint* joint : of(body)) detach(*joint);
}

std::vector<Body*> Joints::prepare(double seconds) {
  for (const Id body : untuned_) {
    set_drag(body);
    for (Joint* joint : of(body)) {
      joint->tune();
      set_drag(far_end(*joint, body));
    }
  }
  untuned_.clear();
  std::vector<Body*> driven;
  for (const auto& [id, joint] : running_) {
    joint->drive(seconds);
    if (joint->driving()) driven.push_back(&joint->mover());
  }
  return driven;
}

void Joints::stiffen(Id body, double seconds, bool rehearsing) {
  for (Joint* joint : of(body)) {
    if (joint->attached()) joint->stiffen(seconds, rehearsing);
  }
}

bool Joints::any_breakable_awake() const {
  return std::ranges::any_of(breakable_, [](const auto& item) {
    return item.second->attached() && item.second->mover().awake();
  });
}

void Joints::measure_breakable(double share) {
  for (const auto& [id, joint] : breakable_) {
    if (joint->attached()) joint->measure(share);
  }
}

std::vector<Load> Joints::take_loads(std::span<Body* const> moved, bool measured) {
  std::vector<Load> loads;
  if (empty()) return loads;
  for (const Body* body : moved) {
    for (Joint* joint : body->joints) {
      if (!(measured && joint->entry().breakable)) joint->measure(1);
      loads.push_back(joint->take_load());
    }
  }
  if (measured) {
    for (const auto& [id, joint] : breakable_) joint->forget_load();  // of those that slept
  }
  if (!std::ranges::is_sorted(loads, {}, &Load::id)) std::ranges::sort(loads, {}, &Load::id);
  return loads;
}

void Joints::attach(Joint& joint) {
  const JointEntry& entry = joint.entry();
  untuned_.insert({entry.a, entry.b});
  Body *a = present(entry.a), *b = present(entry.b);
  if (!a || (!b && entry.b != kNoBody) || !(a->dynamic() || (b && b->dynamic()))) return;
  if (joint.attached()) return;
  if (!b && B2_IS_NULL(ground_)) {
    const b2BodyDef definition = b2DefaultBodyDef();
    ground_ = b2CreateBody(world_, &definition);
  }
  joint.attach(world_, *a, b, ground_);
}

void Joints::detach(Joint& joint) {
  untuned_.insert({joint.entry().a, joint.entry().b});
  joint.detach();
}

void Joints::note_motor(Joint& joint) {
  const JointEntry& entry = joint.entry();
  if (entry.motor_speed != 0 && entry.motor_force > 0) {
    running_[entry.id] = &joint;
  } else {
    running_.erase(entry.id);
  }
}

// A link has two loose joints, and the chain goes on past both. So a pendulum or a cart is none.
void Joints::set_drag(Id id) {
  const Body* body = present(id);
  if (!body || !body->dynamic()) return;
  const bool link = of(id).size() == 2 && std::ranges::all_of(of(id), [&](const Joint* joint) {
                      const Id next = far_end(*joint, id);
                      return joint->loose() && (next == kNoBody || of(next).size() >= 2);
                    });
  b2Body_SetLinearDamping(body->handle(), link ? kLinkDrag : 0);
}

Body* Joints::present(Id body) const {
  const auto found = bodies_->find(body);
  return found == bodies_->end() ? nullptr : &found->second;
}

}  // namespace pixelcore::physics
