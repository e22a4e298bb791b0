#include "characters/crowd.hpp"

#include <cmath>

namespace pixelcore::characters {
namespace {

constexpr double kFastBody = kTicksPerSecond;  // cells a second

// The speed of a point along an axis for each unit of the body's spin.
double lever_at(const Body& body, Point point, int axis) {
  const auto [x, y, cos, sin] = body.pose();
  const auto [u, v] = body.center;
  return axis == kX ? (y + u * sin + v * cos) - point[kY] : point[kX] - (x + u * cos - v * sin);
}

}  // namespace

std::int64_t whole(double value) {
  constexpr auto kMost = static_cast<double>(kFastest);
  return static_cast<std::int64_t>(
      std::floor((value > -kMost ? std::min(value, kMost) : -kMost) + 0.5));
}

Pair velocity_at(const Body& body, Point point) {
  if (!body.awake) return {0, 0};
  const auto along = [&](int axis) {
    return whole((body.motion[4 + axis] + body.motion[6] * lever_at(body, point, axis)) *
                 kSpeedUnit);
  };
  return {along(kX), along(kY)};
}

double yield_at(const Body& body, Point point, int axis) {
  const double lever = lever_at(body, point, axis);
  return 1 / body.mass + lever * lever / body.inertia;
}

Crowd::Crowd(const Scene& scene, std::span<const Character> characters) : arrays_(scene.bodies) {
  for (const Body& body : arrays_.bodies) {
    if (body.awake && body.kind != kGhost &&
        std::max(std::abs(body.motion[4]), std::abs(body.motion[5])) > kFastBody) {
      fast_.push_back(&body);
    }
  }
  for (const Character& character : characters) {
    if (character.carrier) ++riders_[character.carrier];
  }
}

const Body* Crowd::with_id(std::int64_t id) const {
  const auto found = std::ranges::lower_bound(arrays_.bodies, id, {}, &Body::id);
  return found != arrays_.bodies.end() && found->id == id ? &*found : nullptr;
}

const Body* Crowd::shown_at(int x, int y) {
  const std::uint32_t owner = arrays_.owner.at(x, y);
  if (latest_ && latest_->owns(owner)) return latest_;
  if (by_offset_.empty()) {
    for (const Body& body : arrays_.bodies) by_offset_.push_back(&body);
    std::ranges::sort(by_offset_, {}, &Body::offset);
  }
  const auto after = std::ranges::upper_bound(by_offset_, std::int64_t{owner}, {}, &Body::offset);
  return after == by_offset_.begin() ? nullptr : latest_ = *(after - 1);
}

int Crowd::riders_of(const Body& body) const {
  const auto found = riders_.find(body.id);
  return found == riders_.end() ? 1 : found->second;
}

std::int64_t Crowd::speed_to_come(const Body& body, Point point, int axis) const {
  const std::int64_t speed = velocity_at(body, point)[axis];
  const auto found = loads_.find(body.id);
  if (found == loads_.end()) return speed;
  const Load& load = found->second;
  double gain = load.kick[axis] + load.kick[2] * lever_at(body, point, axis);
  // Weight is left out, since whatever holds the body up takes it.
  if (axis == kX) gain += load.force[kX] / body.mass / kTicksPerSecond;
  return speed + whole(gain * kSpeedUnit);
}

void Crowd::press(const Body& body, Point point, int axis, double force) {
  Load& load = load_on(body);
  load.force[axis] += force;
  load.force[2] += force * lever_at(body, point, axis);
}

void Crowd::kick(const Body& body, Point point, int axis, double impulse) {
  Load& load = load_on(body);
  load.kick[axis] += impulse / body.mass;
  load.kick[2] += impulse * lever_at(body, point, axis) / body.inertia;
}

Outcome Crowd::outcome() const {
  Outcome outcome{{}, strikes_};
  for (const auto& [id, load] : loads_) outcome.loads.push_back(load);
  return outcome;
}

Load& Crowd::load_on(const Body& body) {
  return loads_.try_emplace(body.id, Load{body.id, {}, {}}).first->second;
}

}  // namespace pixelcore::characters
