// How a character gets through and out of powder. Powder counts as settled once it lies on
// something, even in the steep spire that a pouring stream keeps building and losing.
#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

// It climbs out from under its own height of powder, or from under this many cells if that is more.
constexpr std::int64_t kShallow = 16;
constexpr std::int64_t kThickestWall = 32;  // it wades through a wall of powder up to this thick
constexpr int kSlumpingFace = 5;            // an upright face of powder this high cannot last
constexpr std::int64_t kLastingLayer = 6;   // a narrower layer of powder may be the tip of a spire
constexpr std::int64_t kClimbSpeed = 30 * kSpeedUnit, kCrawlSpeed = 15 * kSpeedUnit;

}  // namespace

Box Turn::above_feet(Box box, std::int64_t rows) const {
  box.bottom -= static_cast<int>(std::min(rows, self_.size[kY] / 2));
  return box;
}

// It goes into powder that a low roof leaves it no room to step on, and into powder that slumps.
bool Turn::can_wade(Way way) {
  const Box ahead = frame_.ahead(way);
  const Box face{ahead.left, ahead.bottom - kSlumpingFace, ahead.right, ahead.bottom};
  return !any_in(above_feet(ahead, self_.step_height), senses_.firm()) ||
         !any_in(face, [&](int x, int y) { return senses_.at(x, y) != Stuff::kPowder; });
}

// One that stands still rises only on a broad layer above its soles. Anything less is soon gone
// again, and it would hop.
bool Turn::is_caught(const Frame& frame) {
  const auto powder = senses_.only(Stuff::kPowder);
  if (!self_.on_ground || self_.pace) return any_in(frame.cells(), powder);
  const Box box = above_feet(frame.cells(), 1);
  for (int y = box.top; y < box.bottom; ++y) {
    int grains = 0;
    for (int x = box.left; x < box.right; ++x) grains += powder(x, y);
    if (grains >= std::min(self_.size[kX], kLastingLayer)) return true;
  }
  return false;
}

// Whether the powder ends soon in the way that it walks.
bool Turn::has_way_through() {
  if (!self_.pace) return false;
  const Way way{kX, sign_of(self_.pace)};
  Frame moved = frame_;
  for (std::int64_t n = 0; n < kThickestWall + self_.size[kX]; ++n) {
    if (moved.touches(way, senses_.hard())) break;
    moved.corner[kX] += way.sign * moved.to_next_line(way);
    if (!any_in(above_feet(moved.cells(), self_.size[kY]), senses_.only(Stuff::kPowder))) {
      return true;
    }
  }
  return false;
}

// Steps onto powder that has settled round its feet. It gives false if it is in deeper than that:
// it then moves only while it walks or jumps, and not at all deep inside a heap.
bool Turn::climb_out() {
  if (!is_caught(frame_)) return true;
  const auto hard = senses_.hard();
  const std::int64_t step = std::max<std::int64_t>(self_.step_height, 1);
  const std::int64_t furthest = self_.size[kY] + std::max(self_.size[kY], kShallow);
  Frame raised = frame_;
  std::int64_t cells = 0;
  for (; cells <= furthest && !raised.touches(kUp, hard); ++cells) {
    raised.corner[kY] -= raised.to_next_line(kUp);
    if (is_caught(raised)) continue;
    if (cells >= step) break;
    frame_ = raised;
    return true;
  }
  if (!any_in(above_feet(frame_.cells(), step), senses_.only(Stuff::kPowder))) return true;

  const std::int64_t jump = std::min<std::int64_t>(self_.velocity[kY] - self_.drift[kY], 0);
  const bool wades = has_way_through();
  self_.velocity = self_.drift = {0, 0};
  if (wades || (cells <= furthest && (self_.pace || jump))) {
    const std::int64_t most = std::max(wades ? std::abs(self_.pace) * 3 / 4 : 0, kCrawlSpeed);
    const std::int64_t crawl = std::clamp(self_.pace, -most, most);
    frame_.slide(kY, -kClimbSpeed, hard);
    self_.velocity = {crawl - frame_.slide(kX, crawl, hard),
                      std::min<std::int64_t>(jump + kFall, 0)};
  }
  self_.on_ground = true;
  if (const Body* body = crowd_.with_id(self_.carrier)) self_.perch = perch_of(*body);
  return false;
}

}  // namespace pixelcore::characters
