// Box2D takes any number without a word, and may crash on it later. Each of these throws a Refusal.
#pragma once

#include "physics/records.hpp"

namespace pixelcore::physics {

void require(bool condition, const char* message);
void check_place(double x, double y);
void check_entry(const Entry& entry);
// Only what Box2D needs. `systems/physics/joints.py` checks more, and says more of what is wrong.
void check_joint(const JointEntry& joint);
void check_motor(std::uint8_t kind, double speed, double force);
void check_outlines(const Outlines& outlines);
void check_surface(double friction, double restitution);

// The motion within the caps on speed and spin.
Motion capped(const std::array<double, 7>& motion, const Settings& settings);

}  // namespace pixelcore::physics
