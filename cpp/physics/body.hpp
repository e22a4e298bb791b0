// One body in Box2D.
//
// Its origin there is the centre of mass that it had when it was made. So a motion that is read and
// given to a new body comes out as the very same floats. When the body wears, the origin stays, and
// with it every piece that is unchanged, and the contacts of those pieces.
#pragma once

#include <optional>

#include "grid/prefetch.hpp"
#include "physics/metres.hpp"

namespace pixelcore::physics {

// Collision categories. Chains have the first.
enum Category : std::uint64_t { kTerrainCategory = 1, kBodyCategory = 2, kQueryCategory = 4 };

// Whether Box2D can make a polygon of these vertices, which are in cells.
bool is_polygon(std::span<const float> coordinates);

class Joint;

class Body {
 public:
  Body() = default;

  // Box2D holds its address, so a copy must be introduced before it is used.
  void introduce();
  std::size_t bytes() const { return sizeof(Body) + pieces_.size() * sizeof(Piece); }

  // Null for a shape of the terrain.
  static Body* of(b2ShapeId shape) { return static_cast<Body*>(b2Shape_GetUserData(shape)); }

  // Box2D's body stays unless this is false: changing its type in place is no cheaper.
  bool can_become(const Entry& entry) const { return dynamic() == (entry.kind == kDynamic); }
  void set(b2WorldId world, const Entry& entry, const Motion& motion, const Outlines& pieces);
  void destroy() { b2DestroyBody(handle_); }

  // Asks for the memory that reading its motion will need.
  void fetch() const {
    prefetch(&entry_.id, &entry_.center, &entry_.kind, &core_, &inert_mass_, &bullet_);
  }
  Motion motion() const;
  void set_motion(const Motion& motion);
  void change_velocity(double vx, double vy, double spin);
  // As it was given, or as the last step left it.
  const Motion& last_motion() const { return last_motion_; }
  void remember(const Motion& motion) { last_motion_ = motion; }
  // The mass by which it resists a push. Its weight stays that of its true mass.
  double inert_mass() const { return inert_mass_; }
  void set_inert_mass(double mass);
  // A point well inside its matter, in body-local cells. Its centre of mass may lie outside.
  const Pair& core() const { return core_; }
  void put(b2Transform pose);
  // Lets a fast body be swept against other bodies, and not only against the terrain.
  void note_speed(const Motion& motion);
  bool has_noted(const Motion& motion) const { return bullet_ == is_bullet_at(motion); }
  void push(double x, double y, double torque);
  // Box2D would put a slowly driven body to sleep, and so stop it.
  void count_motor(int change) { b2Body_EnableSleep(handle_, (motors_ += change) == 0); }

  // Whether its last step went further or faster than a body can. If not, that step is accepted.
  bool ran_wild(const Settings& settings);
  void accept_pose() { accepted_pose_ = b2Body_GetTransform(handle_); }
  // Undoing a wild step takes both of these. Its contacts go with its shapes.
  void drop_shapes();
  void go_back();

  Id id() const { return entry_.id; }
  const Entry& entry() const { return entry_; }
  b2BodyId handle() const { return handle_; }
  bool dynamic() const { return entry_.kind == kDynamic; }
  bool awake() const { return b2Body_IsAwake(handle_); }
  bool passes_through(const Body& other) const;
  // A point in body-local cells, as Box2D takes it.
  b2Vec2 local(const Pair& point) const;

  std::vector<Joint*> joints;  // those in Box2D whose mover it is
  int wheels = 0;              // that bear it

 private:
  struct Piece {
    std::array<float, 2 * B2_MAX_POLYGON_VERTICES> coordinates{};
    int count = 0;
    b2ShapeId shape{};  // null for a sliver

    bool operator<(const Piece& other) const;
  };

  bool is_bullet_at(const Motion& motion) const;
  void set_pieces(const Outlines& outlines, bool keep_unchanged);
  void add_shape(Piece& piece);
  void find_core();
  void set_pose(const Motion& motion);
  void set_velocity(const Motion& motion);

  Entry entry_{};
  b2BodyId handle_{};
  Pair origin_{}, core_{};
  Motion last_motion_{};
  double inert_mass_ = 0;
  std::vector<Piece> pieces_;     // sorted
  std::optional<Motion> pinned_;  // A body that cannot move is reported as given, unrounded.
  b2Transform accepted_pose_{};
  b2Vec2 given_velocity_{};
  float given_spin_ = 0;
  bool bullet_ = false;
  int motors_ = 0;
};

}  // namespace pixelcore::physics
