#include <cmath>

#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

constexpr double kMostLift = 4;  // in its own weights
// Drag in liquid is a rate for each second: a constant, and parts for viscosity and for speed.
constexpr double kStillDrag = 2.5, kViscousDrag = 40, kSpeedPerDrag = 40 * kSpeedUnit;
// Drag grows with its lift up to this, and takes no more than this share of its slip in a tick.
constexpr double kMostDraggingLift = 2, kMostDrag = 0.9;
// A current has its whole hold on it once the lift, times this, is its weight.
constexpr double kHoldPerLift = 1.5;
// More drag at the surface stops it bobbing, and spares the speed of a jump.
constexpr double kBobbingDrag = 5;
constexpr std::int64_t kBobbingSpeed = 30 * kSpeedUnit;
// A floater that is this near to rest stops.
constexpr std::int64_t kRestingSpeed = kSpeedUnit / 2, kRestingWeight = kFall / 200;
// The shares of its pace that it loses under water, and then in the thickest liquid.
constexpr double kWading = 0.35, kThickWading = 0.7;
// The shares of the way to the speed of a current or a wind that its drift goes in a tick.
constexpr double kCurrentGrip = 0.15, kWindGrip = 0.08;
// Wind gives it this share of its speed if it is as dense as water, and more if it is lighter.
constexpr double kWindage = 0.55;
constexpr double kUpdraught = 4;  // drag for each second
// Its feet hold against a drift of up to this speed.
constexpr std::int64_t kFoothold = 5 * kSpeedUnit;

std::int64_t scaled(std::int64_t value, double share) {
  return static_cast<std::int64_t>(static_cast<double>(value) * share);
}

}  // namespace

// A very light character is given a draught of a cell, since it would bob faster than ticks pass.
double Turn::lift_of(const Liquid& liquid) const {
  const auto height = static_cast<double>(std::max<std::int64_t>(self_.size[kY], 2));
  return std::min({liquid.mass / self_.mass, liquid.share * height, kMostLift});
}

double Turn::windage() const {
  return std::min(kWindage * static_cast<double>(self_.size[kX] * self_.size[kY]) / self_.mass,
                  1.0);
}

void Turn::fall(const Liquid& liquid, Pair wind) {
  std::int64_t& speed = self_.velocity[kY];
  const double lift = lift_of(liquid);
  std::int64_t gain = weight_ = scaled(kFall, 1 - lift);
  if (liquid.share > 0) {
    const std::int64_t slip = liquid.flow[kY] - speed;
    double drag = kStillDrag + kViscousDrag * liquid.thickness +
                  static_cast<double>(std::abs(slip)) / kSpeedPerDrag;
    if (liquid.share < 1 && std::abs(slip) < kBobbingSpeed) drag += kBobbingDrag;
    gain += scaled(slip,
                   std::min(std::min(lift, kMostDraggingLift) * drag / kTicksPerSecond, kMostDrag));
    if (std::abs(weight_) <= kRestingWeight &&
        std::max(std::abs(speed), std::abs(slip)) <= kRestingSpeed) {
      gain = -speed;
    }
  }
  // Still air has no drag, so a wind only ever pulls its own way.
  const std::int64_t pull = std::clamp(wind[kY] - speed, std::min<std::int64_t>(wind[kY], 0),
                                       std::max<std::int64_t>(wind[kY], 0));
  if (std::abs(wind[kY]) > kFoothold) {
    gain += scaled(pull, windage() * (1 - liquid.share) * kUpdraught / kTicksPerSecond);
  }
  if (self_.on_ground && speed + gain < self_.drift[kY]) leave_ground();
  if (!self_.on_ground) speed += gain;
}

// Its legs work against whatever carries it, so its drift is kept apart from its own speed.
void Turn::walk(const Liquid& liquid, Pair wind) {
  std::int64_t& drift = self_.drift[kX];
  const double slowing =
      (1 - kWading * liquid.share) * (1 - kThickWading * liquid.share * liquid.thickness);
  std::int64_t own = self_.velocity[kX] - drift;
  own += std::clamp(scaled(self_.pace, slowing) - own, -self_.acceleration, self_.acceleration);

  const std::int64_t blown = scaled(wind[kX], windage() * (1 - liquid.share));
  const double hold = std::min(kHoldPerLift * lift_of(liquid), 1.0);
  if (self_.on_ground) {
    const std::int64_t pull = blown + scaled(liquid.flow[kX], hold);
    carried_ = pull - std::clamp(pull, -kFoothold, kFoothold);
  } else if (liquid.share > 0) {
    const std::int64_t goal = liquid.flow[kX] + blown;
    drift = goal + scaled(drift - goal, 1 - kCurrentGrip * hold);
  } else if (std::abs(blown) > kFoothold) {
    drift = blown + scaled(drift - blown, 1 - kWindGrip);
  }
  self_.velocity[kX] = own + drift;
}

}  // namespace pixelcore::characters
