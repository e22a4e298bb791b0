// All joints of a world, which it puts into Box2D and takes out as their bodies come and go.
#pragma once

#include <map>
#include <set>

#include "physics/joint.hpp"

namespace pixelcore::physics {

class Joints {
 public:
  Joints(b2WorldId world, std::map<Id, Body>& bodies) : world_(world), bodies_(&bodies) {}
  // For a copy, which takes the copies of its bodies.
  void point_into(std::map<Id, Body>& bodies);

  bool empty() const { return all_.empty(); }
  std::size_t size() const { return all_.size(); }
  bool contains(Id joint) const { return all_.contains(joint); }
  const JointEntry& entry(Id joint) const { return all_.at(joint).entry(); }
  const std::vector<Joint*>& of(Id body) const;

  void add(const JointEntry& entry);
  void remove(Id joint);
  void set_motor(Id joint, double speed, double force);

  void after_body_is_set(Id body);
  void before_body_goes(Id body);

  // Brings springs and motors up to date for a step, and gives the bodies that motors drive.
  std::vector<Body*> prepare(double seconds);

  void stiffen(Id body, double seconds, bool rehearsing);

  bool any_breakable() const { return !breakable_.empty(); }
  bool any_breakable_awake() const;
  // Takes a share of the reading of each breakable joint.
  void measure_breakable(double share);
  // The loads of the joints on these bodies, in id order. `measured` is for the breakable ones.
  std::vector<Load> take_loads(std::span<Body* const> moved, bool measured);

 private:
  void attach(Joint& joint);
  void detach(Joint& joint);
  void note_motor(Joint& joint);
  void set_drag(Id body);
  Body* present(Id body) const;

  const b2WorldId world_;
  std::map<Id, Body>* bodies_;
  b2BodyId ground_{};
  std::map<Id, Joint> all_;
  std::map<Id, std::vector<Joint*>> by_body_;
  std::map<Id, Joint*> running_, breakable_;
  std::set<Id> untuned_;  // bodies
};

}  // namespace pixelcore::physics
