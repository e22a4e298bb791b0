#include "queries/rays.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace pixelcore::queries {
namespace {

constexpr int kNoSide = -1;
constexpr double kNever = std::numeric_limits<double>::infinity();

struct Ray {
  Point start, span;

  double at(int axis, double share) const { return start[axis] + span[axis] * share; }
};

// The shares of a ray between which it is in a box, and the axis across which it came in.
struct Passage {
  double near = 0, far = 1;
  int side = kNoSide;
};

std::optional<Passage> passage(const Ray& ray, const double* box) {
  Passage found;
  for (int axis = 0; axis < 2; ++axis) {
    const double origin = ray.start[axis], span = ray.span[axis];
    if (span == 0) {
      if (origin < box[axis] || origin >= box[axis + 2]) return std::nullopt;
      continue;
    }
    const double low = (box[axis] - origin) / span, high = (box[axis + 2] - origin) / span;
    if (const double enter = std::min(low, high); enter > found.near) {
      found.near = enter;
      found.side = axis;
    }
    found.far = std::min(found.far, std::max(low, high));
  }
  if (found.near >= found.far) return std::nullopt;
  return found;
}

Meeting meeting(const Ray& ray, double share, int side) {
  Meeting met{{ray.at(0, share), ray.at(1, share)}, {0, 0}};
  if (side != kNoSide) {
    met.normal[side] = ray.span[side] < 0 ? 1 : -1;
    return met;
  }
  const double length = std::sqrt(ray.span[0] * ray.span[0] + ray.span[1] * ray.span[1]);
  met.normal = length ? Point{0 - ray.span[0] / length, 0 - ray.span[1] / length} : Point{0, -1};
  return met;
}

// The pixel that a cell shows, or 0, if the cell stops a ray.
std::optional<std::uint32_t> stopper(const Cells& cells, const Obstacles& obstacles, int x, int y) {
  const auto i = cells.index(x, y);
  if (!(obstacles.states >> cells.rules[cells.material[i]].state & 1)) return std::nullopt;
  if (cells.rank[i] != kBody) return 0;
  const std::uint32_t pixel = obstacles.owner.at(x, y);
  for (std::size_t n = 0; n < obstacles.ignored.size(); n += 2) {
    if (pixel >= obstacles.ignored[n] && pixel < obstacles.ignored[n + 1]) return std::nullopt;
  }
  return pixel;
}

// A ray's way through the columns, or through the rows.
class Walk {
 public:
  Walk(const Ray& ray, int axis, Passage inside, int size)
      : origin_(ray.start[axis]), span_(ray.span[axis]), step_(span_ < 0 ? -1 : 1) {
    const auto clipped = [&](double at) {
      return static_cast<int>(std::clamp(at, 0.0, size - 1.0));
    };
    // On a line between two cells, a ray starts in the one that it heads into.
    const double from = ray.at(axis, inside.near);
    cell = clipped(span_ < 0 ? std::ceil(from) - 1 : std::floor(from));
    steps_left_ = (clipped(std::floor(ray.at(axis, inside.far))) - cell) * step_;
    leaves_at = share_of_line(0);
    leaves_next_at_ = share_of_line(1);
  }

  // Gives the share at which it came into the next cell.
  double advance() {
    const double share = std::exchange(leaves_at, leaves_next_at_);
    cell += step_;
    --steps_left_;
    // Dividing a cell ahead keeps the next step from waiting for it.
    leaves_next_at_ = share_of_line(1);
    return share;
  }

  int cell;
  double leaves_at;

 private:
  double share_of_line(int ahead) const {
    return ahead < steps_left_ ? (cell + ahead * step_ + (step_ > 0) - origin_) / span_ : kNever;
  }

  double origin_, span_, leaves_next_at_;
  int step_, steps_left_;
};

// Goes one side-step at a time, so that cells which touch at a corner stop it.
std::optional<Meeting> first_cell(const Cells& cells, const Obstacles& obstacles, const Ray& ray,
                                  double& reached) {
  const double window[] = {0, 0, static_cast<double>(cells.width),
                           static_cast<double>(cells.height)};
  const auto inside = passage(ray, window);
  if (!inside) return std::nullopt;
  Walk x(ray, 0, *inside, cells.width), y(ray, 1, *inside, cells.height);
  int side = inside->side;
  for (double share = inside->near; share != kNever;) {
    const int material = cells.material[cells.index(x.cell, y.cell)];
    if (material != kAir) {
      if (const auto pixel = stopper(cells, obstacles, x.cell, y.cell)) {
        Meeting met = meeting(ray, reached = share, side);
        met.material = material;
        met.pixel = *pixel;
        return met;
      }
    }
    side = y.leaves_at < x.leaves_at;
    share = side ? y.advance() : x.advance();
  }
  return std::nullopt;
}

}  // namespace

Meeting cast(const Cells& cells, const Obstacles& obstacles, Point start, Point end) {
  const Ray ray{start, {end[0] - start[0], end[1] - start[1]}};
  double reached = kNever;
  Meeting met = first_cell(cells, obstacles, ray, reached).value_or(Meeting{end, {0, 0}});
  const auto [left, right] = std::minmax(start[0], end[0]);
  for (std::size_t n = 0; n < obstacles.boxes.size() / 4; ++n) {
    const double* box = &obstacles.boxes[4 * n];
    if (box[0] > right || box[2] < left) continue;
    const auto through = passage(ray, box);
    if (through && through->side != kNoSide && through->near < reached) {
      met = meeting(ray, reached = through->near, through->side);
      met.box = static_cast<std::int32_t>(n);
    }
  }
  return met;
}

}  // namespace pixelcore::queries
