// Bodies that run into a character. Physics knows nothing of characters, so a body gets into the
// box first, and is answered with an impulse.
#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

constexpr std::int64_t kQuietTicks = 15;  // one body gives no new event until it has left so long
constexpr double kBounce = 0.25;
constexpr double kGlance = 0.5;  // the share of a blow on its head that sends the body aside

Box shifted(Box box, int x, int y) {
  return {box.left + x, box.top + y, box.right + x, box.bottom + y};
}

// The cells that a speed can cross in a tick, with its sign.
int cells_crossed(std::int64_t speed) {
  return sign_of(speed) * static_cast<int>((std::abs(speed) + kCell - 1) / kCell);
}

Pair velocity_of(const Body& body) {
  return {whole(body.motion[4] * kSpeedUnit), whole(body.motion[5] * kSpeedUnit)};
}

}  // namespace

bool Turn::is_near(const Body& body) const {
  const auto [across, down] = velocity_of(body);
  const Box here = frame_.cells();
  const Box swept = here.joined(shifted(here, cells_crossed(across), cells_crossed(down)));
  return !swept.within(body.bounds()).empty();
}

void Turn::meet_bodies(const std::vector<Overlap>& overlaps) {
  for (const Overlap& overlap : overlaps) meet(overlap, overlaps.size() == 1);
  for (const Body* body : crowd_.fast()) {
    if (body->id != self_.carrier && is_near(*body) &&
        !std::ranges::count(overlaps, body, &Overlap::body)) {
      meet_in_passing(*body);
    }
  }
}

// Whether a body was well inside the box a tick ago, as one that the character throws is.
bool Turn::was_inside(const Body& body, Pair velocity) const {
  const Box inner = frame_.cells().grown(-(self_.size[kX] > 2), -(self_.size[kY] > 2));
  return senses_.shows(body,
                       shifted(inner, cells_crossed(velocity[kX]), cells_crossed(velocity[kY])));
}

void Turn::meet(const Overlap& overlap, bool is_alone) {
  const auto& [shown, cells] = overlap;
  const Body& body = *shown;
  const Point point = middle_of(cells);
  const Pair velocity = velocity_at(body, point);
  // The body came in by the side where its speed best explains how deep it is.
  const std::pair<Way, std::int64_t> depths[] = {{kUp, frame_.end(kY) - cells.top * kCell},
                                                 {kLeft, frame_.end(kX) - cells.left * kCell},
                                                 {kRight, cells.right * kCell - frame_.corner[kX]},
                                                 {kDown, cells.bottom * kCell - frame_.corner[kY]}};
  const auto [way, depth] = *std::ranges::min_element(depths, {}, [&](const auto& side) {
    return side.second - side.first.sign * velocity[side.first.axis];
  });
  const bool is_underfoot = way.axis == kY && way.sign < 0, carries = body.id == self_.carrier;
  const bool lifts = is_underfoot && (self_.on_ground || !body.is_dynamic());
  if (!carries && !lifts && !was_inside(body, velocity)) strike(body, point, way);

  // A small body on the move gives way, or passes through. Any other moves the character. Slow
  // ones that come together are a heap, which must not close round it.
  const bool moves = body.awake && (is_alone || std::max(std::abs(velocity[kX]),
                                                         std::abs(velocity[kY])) >= kImpactSpeed);
  const bool is_small = is_free(body) && moves && body.area() <= self_.size[kX] * self_.size[kY];
  const std::int64_t inward = way.sign * velocity[way.axis];
  const bool is_leant_on =
      is_underfoot
          ? inward > -kImpactSpeed && depth <= std::max<std::int64_t>(self_.step_height, 1) * kCell
          : way.axis == kX && std::abs(inward) < kImpactSpeed && depth <= kCell;
  if (is_small && !carries && !is_leant_on) {
    senses_.passing.push_back(shown);
  } else if (!carries) {
    shove_ = velocity;
  }
}

// For a body so fast that it may have crossed the whole box since the last tick.
void Turn::meet_in_passing(const Body& body) {
  const Pair velocity = velocity_of(body);
  const int axis = std::abs(velocity[kY]) > std::abs(velocity[kX]) ? kY : kX;
  const std::int64_t cells = std::abs(velocity[axis]) / kCell;
  if (cells <= self_.size[axis] || was_inside(body, velocity)) return;
  for (std::int64_t n = 1; n < cells; ++n) {
    const auto along = [&](int a) { return static_cast<int>(velocity[a] * n / cells / kCell); };
    const Box box = shifted(frame_.cells(), along(kX), along(kY));
    if (senses_.shows(body, box)) {
      return strike(body, middle_of(box.within(body.bounds())), {axis, sign_of(velocity[axis])});
    }
  }
}

void Turn::strike(const Body& body, Point point, Way way) {
  const std::int64_t speed = way.sign * crowd_.speed_to_come(body, point, way.axis);
  const std::int64_t closing = speed - way.sign * self_.velocity[way.axis];
  if (speed <= 0 || closing <= 0) return;
  const Box box = frame_.cells();
  const double closing_speed = static_cast<double>(closing) / kSpeedUnit;
  const bool is_hard = closing >= kImpactSpeed && 2 * speed >= kImpactSpeed;
  if (is_hard && body.id != self_.struck_by) {
    crowd_.report({self_.id, body.id, std::clamp<double>(point[kX], box.left, box.right),
                   std::clamp<double>(point[kY], box.top, box.bottom), closing_speed});
    self_.struck_by = body.id;
  }
  if (body.id == self_.struck_by) self_.struck_ticks = kQuietTicks;
  if (!is_free(body)) {
    self_.velocity[way.axis] += way.sign * closing;
    return;
  }
  const double impulse = (is_hard ? 1 + kBounce : 1) * closing_speed /
                         (1 / self_.mass + yield_at(body, point, way.axis));
  self_.velocity[way.axis] += way.sign * whole(impulse / self_.mass * kSpeedUnit);
  crowd_.kick(body, point, way.axis, -way.sign * impulse);
  if (way.axis == kY && way.sign > 0) {
    const double side = body.motion[0] < middle_of(box)[kX] ? -1 : 1;
    crowd_.kick(body, {body.motion[0], body.motion[1]}, kX, side * kGlance * impulse);
  }
}

}  // namespace pixelcore::characters
