// One character's turn in a tick. Characters pass through each other, so each goes by itself.
#pragma once

#include "characters/senses.hpp"

namespace pixelcore::characters {

class Turn {
 public:
  Turn(const Scene& scene, Crowd& crowd, Character& character);

  // step.cpp
  bool is_loaded() const;
  Box cells() const { return frame_.cells(); }
  bool must_stay_awake() const { return senses_.must_stay_awake; }
  void take(Pair wind);
  void place();

  // blows.cpp
  bool is_near(const Body& body) const;

 private:
  struct Footing {
    Point point;
    const Body* body;
    Pair velocity;
  };

  // forces.cpp: what the fluids and its own legs do to its velocity.
  void fall(const Liquid& liquid, Pair wind);
  void walk(const Liquid& liquid, Pair wind);
  double lift_of(const Liquid& liquid) const;
  double windage() const;

  // moves.cpp: how it gets over, round and out of the cells.
  void travel(Pair distance);
  bool stride(std::int64_t distance);
  bool rise_or_drop(std::int64_t distance);
  bool keep_to_ground();
  int side_of_nub();
  void stop(Way way);
  bool squeeze_out(std::int64_t begun);
  bool find_exit(Way way, Frame& moved);
  bool slip_out_of_corner(std::int64_t most);

  // powder.cpp: how it gets through and out of powder.
  bool can_wade(Way way);
  bool climb_out();
  bool is_caught(const Frame& frame);
  bool has_way_through();
  Box above_feet(Box box, std::int64_t rows) const;

  // blows.cpp: bodies that run into it.
  void meet_bodies(const std::vector<Overlap>& overlaps);
  void meet(const Overlap& overlap, bool is_alone);
  void meet_in_passing(const Body& body);
  bool was_inside(const Body& body, Pair velocity) const;
  void strike(const Body& body, Point point, Way way);

  // footing.cpp: what it stands on and pushes.
  void ride();
  bool find_footing(Footing& footing);
  void stand();
  void weigh_on(const Footing& footing);
  void leave_ground();
  void push();
  Pair perch_of(const Body& body) const;

  const Scene& scene_;
  Crowd& crowd_;
  Character& self_;
  Senses senses_;
  const Pair origin_;  // the window's corner
  Frame frame_;
  Pair shove_{};              // the velocity of a body that it must get out of
  std::int64_t weight_ = 0;   // what gravity, less its buoyancy, adds to its speed in a tick
  std::int64_t carried_ = 0;  // the speed at which wind and current move it along the ground
};

}  // namespace pixelcore::characters
