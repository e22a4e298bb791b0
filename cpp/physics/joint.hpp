// One joint. It is in Box2D only while both of its bodies are, and one of them is dynamic.
//
// Our `b` is Box2D's first body, since that is the one which an axis turns with.
#pragma once

#include <map>

#include "physics/body.hpp"

namespace pixelcore::physics {

class Joint {
 public:
  explicit Joint(const JointEntry& entry) : entry_(entry) {}

  // `b` is null for the world, which `ground` stands for.
  void attach(b2WorldId world, Body& a, Body* b, b2BodyId ground);
  void detach();
  // For a copy, which takes the copies of its bodies.
  void point_into(std::map<Id, Body>& bodies);

  // Sets all that depends on the masses of its bodies.
  void tune();
  // Sets its stiffness for a step. In a rehearsal, it takes up its load sooner and damps less.
  void stiffen(double seconds, bool rehearsing);
  void set_motor(double speed, double force);
  // Sets the motor's speed for a step, and keeps its bodies awake for as long as it has work to do.
  void drive(double seconds);

  // Adds a share of the load of the last substep to the reading.
  void measure(double share);
  // Gives the reading, and starts a new one.
  Load take_load();
  void forget_load() { force_ = torque_ = 0; }

  const JointEntry& entry() const { return entry_; }
  bool attached() const { return a_ != nullptr; }
  // Whether it could be part of a chain.
  bool loose() const { return entry_.kind == kRope || (rubs() && !entry_.limited); }
  bool driving() const { return driving_; }
  // One of its dynamic bodies, which is awake whenever the joint is.
  Body& mover() const { return a_->dynamic() ? *a_ : *b_; }

 private:
  template <class Definition>
  Definition between(Definition definition, b2BodyId ground) const;
  b2JointId create(b2WorldId world, b2BodyId ground) const;
  void tune_wheel_spring();
  double strongest_motor() const;
  double room_ahead() const;
  bool passing_its_anchor(double seconds) const;
  void set_driving(bool driving);
  bool rubs() const { return entry_.kind == kHinge && entry_.motor_force == 0; }

  JointEntry entry_;
  Body *a_ = nullptr, *b_ = nullptr;
  b2JointId handle_{};
  double force_ = 0, torque_ = 0;
  bool driving_ = false;
};

}  // namespace pixelcore::physics
