// The liquid beside a body, row by row, tells what would be there without it. Each pixel reads that
// at its exact height, so lift changes smoothly with the pose and a floating body can come to rest.
#include "bodies/depths.hpp"
#include "bodies/kernels.hpp"
#include "bodies/lids.hpp"
#include "bodies/placement.hpp"
#include "bodies/survey.hpp"

namespace pixelcore::bodies {
namespace {

// This many cells are read on each side, so that neither a film nor a ripple beside the body counts
// as the level.
constexpr int kSamples = 32;
// How far to look through other bodies, when they hem a row in.
constexpr int kReach = 28;
constexpr int kWidestPool = 256;
// Liquid that falls faster than this bears nothing up.
constexpr int kFalling = 16;
// A sleeper wakes when its lift changes by a fiftieth of its weight.
constexpr double kWakingLift = kLiftPerKg / 50;

struct Line {
  int left = 0, right = -1;  // the body's outermost cells
  bool flooded = false;      // liquid lies between them
  std::int64_t density = 0, viscosity = 0;
};

// Sets the line's density and viscosity from the fluid beside it, and says whether there was any.
bool sample(const Cells& cells, Line& line, int y, int reach) {
  int count = 0;
  line.density = line.viscosity = 0;
  for (const int step : {-1, 1}) {
    auto i = cells.index(step < 0 ? line.left - 1 : line.right + 1, y);
    for (int n = 0; n < reach && cells.rank[i] == kBody; ++n) i += step;
    for (int n = 0; n < kSamples && !cells.is_fixed(i) && (cells.motion[i] & kFluid);
         ++n, ++count, i += step) {
      if (cells.is_gas(i)) continue;
      if (!(cells.motion[i] & kResting) && (cells.motion[i] & kSpeed) >= kFalling) continue;
      line.density += cells.rules[cells.material[i]].density;
      line.viscosity =
          std::max<std::int64_t>(line.viscosity, 255 - cells.rules[cells.material[i]].flow);
    }
  }
  if (count) line.density /= count;
  return count;
}

// One for each row of `box`, or none if the body is not shown.
std::vector<Line> lines_beside(const Cells& cells, const BodyArrays& arrays, const Body& body,
                               Box box) {
  std::vector<Line> lines(box.height());
  for_each_owned(cells, arrays, body, [&](int x, int y, int) {
    Line& line = lines[y - box.top];
    if (line.right < 0) line.left = x;
    line.right = x;
  });
  const auto first = std::ranges::find_if(lines, [](const Line& line) { return line.right >= 0; });
  if (first == lines.end()) return {};
  Line above{first->left, first->right};
  for (int y = box.top; y < box.bottom; ++y) {
    Line& line = lines[y - box.top];
    if (line.right < 0) line = {above.left, above.right};
    if (!sample(cells, line, y, 0) && !sample(cells, line, y, kReach)) {
      line.density = above.density;
      line.viscosity = above.viscosity;
    }
    for (int x = line.left; x < line.right; ++x) line.flooded |= cells.is_liquid(cells.index(x, y));
    above = line;
  }
  return lines;
}

// Bodies in a heap trap puddles between them, over the pool. The heap must not rise on those.
void discount_puddles(const Cells& cells, const BodyArrays& arrays, const Body& body, Box box,
                      std::vector<Line>& lines) {
  bool touches = false;
  for (int y = box.top; y < box.bottom; ++y) {
    const Line& line = lines[y - box.top];
    for (const int x : {line.left - 1, line.right + 1}) {
      touches |= cells.rank[cells.index(x, y)] == kBody;
    }
  }
  const auto level = touches ? level_under(cells, box, kReach + kSamples) : std::nullopt;
  if (!level || is_inside_another(arrays, body)) return;
  for (int y = box.top; y < std::min(*level, box.bottom); ++y) lines[y - box.top].density = 0;
}

// Liquid lifts by pressing on the underside. So with a void under half of a body or more, what
// stands beside it lifts less and less.
void discount_voids(const Cells& cells, const BodyArrays& arrays, const Body& body, Box box,
                    std::vector<Line>& lines) {
  int columns = 0, wet = 0;
  for (int x = box.left; x < box.right; ++x) {
    int y = box.bottom - 1;
    while (y >= box.top && !body.owns(arrays.owner.at(x, y))) --y;
    if (y < box.top || !lines[y - box.top].density) continue;
    ++columns;
    // Gas between the body's own walls, as in a bell, is no void. What lies under it decides.
    while (y + 1 < box.bottom && cells.is_gas(cells.index(x, y + 1))) {
      const Line& line = lines[y + 1 - box.top];
      if (line.left >= x || line.right <= x || !body.owns(arrays.owner.at(line.left, y + 1))) break;
      ++y;
    }
    wet += !is_over_a_void(cells, x, y);
  }
  if (2 * wet >= columns || is_inside_another(arrays, body)) return;
  for (Line& line : lines) line.density = line.density * 2 * wet / columns;
}

// Cells follow a body in whole steps. This is how much higher the liquid would stand, in 256ths of
// a cell, if they followed it exactly. Without it, a body in a narrow tank may never balance.
std::int64_t missing_rise(const Cells& cells, const Body& body, const Line& line, int y) {
  int open = 0;
  for (const int step : {-1, 1}) {
    auto i = cells.index(step < 0 ? line.left - 1 : line.right + 1, y);
    for (int n = 0; n < kWidestPool && !cells.is_fixed(i); ++n, i += step) ++open;
  }
  const Placement place(body, body.shown);
  const std::int64_t du = body.width * (kOne / 2) - place.u,
                     dv = body.height * (kOne / 2) - place.v;
  const std::int64_t shown =
      std::int64_t{place.y} * kOne + kOne / 2 + ((du * place.sin + dv * place.cos) >> 16);
  const int width = line.right - line.left + 1;
  return ((fixed(bounded(body.pose())[1]) - shown) *
          (256 * width / std::max(open, width / 4 + 1))) >>
         16;
}

// Sums over the liquid that a body displaces. `measure_lift` gives their units.
struct Displacement {
  std::int64_t weight = 0, moment_x = 0, moment_y = 0, inertia = 0, drag = 0;
  std::int64_t waterline = 0, missing_rise = 0;
  Lid lid;
};

// The lowest line at which the body closes a shaft decides whether it is a lid.
Lid lid_of(const Cells& cells, const BodyArrays& arrays, const Body& body, Box box,
           const std::vector<Line>& lines) {
  int bottom = 0;
  for (int y = box.bottom - 1; y >= box.top; --y) {
    const Line& line = lines[y - box.top];
    if (!body.owns(arrays.owner.at(line.left, y))) continue;
    bottom = std::max(bottom, y + 1);
    const Seal seal{line.left, line.right + 1, y, bottom};
    if (closes_shaft(cells, body, seal)) return sound_lid(cells, body, seal);
  }
  return {};
}

// The pressure under a lid acts on the middle of its seal.
void add_thrust(const Body& body, Displacement& sums) {
  const Lid& lid = sums.lid;
  if (!lid.thrust) return;
  const std::int64_t width = lid.seal.right - lid.seal.left;
  const std::int64_t x =
      (lid.seal.left + lid.seal.right) * std::int64_t{kOne / 2} - fixed(bounded(body.pose())[0]);
  sums.weight += lid.thrust * 256;
  sums.moment_x += lid.thrust * (x >> 8);
  sums.waterline += lid.density * width;
}

Displacement displaced(const Cells& cells, const BodyArrays& arrays, const Body& body) {
  const Box box = body.bounds().grown(0, 1).within(window(cells));
  Displacement sums;
  if (box.empty()) return sums;
  std::vector<Line> lines = lines_beside(cells, arrays, body, box);
  if (lines.empty()) return sums;
  sums.lid = lid_of(cells, arrays, body, box, lines);
  if (sums.lid.found) {
    // Liquid over the seal cannot get under the body, and so lifts nothing.
    for (int y = box.top; y <= sums.lid.seal.y; ++y) lines[y - box.top].density = 0;
    if (sums.lid.seal.y + 1 == sums.lid.seal.bottom) lines.clear();
    add_thrust(body, sums);
  }
  const auto surface = std::ranges::find_if(lines, &Line::density);
  if (surface == lines.end()) return sums;
  sums.missing_rise =
      missing_rise(cells, body, *surface, box.top + static_cast<int>(surface - lines.begin()));
  discount_puddles(cells, arrays, body, box, lines);
  discount_voids(cells, arrays, body, box, lines);

  const Placement place(body, body.shown);
  // The density of what fills a gap in the body's grid, or -1 if the gap displaces nothing.
  const auto filling = [&](int column, int row) -> std::int64_t {
    const auto [x, y] = place.cover(column, row);
    if (!box.contains(x, y)) return -1;
    const Line& line = lines[y - box.top];
    const auto i = cells.index(x, y);
    if (x <= line.left || x >= line.right || is_ground(cells, i)) return -1;
    if (cells.is_fixed(i)) return line.flooded || body.owns(arrays.owner.at(x, y)) ? -1 : 0;
    return cells.is_gas(i) ? 0 : cells.rules[cells.material[i]].density;
  };
  const auto line_at = [&](std::int64_t y) -> const Line& {
    return lines[std::clamp<std::int64_t>(y, box.top, box.bottom - 1) - box.top];
  };
  const Pose pose = bounded(body.pose());
  const std::int64_t middle = fixed(pose[1]) - kOne / 2, cos = fixed(pose[2]), sin = fixed(pose[3]);
  const Pixel* pixel = arrays.pixels_of(body);
  for_each_in({0, 0, body.width, body.height}, [&](int column, int row) {
    const std::int64_t inside = pixel++->material ? 0 : filling(column, row);
    if (inside < 0) return;
    const int u = 2 * column + 1 - body.width, v = 2 * row + 1 - body.height;
    const std::int64_t x = (u * cos - v * sin) >> 1, y = (u * sin + v * cos) >> 1;
    const Line &upper = line_at((middle + y) >> 16), &lower = line_at(((middle + y) >> 16) + 1);
    const std::int64_t share = (middle + y) >> 8 & 255;
    const std::int64_t weight = std::max<std::int64_t>(
        upper.density * (256 - share) + lower.density * share - inside * 256, 0);
    sums.weight += weight;
    sums.moment_x += (weight >> 8) * (x >> 8);
    sums.moment_y += (weight >> 8) * (y >> 8);
    sums.inertia += (weight >> 8) * ((u * u + v * v) / 4);
    sums.drag += (weight >> 8) * lower.viscosity;
    sums.waterline += lower.density - upper.density;
  });
  return sums;
}

}  // namespace

std::vector<std::int64_t> measure_lift(const Cells& cells, const BodyArrays& arrays) {
  TileSurvey liquid(cells, arrays,
                    [top = cells.rules.top_gas_rank](std::int8_t rank, std::uint8_t motion) {
                      return (rank > top) & (motion >= kFluid);
                    });
  const Marked stirred(cells, kForBuoyancy);
  std::vector<std::int64_t> found;
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    Body& body = arrays.bodies[row];
    if (!body.is_dynamic() || body.buried) {
      body.lid = false;
      body.seat = 0;
      continue;
    }
    Box around = body.bounds().grown(kReach + kSamples, 1);
    around.bottom += std::max(lid_lookahead(body), kDeepestVoid);
    const auto [left, top, right, bottom] = body.sounded;
    if (!body.awake && !stirred.under(around) && !stirred.under({left, top, right, bottom}))
      continue;
    const auto sums =
        body.lid || liquid.any(around) ? displaced(cells, arrays, body) : Displacement{};
    const double change =
        std::abs(static_cast<double>(sums.weight) - static_cast<double>(body.lift));
    const Box sounded = sums.lid.sounded;
    body.sounded = {sounded.left, sounded.top, sounded.right, sounded.bottom};
    const bool reseated = body.lid != sums.lid.found || body.seat != sums.lid.seat;
    body.lid = sums.lid.found;
    body.seat = sums.lid.seat;
    if (!body.awake && !reseated && change <= body.mass * kWakingLift) continue;
    body.lift = sums.weight;
    if (body.awake && !body.lift) continue;
    const std::array<std::int64_t, kLiftColumns> columns{
        row,          sums.weight, sums.moment_x,  sums.moment_y,
        sums.inertia, sums.drag,   sums.waterline, sums.missing_rise};
    found.insert(found.end(), columns.begin(), columns.end());
  }
  clear_marks(cells, kForBuoyancy);
  return found;
}

}  // namespace pixelcore::bodies
