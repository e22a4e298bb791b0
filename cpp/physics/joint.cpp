#include "physics/joint.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace pixelcore::physics {
namespace {

// As stiff as eight substeps allow. At Box2D's own 60 Hz a chain stretches four times as far.
constexpr double kHertz = 120;
// A joint that is pulled further apart than this many cells pulls back no harder. One that did
// would shake its bodies, ever more wildly.
constexpr double kYield = 2;
// With Box2D's own 2, a loaded bridge bounces for half a minute. But with that much, a joint takes
// many steps to build up its load.
constexpr float kDamping = 30, kRehearsalDamping = 2;
// A hinge with no motor rubs, by its load times this many cells. Else a chain would sway on and on.
constexpr double kPinFriction = 0.02;
// In cells/s². A motor that could give its lighter body more would press it through the terrain.
constexpr double kStrongestMotor = 360'000;
// In cells or radians. A motor this near to the limit ahead of it has arrived.
constexpr double kArrived = 2e-3;

float wrapped(double angle) {
  return static_cast<float>(std::remainder(angle, 2 * std::numbers::pi));
}

b2Vec2 direction(const Pair& axis) {
  return b2Normalize({static_cast<float>(axis[0]), static_cast<float>(axis[1])});
}

Pair arm_to(const Pair& anchor, const Body& body) {
  return {anchor[0] - body.entry().center[0], anchor[1] - body.entry().center[1]};
}

// The acceleration of an anchor along a body-local axis, for each unit of force along it.
double mobility(const Body& body, const Pair& anchor, b2Vec2 axis) {
  if (!body.dynamic()) return 0;
  const Pair arm = arm_to(anchor, body);
  const double lever = body.entry().upright ? 0 : arm[0] * axis.y - arm[1] * axis.x;
  return 1 / body.entry().mass + lever * lever / body.entry().inertia;
}

}  // namespace

template <class Definition>
Definition Joint::between(Definition definition, b2BodyId ground) const {
  definition.bodyIdA = b_ ? b_->handle() : ground;
  definition.localAnchorA =
      b_ ? b_->local(entry_.anchor_b) : metres(entry_.anchor_b[0], entry_.anchor_b[1]);
  definition.bodyIdB = a_->handle();
  definition.localAnchorB = a_->local(entry_.anchor_a);
  definition.collideConnected = entry_.collide;
  return definition;
}

b2JointId Joint::create(b2WorldId world, b2BodyId ground) const {
  const auto [lower, upper] = entry_.limited ? entry_.limits : Pair{};
  switch (entry_.kind) {
    case kHinge: {
      auto hinge = between(b2DefaultRevoluteJointDef(), ground);
      // Box2D wraps the angle at half a turn, so the range is centred on zero.
      hinge.referenceAngle = wrapped(entry_.angle + (lower + upper) / 2);
      hinge.enableLimit = entry_.limited;
      hinge.upperAngle = static_cast<float>((upper - lower) / 2);
      hinge.lowerAngle = -hinge.upperAngle;
      hinge.enableMotor = true;
      return b2CreateRevoluteJoint(world, &hinge);
    }
    case kWeld: {
      auto weld = between(b2DefaultWeldJointDef(), ground);
      weld.referenceAngle = wrapped(entry_.angle);
      return b2CreateWeldJoint(world, &weld);
    }
    case kSlider: {
      auto slider = between(b2DefaultPrismaticJointDef(), ground);
      slider.referenceAngle = wrapped(entry_.angle);
      slider.localAxisA = direction(entry_.axis);
      slider.enableLimit = entry_.limited;
      slider.lowerTranslation = metres(lower);
      slider.upperTranslation = metres(upper);
      slider.enableMotor = true;
      return b2CreatePrismaticJoint(world, &slider);
    }
    case kWheel: {
      auto wheel = between(b2DefaultWheelJointDef(), ground);
      wheel.localAxisA = direction(entry_.axis);
      wheel.enableSpring = wheel.enableMotor = true;
      return b2CreateWheelJoint(world, &wheel);
    }
    default: {
      // A rope is a spring with no stiffness, and a limit to its length.
      constexpr double kShortest = 0.1;
      auto line = between(b2DefaultDistanceJointDef(), ground);
      line.length = line.maxLength = metres(std::max(entry_.length, kShortest));
      line.enableSpring = true;
      line.enableLimit = entry_.kind == kRope;
      line.hertz = entry_.kind == kRope ? 0 : static_cast<float>(entry_.hertz);
      line.dampingRatio = static_cast<float>(entry_.damping);
      return b2CreateDistanceJoint(world, &line);
    }
  }
}

void Joint::attach(b2WorldId world, Body& a, Body* b, b2BodyId ground) {
  a_ = &a;
  b_ = b;
  handle_ = create(world, ground);
  b2Joint_SetConstraintTuning(handle_, kHertz, kDamping);
  mover().joints.push_back(this);
  if (b_ && entry_.kind == kWheel) ++b_->wheels;
}

void Joint::detach() {
  if (!attached()) return;
  set_driving(false);
  std::erase(mover().joints, this);
  if (b_ && entry_.kind == kWheel) --b_->wheels;
  // Without this, bodies that overlap would not find each other until one had moved far.
  b2Joint_SetCollideConnected(handle_, true);
  b2DestroyJoint(handle_);
  a_ = b_ = nullptr;
}

void Joint::stiffen(double seconds, bool rehearsing) {
  const double stretch = cells(b2Joint_GetLinearSeparation(handle_));
  const double hertz = stretch > kYield ? kHertz * std::sqrt(kYield / stretch) : kHertz;
  b2Joint_SetConstraintTuning(handle_, static_cast<float>(hertz),
                              rehearsing ? kRehearsalDamping : kDamping);
  // Box2D's limit has a least length too, at which a slack rope would push.
  if (entry_.kind == kRope) b2DistanceJoint_EnableLimit(handle_, !passing_its_anchor(seconds));
}

bool Joint::passing_its_anchor(double seconds) const {
  b2Vec2 velocity = b2Body_GetLocalPointVelocity(a_->handle(), a_->local(entry_.anchor_a));
  if (b_) velocity -= b2Body_GetLocalPointVelocity(b_->handle(), b_->local(entry_.anchor_b));
  const double travel = cells(b2Length(velocity)) * seconds + 0.5;
  const double length = cells(b2DistanceJoint_GetCurrentLength(handle_));
  return length < travel && length + travel < entry_.length;
}

void Joint::tune() {
  if (!attached()) return;
  const double force = std::min(entry_.motor_force, strongest_motor());
  const auto speed = static_cast<float>(rubs() ? 0 : entry_.motor_speed);
  if (entry_.kind == kHinge) {
    b2RevoluteJoint_SetMotorSpeed(handle_, speed);
    if (!rubs()) b2RevoluteJoint_SetMaxMotorTorque(handle_, square_metres(force));
  } else if (entry_.kind == kSlider) {
    b2PrismaticJoint_SetMotorSpeed(handle_, metres(speed));
    b2PrismaticJoint_SetMaxMotorForce(handle_, metres(force));
  } else if (entry_.kind == kWheel) {
    b2WheelJoint_SetMotorSpeed(handle_, speed);
    b2WheelJoint_SetMaxMotorTorque(handle_, square_metres(force));
    tune_wheel_spring();
  }
}

// Box2D's hertz is that of the two bodies bobbing against each other, which is near enough that of
// the wheel alone. Ours is that of the cart on all of its wheels.
void Joint::tune_wheel_spring() {
  const b2Vec2 axis = direction(entry_.axis);
  const b2Vec2 in_world = b_ ? b2Body_GetWorldVector(b_->handle(), axis) : axis;
  const double both =
      mobility(*a_, entry_.anchor_a, b2Body_GetLocalVector(a_->handle(), in_world)) +
      (b_ ? mobility(*b_, entry_.anchor_b, axis) : 0);
  const double borne = b_ && b_->dynamic() ? b_->entry().mass / b_->wheels : a_->entry().mass;
  const double scale = std::sqrt(borne * both);
  b2WheelJoint_SetSpringHertz(handle_, static_cast<float>(entry_.hertz * scale));
  b2WheelJoint_SetSpringDampingRatio(handle_, static_cast<float>(entry_.damping * scale));
}

double Joint::strongest_motor() const {
  const auto strength = [this](const Body* body, const Pair& anchor) {
    if (!body || !body->dynamic()) return std::numeric_limits<double>::infinity();
    const Entry& entry = body->entry();
    const auto [x, y] = arm_to(anchor, *body);
    const double reach = std::sqrt(entry.inertia / entry.mass + x * x + y * y);
    return kStrongestMotor * entry.mass * (entry_.kind == kSlider ? 1 : reach);
  };
  return std::min(strength(a_, entry_.anchor_a), strength(b_, entry_.anchor_b));
}

void Joint::set_motor(double speed, double force) {
  entry_.motor_speed = speed;
  entry_.motor_force = force;
  if (!attached()) return;
  set_driving(false);
  if (rubs()) b2RevoluteJoint_SetMaxMotorTorque(handle_, 0);
  tune();
}

double Joint::room_ahead() const {
  const auto [lower, upper] = entry_.limits;
  const double place = entry_.kind == kHinge
                           ? b2RevoluteJoint_GetAngle(handle_) + (lower + upper) / 2
                           : cells(b2PrismaticJoint_GetTranslation(handle_));
  return entry_.motor_speed > 0 ? upper - place : place - lower;
}

void Joint::drive(double seconds) {
  if (!attached()) return;
  if (!entry_.limited) return set_driving(true);
  // A motor stops at its limit. Pressing on would only strain the joint, and keep it awake.
  const double room = std::max(room_ahead(), 0.0);
  const double speed = std::clamp(entry_.motor_speed, -room / seconds, room / seconds);
  if (entry_.kind == kHinge) {
    b2RevoluteJoint_SetMotorSpeed(handle_, static_cast<float>(speed));
  } else {
    b2PrismaticJoint_SetMotorSpeed(handle_, metres(speed));
  }
  set_driving(room > kArrived);
}

void Joint::set_driving(bool driving) {
  if (driving != driving_) mover().count_motor(driving ? 1 : -1);
  driving_ = driving;
}

void Joint::measure(double share) {
  const b2Vec2 force = b2Joint_GetConstraintForce(handle_);
  const double x = cells(force.x), y = cells(force.y);
  float torque = b2Joint_GetConstraintTorque(handle_);
  if (rubs()) torque -= b2RevoluteJoint_GetMotorTorque(handle_);
  if (!b2IsValidVec2(force) || !b2IsValidFloat(torque)) return;
  force_ += share * std::sqrt(x * x + y * y);
  torque_ += share * std::abs(cells(torque)) * kCellsPerMetre;
}

Load Joint::take_load() {
  const Load load{entry_.id, force_, torque_};
  if (rubs()) b2RevoluteJoint_SetMaxMotorTorque(handle_, square_metres(kPinFriction * force_));
  forget_load();
  return load;
}

}  // namespace pixelcore::physics
