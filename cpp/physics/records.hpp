// The plain data that crosses to and from Box2D. `systems/physics` explains each field.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

namespace pixelcore::physics {

using Id = std::int64_t;
using Pair = std::array<double, 2>;

// Stands for the terrain in an impact, and for the world in a joint.
inline constexpr Id kNoBody = -1;

// A call that was turned down before it changed anything.
struct Refusal : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

struct Settings {
  double gravity, time_step, max_speed, max_spin, impact_speed;
  int substeps, threads;
  bool sleeping;
};

struct Motion {
  double x, y, cos, sin, vx, vy, spin;

  bool still() const { return vx == 0 && vy == 0 && spin == 0; }
  double speed_squared() const { return vx * vx + vy * vy; }
};

enum Kind : std::uint8_t { kDynamic, kKinematic, kGhost };

struct Entry {
  Id id;
  std::array<double, 7> motion;
  Pair center;
  double mass, inertia, friction, restitution;
  std::int32_t group, imposed_group;
  std::uint8_t kind, awake, upright;
};

enum JointKind : std::uint8_t { kHinge, kWeld, kSlider, kWheel, kSpring, kRope };

struct JointEntry {
  Id id, a, b;
  Pair anchor_a, anchor_b, axis;
  double angle;
  Pair limits;
  double length, hertz, damping, motor_speed, motor_force;
  std::uint8_t kind, limited, collide, breakable;
};

// Convex pieces or chains, end to end. `starts` counts vertices, and `coordinates` has two each.
struct Outlines {
  std::span<const float> coordinates;
  std::span<const std::int32_t> starts;
};

struct Impact {
  Id body, other;
  double speed, x, y;
};

struct Load {
  Id id;
  double force, torque;
};

struct Step {
  std::vector<Id> ids;
  std::vector<double> motions;  // seven for each id
  std::vector<std::uint8_t> awake;
  std::vector<Impact> impacts;
  std::vector<Load> loads;
};

}  // namespace pixelcore::physics
