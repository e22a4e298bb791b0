#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

constexpr std::int64_t kCornerSlip = 2;  // the cells by which it slips round a corner at its head
// It is put out of a solid at once if the way is this short, and else moves out at a steady speed.
constexpr std::int64_t kShortExit = 4 * kCell, kSqueezeSpeed = 2 * kCell;
constexpr std::int64_t kDeepestCorner = 6;  // cells along each axis
constexpr std::int64_t kLongestExit = 64;   // cells, besides its own size

}  // namespace

// It goes at most a cell at a time along each axis, so that it follows both its line and the
// ground.
void Turn::travel(Pair distance) {
  const std::int64_t steps = std::max(std::abs(distance[kX]), std::abs(distance[kY])) / kCell + 1;
  if (self_.on_ground && !keep_to_ground()) leave_ground();
  for (std::int64_t left = steps; left > 0 && distance != Pair{}; --left) {
    for (const int axis : {kX, kY}) {
      const std::int64_t part = distance[axis] / left;
      distance[axis] -= part;
      if (!part || (axis == kX ? stride(part) : rise_or_drop(part))) continue;
      stop({axis, sign_of(part)});
      distance[axis] = 0;
    }
    if (self_.on_ground && !keep_to_ground()) leave_ground();
  }
}

bool Turn::stride(std::int64_t distance) {
  const auto firm = senses_.firm();
  const Way way{kX, sign_of(distance)};
  const std::int64_t rest = frame_.slide(kX, distance, firm);
  if (!rest) return true;
  const Frame flush = frame_;
  // In the air it takes a ledge too, unless its jump is about to clear that anyway.
  const bool may_step = self_.on_ground || -self_.velocity[kY] <= std::abs(self_.velocity[kX]);
  if (may_step && frame_.sidestep(way, kUp, self_.step_height, firm)) {
    frame_.slide(kX, rest, firm);
    if (self_.on_ground || !side_of_nub()) return true;
    frame_ = flush;
  }
  if (!self_.on_ground && frame_.sidestep(way, kDown, kCornerSlip, firm)) {
    return !frame_.slide(kX, rest, firm);
  }
  return can_wade(way) && !frame_.slide(kX, rest, senses_.hard());
}

bool Turn::rise_or_drop(std::int64_t distance) {
  const auto firm = senses_.firm();
  const std::int64_t rest = frame_.slide(kY, distance, firm);
  if (!rest) return true;
  bool slipped = false;
  if (distance < 0) {
    const std::int64_t reach = std::min(kCornerSlip, (self_.size[kX] + 2) / 4);
    slipped = frame_.sidestep(kUp, kLeft, reach, firm) || frame_.sidestep(kUp, kRight, reach, firm);
  } else if (const int side = side_of_nub()) {
    slipped = frame_.sidestep(kDown, {kX, -side}, 1, firm);
  }
  return slipped && !frame_.slide(kY, rest, firm);
}

// Follows the ground down a step, and says whether there was any to follow.
bool Turn::keep_to_ground() {
  Frame lowered = frame_;
  lowered.slide(kY, (self_.step_height + 1) * kCell, senses_.firm());
  if (!lowered.touches(kDown, senses_.firm())) return false;
  frame_ = lowered;
  return true;
}

// The side on which it has caught on one cell that sticks out of a wall, or 0.
int Turn::side_of_nub() {
  const auto firm = senses_.firm();
  const auto [left, y, right, below] = frame_.ahead(kDown);
  for (const int side : {-1, 1}) {
    const int x = side < 0 ? left : right - 1;
    const Box others{left + (side < 0), y, right - (side > 0), below};
    if (firm(x, y) && !firm(x, below) && firm(x + side, y - 1) && firm(x + side, below) &&
        !any_in(others, firm)) {
      return side;
    }
  }
  return 0;
}

// It keeps only as much speed as what stopped it has, so that it follows a crate that gives way.
// A landing is left to `stand`.
void Turn::stop(Way way) {
  if (way.axis == kY && way.sign > 0) return;
  const Body* body = nullptr;
  Point point{};
  any_in(frame_.ahead(way), [&](int x, int y) {
    point = {x + 0.5, y + 0.5};
    return senses_.at(x, y) == Stuff::kBody && (body = senses_.body_at(x, y));
  });
  const std::int64_t yielding = body ? way.sign * velocity_at(*body, point)[way.axis] : 0;
  const std::int64_t least = self_.carrier ? way.sign * self_.drift[way.axis] : 0;
  std::int64_t& speed = self_.velocity[way.axis];
  speed =
      way.sign * std::min(way.sign * speed, std::max(yielding, std::min<std::int64_t>(least, 0)));
  if (!self_.on_ground && !body && way.sign * self_.drift[way.axis] > 0) self_.drift[way.axis] = 0;
}

// Moves a box one way until it is clear of terrain and bodies. It passes through more of what it is
// in, but crosses no other wall, and no floor of any kind.
bool Turn::find_exit(Way way, Frame& moved) {
  const bool downward = way.axis == kY && way.sign > 0;
  const auto bars = [&](int x, int y) {
    const Stuff stuff = senses_.at(x, y);
    if (stuff == Stuff::kOpen || (stuff != Stuff::kWall && !downward)) return false;
    const int from_x = x - (way.axis == kX) * way.sign, from_y = y - (way.axis == kY) * way.sign;
    return !scene_.cells.contains(x, y) || senses_.at(from_x, from_y) != stuff ||
           senses_.body_at(from_x, from_y) != senses_.body_at(x, y) ||
           (downward && stuff != Stuff::kBody);
  };
  for (std::int64_t n = 0; n < kLongestExit + self_.size[way.axis]; ++n) {
    if (moved.touches(way, bars) &&
        !(way.axis == kX &&
          moved.sidestep(way, kUp, self_.step_height, senses_.only(Stuff::kWall)))) {
      return false;
    }
    moved.corner[way.axis] += way.sign * moved.to_next_line(way);
    if (!any_in(moved.cells(), senses_.hard())) return true;
  }
  return false;
}

// Two sides of a cabin can run into it at once, and then the only straight way out is through one.
// This takes the shortest slanting way that costs less than `most`. The box still overlaps its old
// place, so it crosses no wall.
bool Turn::slip_out_of_corner(std::int64_t most) {
  const Frame start = frame_;
  const auto reach = [&](Way way) { return std::min(kDeepestCorner, self_.size[way.axis] - 1); };
  for (const Way across : {kLeft, kRight}) {
    for (const Way upright : {kUp, kDown}) {
      Frame beside = start;
      for (std::int64_t column = 0; column < reach(across); ++column) {
        beside.corner[kX] += across.sign * beside.to_next_line(across);
        Frame moved = beside;
        for (std::int64_t row = 0; row < reach(upright); ++row) {
          moved.corner[kY] += upright.sign * moved.to_next_line(upright);
          const std::int64_t cost =
              across.sign * (moved.corner[kX] - start.corner[kX] - shove_[kX]) +
              upright.sign * (moved.corner[kY] - start.corner[kY] - shove_[kY]);
          if (cost < most && !any_in(moved.cells(), senses_.firm())) frame_ = moved, most = cost;
        }
      }
    }
  }
  return frame_.corner != start.corner;
}

// Takes the shortest way out of terrain and bodies. It gives false while it is still on that way.
// It keeps to a way that it has begun, or a shifting heap would send it to and fro.
bool Turn::squeeze_out(std::int64_t begun) {
  constexpr Way kWays[] = {kUp, kLeft, kRight, kDown};
  const std::int64_t step = std::max<std::int64_t>(self_.step_height, 1) * kCell;
  Frame best = frame_;
  std::int64_t least = 0, chosen = 0;
  for (int number = 1; number <= 4; ++number) {
    const Way way = kWays[number - 1];
    Frame moved = frame_;
    if (!find_exit(way, moved)) continue;
    // The way that a body moves counts as shorter, so that it pushes and does not pass.
    const std::int64_t cost =
        std::abs(moved.corner[way.axis] - frame_.corner[way.axis]) - way.sign * shove_[way.axis];
    if (way.axis == kY && way.sign < 0 && cost <= step) {
      frame_ = moved;
      return true;
    }
    if (!chosen || cost < least || number == begun) best = moved, least = cost, chosen = number;
    if (number == begun) break;
  }
  if (!begun && slip_out_of_corner(chosen ? least : kFastest)) return true;
  if (least <= kShortExit) {
    frame_ = best;
    return true;
  }
  for (const int axis : {kX, kY}) {
    frame_.corner[axis] +=
        std::clamp(best.corner[axis] - frame_.corner[axis], -kSqueezeSpeed, kSqueezeSpeed);
  }
  leave_ground();
  self_.velocity = self_.drift = {0, 0};
  self_.way_out = chosen;
  return false;
}

}  // namespace pixelcore::characters
