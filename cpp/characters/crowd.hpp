// What all characters know of bodies in one tick, and what they have done to them so far.
#pragma once

#include <map>

#include "characters/frame.hpp"
#include "characters/kernels.hpp"

namespace pixelcore::characters {

using bodies::Body;
using Point = std::array<double, 2>;

constexpr std::uint8_t kGhost = 2;  // the kind of a body that touches nothing

constexpr std::int64_t kImpactSpeed = 30 * kSpeedUnit;  // a gentler touch is not reported

inline bool is_free(const Body& body) { return body.is_dynamic() && !body.buried; }

inline Point middle_of(Box box) {
  return {(box.left + box.right) / 2.0, (box.top + box.bottom) / 2.0};
}

// The nearest whole number within the limit on speed. NaN becomes the lowest.
std::int64_t whole(double value);

// The velocity of a point of a body, in the units of characters.
Pair velocity_at(const Body& body, Point point);

// The speed that a point of a free body gains along an axis from a unit of impulse there.
double yield_at(const Body& body, Point point, int axis);

class Crowd {
 public:
  Crowd(const Scene& scene, std::span<const Character> characters);

  const Body* with_id(std::int64_t id) const;
  const Body* shown_at(int x, int y);
  // Those that could cross a small character between two ticks.
  const std::vector<const Body*>& fast() const { return fast_; }
  int riders_of(const Body& body) const;

  // With what other characters have done to the body in this tick, so that many do not overshoot.
  std::int64_t speed_to_come(const Body& body, Point point, int axis) const;
  void press(const Body& body, Point point, int axis, double force);
  void kick(const Body& body, Point point, int axis, double impulse);
  void report(const Strike& strike) { strikes_.push_back(strike); }
  Outcome outcome() const;

 private:
  Load& load_on(const Body& body);

  const bodies::BodyArrays& arrays_;
  std::vector<const Body*> by_offset_, fast_;
  const Body* latest_ = nullptr;
  std::map<std::int64_t, int> riders_;
  std::map<std::int64_t, Load> loads_;
  std::vector<Strike> strikes_;
};

}  // namespace pixelcore::characters
