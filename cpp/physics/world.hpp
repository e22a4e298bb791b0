// The physics port on Box2D 3. `systems/physics/port.py` says what each call promises.
//
// Box2D's own ids stay in this folder, since a stale one crashes the process. A call checks all of
// its arguments before it changes anything.
#pragma once

#include <limits>
#include <map>
#include <memory>
#include <set>

#include "physics/joints.hpp"
#include "physics/slot.hpp"
#include "physics/tile.hpp"

namespace pixelcore::physics {

class World {
 public:
  // The slot's world must be new, and outlive this.
  explicit World(Slot& slot);

  void set_bodies(std::span<const Entry> entries, std::span<const Outlines> colliders);
  void remove_body(Id id);
  void set_motion(Id id, const std::array<double, 7>& motion);
  void wake(std::span<const Id> ids);
  void apply_forces(std::span<const Id> ids, std::span<const double> forces,
                    std::span<const double> torques);

  void set_joints(std::span<const JointEntry> entries);
  void remove_joints(std::span<const Id> ids);
  void set_motors(std::span<const Id> ids, std::span<const double> speeds,
                  std::span<const double> forces);

  void set_terrain(Id key, const Outlines& chains, const Pair& corner,
                   std::span<const float> surfaces);
  void remove_terrain(Id key);

  std::vector<Id> query(const std::array<double, 4>& box) const;

  Step step();
  // Box2D's step and nothing else, as the baseline of benchmarks.
  void bare_step();

  // These are in snapshot.cpp, which must know of every member that points to a body or a joint.
  std::unique_ptr<World> copy() const;
  void introduce_bodies();
  std::size_t bytes() const;

 private:
  World(const World&) = default;

  struct Push {
    Id body;
    double x, y, torque;
  };

  // Where the centre of a heavy body will be when it meets a braced one, and the way that it goes.
  struct Landing {
    Body* body;
    b2Vec2 center, way;
  };

  // The hits of heavy bodies on braced ones that the next step will bring.
  struct Blows {
    std::vector<Landing> landings;
    std::vector<std::pair<Body*, b2Vec2>> jolted;  // each with the way that it is struck
  };

  struct Bounce {
    Body* body;
    b2Vec2 normal;  // towards the body
    double speed;   // at which it should leave
  };

  Body& find(Id id);
  void erase(Body& body);
  std::vector<Body*> bodies_in(b2AABB box) const;
  void wake(Body& body);
  void wake_near(b2AABB box);
  void wake_neighbours(Body& body);
  const JointEntry& find_joint(Id id) const;
  void wake_ends(const JointEntry& joint);
  double capped_speed(const JointEntry& joint, double speed) const;

  // These are in step.cpp.
  void settle_in();
  bool may_break() const;
  void step_box2d(double seconds, int substeps);
  void advance(double seconds, int substeps);
  void gather_events(std::vector<Body*>& moved, std::vector<Bounce>& bounces,
                     std::vector<Impact>& impacts) const;
  void undo_wild_steps(std::span<Body* const> moved);
  bool needs_correction(const Body& body, const Motion& now) const;
  Motion corrected(Body& body, Motion now);
  void read_motions(std::vector<Body*>& moved, Step& step);

  // These are in bracing.cpp.
  Blows brace_the_squeezed();
  void soften(const Blows& blows);

  // These are in corrections.cpp.
  void limit_bounces(std::vector<Bounce>& bounces);
  void take_surplus(std::span<Body* const> party, bool grounded);
  bool fell_short(const Body& body, const Motion& now) const;
  void correct_short_fall(Body& body, Motion& now) const;
  std::optional<b2Vec2> crossed_surface(const Body& body, const Motion& now) const;
  void undo_crossing(Body& body, Motion& now) const;

  const b2WorldId world_;
  const Settings settings_;
  Tasks& tasks_;
  std::map<Id, Body> bodies_;
  Joints joints_{world_, bodies_};
  std::map<Id, std::optional<Tile>> tiles_;
  std::set<Id> new_sleepers_;  // awake in Box2D until the next step starts
  std::vector<Push> pushes_;
  // Those that the last step moved, and those that were given a motion or a joint since.
  std::vector<Id> moved_;
  std::set<Id> launched_;
  std::map<Id, std::int64_t> braced_until_;  // a step
  std::int64_t steps_ = 0;
  // Of all the dynamic bodies that it has had. They only let a world of like masses skip bracing.
  double lightest_ = std::numeric_limits<double>::max(), heaviest_ = 0;
  bool bouncy_ = false;  // Whether it has had a body or a surface that bounces.
  bool at_rest_ = true, stepped_ = false;
};

}  // namespace pixelcore::physics
