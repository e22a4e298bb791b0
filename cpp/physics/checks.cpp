#include "physics/checks.hpp"

#include <algorithm>
#include <cmath>

namespace pixelcore::physics {
namespace {

// Far beyond any body, and small enough that Box2D's products fit a float.
constexpr double kFarthest = 1 << 24;
constexpr double kLightest = 1e-9, kHeaviest = 1e18, kRoughest = 1e9;

bool within(double value, double low, double high) { return value >= low && value <= high; }

}  // namespace

void require(bool condition, const char* message) {
  if (!condition) throw Refusal(message);
}

void check_place(double x, double y) {
  require(std::abs(x) <= kFarthest && std::abs(y) <= kFarthest,
          "a place must be finite, and within 16,777,216 cells of the window");
}

void check_surface(double friction, double restitution) {
  require(within(friction, 0, kRoughest) && within(restitution, 0, 1),
          "friction must be finite and not negative, and bounce from 0 to 1");
}

void check_entry(const Entry& entry) {
  require(entry.id >= 0 && entry.kind <= kGhost, "a body needs an id from 0, and a known kind");
  require(within(entry.mass, kLightest, kHeaviest) && within(entry.inertia, kLightest, kHeaviest),
          "a body needs a finite mass and inertia above zero");
  check_place(entry.center[0], entry.center[1]);
  check_place(entry.motion[0], entry.motion[1]);
  check_surface(entry.friction, entry.restitution);
}

void check_joint(const JointEntry& joint) {
  require(joint.a >= 0 && joint.b >= kNoBody && joint.a != joint.b && joint.kind <= kRope,
          "a joint needs two different bodies, and a known kind");
  for (const auto [x, y] : {joint.anchor_a, joint.anchor_b, joint.axis, joint.limits,
                            Pair{joint.angle, joint.length}, Pair{joint.hertz, joint.damping}}) {
    check_place(x, y);
  }
  require(!joint.limited || joint.kind == kHinge || joint.kind == kSlider,
          "only a hinge or a slider has limits");
  if (joint.motor_force != 0) check_motor(joint.kind, joint.motor_speed, joint.motor_force);
}

void check_motor(std::uint8_t kind, double speed, double force) {
  require(kind == kHinge || kind == kSlider || kind == kWheel,
          "only a hinge, a slider or a wheel has a motor");
  require(std::isfinite(speed) && force >= 0, "a motor needs a finite speed, and a force from 0");
}

void check_outlines(const Outlines& outlines) {
  const auto& [coordinates, starts] = outlines;
  require(!starts.empty() && starts.front() >= 0 && std::ranges::is_sorted(starts) &&
              starts.back() <= std::ssize(coordinates) / 2,
          "an outline starts outside its vertices");
  for (const float coordinate : coordinates) check_place(coordinate, 0);
}

Motion capped(const std::array<double, 7>& motion, const Settings& settings) {
  auto [x, y, cos, sin, vx, vy, spin] = motion;
  require(std::ranges::all_of(motion, [](double value) { return std::isfinite(value); }) &&
              std::abs(std::sqrt(cos * cos + sin * sin) - 1) <= 1e-4,
          "a motion must be finite with a unit rotation");
  if (vx * vx + vy * vy > settings.max_speed * settings.max_speed) {
    const double largest = std::max(std::abs(vx), std::abs(vy));
    vx /= largest;
    vy /= largest;
    const double speed = settings.max_speed / std::sqrt(vx * vx + vy * vy);
    vx *= speed;
    vy *= speed;
  }
  return {x, y, cos, sin, vx, vy, std::clamp(spin, -settings.max_spin, settings.max_spin)};
}

}  // namespace pixelcore::physics
