// Resting powder is ground, but it gives way. A body sweeps aside what is too little to stop it,
// and a turning rim digs. Both only loosen or move grains, so nothing is lost.
#include "bodies/powder.hpp"

#include <optional>

#include "bodies/placement.hpp"
#include "bodies/runs.hpp"
#include "bodies/survey.hpp"
#include "grid/units.hpp"

namespace pixelcore::bodies {
namespace {

// In cells and radians a second. Slower bodies leave powder alone, so that they can fall asleep.
constexpr double kLeastSpeed = 6, kLeastSpin = 0.75;
// A collider can stand out from its cells, so a body looks this much further than it travels.
constexpr int kLookAhead = 3;
constexpr int kLongestTravel = 128;
// The most grains that a body presses flat, and the most that it pushes along.
constexpr int kPinch = 40, kLargestDrift = 256;
// Powder further than this from a body's path does not hold up what the body pushes.
constexpr int kDriftMargin = 8;
// A body moves no more powder at once than this share of its own mass.
constexpr double kHeaviestShare = 0.25;
// How often a grain under a rim is dug out: for each radian that rolls by, and each cell that
// slips.
constexpr double kDigsPerRadian = 2.5, kDigsPerCell = 0.3;
constexpr double kSmallestRim = 3;
// A rim is round if it is as far from the centre half a radian to either side.
constexpr double kRoundCos = 0.875, kRoundSin = 0.484375;
// In cells a second, each way. Any slower, and grains would fall straight back into the rut.
constexpr double kSlowestFling = 40, kFastestFling = 120;

struct IsResting {
  bool operator()(std::int8_t rank, std::uint8_t motion) const {
    return (rank < kTerrain) & ((motion & (kFluid | kResting)) == kResting);
  }
};

struct Vector {
  double x, y;
};

int cell_under(double place) { return static_cast<int>(std::floor(bounded(place, 1e7))); }

// What one body after another does to the powder.
class Tread {
 public:
  Tread(const Cells& cells, const BodyArrays& arrays, std::int64_t tick, Trodden& result)
      : cells_(cells),
        arrays_(arrays),
        dice_(cells.dice(tick, Purpose::kDisplace)),
        resting_(cells, arrays, {}),
        result_(result) {}

  void run(int row) {
    body_ = &arrays_.bodies[row];
    velocity_ = velocity_of(*body_);
    const double turning = std::abs(velocity_.spin) * (body_->width + body_->height) / 2;
    if (std::abs(velocity_.x) + std::abs(velocity_.y) + turning < kLeastSpeed) return;
    const Box box = body_->bounds();
    const int dx = travel(velocity_.x), dy = travel(velocity_.y);
    const int margin = kLookAhead + travel(turning);
    path_ = box.joined({box.left + dx, box.top + dy, box.right + dx, box.bottom + dy})
                .grown(margin, margin)
                .within(window(cells_));
    if (path_.empty() || !resting_.any(path_)) return;
    const std::vector<Spot> grains = exposed_grains();
    if (grains.empty()) return;
    const auto [x, y, cos, sin] = bounded(body_->pose());
    const auto [u, v] = body_->center;
    center_ = {x + u * cos - v * sin, y + u * sin + v * cos};
    pushed_ = flung_ = rolling_ = 0;
    sweep(grains);
    if (std::abs(velocity_.spin) >= kLeastSpin) {
      for (const Spot grain : grains) dig(grain);
    }
    if (pushed_ || flung_ || rolling_) {
      result_.resisted.insert(result_.resisted.end(), {row, pushed_, flung_, rolling_});
    }
  }

 private:
  static int travel(double speed) {
    return static_cast<int>(bounded(speed / kTicksPerSecond, kLongestTravel));
  }

  // The border of the planes is wall, so a spot may lie just outside the window.
  bool rests(int x, int y) const {
    const auto i = cells_.index(x, y);
    return IsResting{}(cells_.rank[i], cells_.motion[i]);
  }
  bool owns(int x, int y) const {
    return cells_.contains(x, y) && body_->owns(arrays_.owner.at(x, y));
  }
  int density_at(Spot spot) const {
    return cells_.rules[cells_.material[cells_.index(spot.x, spot.y)]].density;
  }
  bool can_move(std::int64_t density) const {
    return static_cast<double>(density) <= body_->mass * kHeaviestShare * 1000;
  }
  Vector arm_to(Spot grain) const { return {grain.x + 0.5 - center_.x, grain.y + 0.5 - center_.y}; }
  Vector velocity_at(Vector arm) const {
    return {velocity_.x - velocity_.spin * arm.y, velocity_.y + velocity_.spin * arm.x};
  }

  // The resting grains in the body's path that have no ground above them, or to one side.
  std::vector<Spot> exposed_grains() const {
    std::vector<Spot> grains;
    for (int y = path_.top; y < path_.bottom; ++y) {
      for (int left = path_.left; left < path_.right; left += kRun) {
        const std::uint32_t lanes = lanes_where([&](int n) { return rests(left + n, y); });
        for_each_lane(lanes & first_lanes(path_.right - left), left, [&](int x) {
          const auto i = cells_.index(x, y);
          if (!(is_ground(cells_, i - cells_.stride) && is_ground(cells_, i - 1) &&
                is_ground(cells_, i + 1))) {
            grains.push_back({x, y});
          }
        });
      }
    }
    return grains;
  }

  // Looks back from a grain, against the body's motion there.
  bool will_strike(Spot grain, Vector motion) const {
    const double speed = std::max(std::abs(motion.x), std::abs(motion.y));
    if (!(speed >= kLeastSpeed)) return false;
    for (int n = 1; n <= travel(speed) + kLookAhead; ++n) {
      const int x = cell_under(grain.x + 0.5 - n * motion.x / speed);
      const int y = cell_under(grain.y + 0.5 - n * motion.y / speed);
      if (owns(x, y)) return true;
      if (ground_at(cells_, x, y)) return false;
    }
    return false;
  }

  // Loosens what the body is about to strike, if that is little. The blit then moves it aside.
  void sweep(const std::vector<Spot>& grains) {
    area_ = path_.grown(kDriftMargin, kPinch).within(window(cells_));
    const int first_search = searches_ + 1;
    std::optional<int> sole;
    std::vector<Spot> loosened;
    for (const Spot grain : grains) {
      const Vector motion = velocity_at(arm_to(grain));
      if (!will_strike(grain, motion)) continue;
      if (!sole) sole = lowest_row();
      const bool pushes = grain.y <= *sole && std::abs(motion.x) >= std::abs(motion.y);
      if (note(grain, pushes) >= first_search) continue;
      const auto weight = gather(grain, pushes ? sole : std::nullopt);
      if (!weight) continue;
      loosened.insert(loosened.end(), clump_.begin(), clump_.end());
      if (pushes) pushed_ += *weight;
    }
    for (const auto [x, y] : loosened) {
      Cell cell = cells_.get(x, y);
      cell.motion = 0;
      cells_.put(x, y, cell);
    }
  }

  int lowest_row() const {
    const Box box = body_->bounds().within(window(cells_));
    for (int y = box.bottom - 1; y > box.top; --y) {
      for (int x = box.left; x < box.right; ++x) {
        if (owns(x, y)) return y;
      }
    }
    return box.top;
  }

  // The number of the last search of one kind that reached a spot of `area_`.
  int& note(Spot spot, bool pushes) {
    const auto size = 2 * static_cast<std::size_t>(area_.width()) * area_.height();
    if (notes_.size() < size) notes_.resize(size);
    return notes_[2 * ((spot.y - area_.top) * area_.width() + spot.x - area_.left) + pushes];
  }

  // Finds the clump of a grain, and gives its summed density unless it is too much to move. A clump
  // that is pushed shears off at the body's sole and at the sides of the area. One that is pressed
  // must go whole.
  std::optional<std::int64_t> gather(Spot start, std::optional<int> sole) {
    const bool pushes = sole.has_value();
    std::int64_t weight = 0;
    note(start, pushes) = ++searches_;
    clump_.assign(1, start);
    for (std::size_t n = 0; n < clump_.size(); ++n) {
      const auto [x, y] = clump_[n];
      weight += density_at({x, y});
      const bool bears_another = cells_.rank[cells_.index(x, y - 1)] == kBody && !owns(x, y - 1);
      if (bears_another || !can_move(weight) ||
          std::ssize(clump_) > (pushes ? kLargestDrift : kPinch)) {
        return {};
      }
      for (const Spot next : {Spot{x, y - 1}, {x - 1, y}, {x + 1, y}, {x, y + 1}}) {
        if (!rests(next.x, next.y)) continue;
        if (pushes && (next.y > *sole || next.x < area_.left || next.x >= area_.right)) continue;
        if (!area_.contains(next.x, next.y)) return {};
        if (std::exchange(note(next, pushes), searches_) != searches_) clump_.push_back(next);
      }
    }
    return weight;
  }

  // Whether the body's outline is within two cells of the end of an arm from its centre.
  bool reaches(Vector arm, double radius) const {
    return std::ranges::any_of(std::array{1, 2}, [&](int inward) {
      const double share = (radius - inward) / radius;
      return owns(cell_under(center_.x + arm.x * share), cell_under(center_.y + arm.y * share));
    });
  }

  // A thin layer is pressed firm against what lies under it.
  bool is_deep(Spot grain) const {
    return rests(grain.x, grain.y) && rests(grain.x, grain.y + 1) && rests(grain.x, grain.y + 2);
  }

  void dig(Spot grain) {
    const Vector arm = arm_to(grain), motion = velocity_at(arm);
    const double radius = std::sqrt(arm.x * arm.x + arm.y * arm.y);
    if (arm.y <= 0 || radius < kSmallestRim || !is_deep(grain) || !reaches(arm, radius) ||
        !can_move(2 * density_at(grain))) {
      return;
    }
    const bool round = std::ranges::all_of(std::array{-kRoundSin, kRoundSin}, [&](double sin) {
      return reaches({arm.x * kRoundCos - arm.y * sin, arm.x * sin + arm.y * kRoundCos}, radius);
    });
    rolling_ |= round;
    const double spin = std::abs(velocity_.spin), rim = spin * radius;
    const double slip = std::min(std::abs(motion.y * arm.x - motion.x * arm.y) / radius, rim);
    const double rate = (round ? kDigsPerRadian * spin : 0) + kDigsPerCell * slip;
    const auto roll = static_cast<double>(dice_.bits(grain.x, grain.y) >> 48);
    if (roll < rate / kTicksPerSecond * 65536) fling(grain, radius, rim);
  }

  // Follows the rim under the body and up behind it, through loose matter only, to a fluid cell.
  std::optional<Spot> way_out(Spot at, int back, double radius) const {
    const auto is_open = [&](int x, int y) { return !cells_.is_fixed(cells_.index(x, y)); };
    for (int left = 4 * static_cast<int>(radius) + 8; left > 0; --left) {
      const double behind = (at.x + 0.5 - center_.x) * back;
      if (behind >= radius && (cells_.motion[cells_.index(at.x, at.y)] & kFluid)) return at;
      const int round_it = behind < 0 ? 1 : -1;
      if (behind < radius && is_open(at.x + back, at.y)) {
        at.x += back;
      } else if (is_open(at.x, at.y + round_it)) {
        at.y += round_it;
      } else {
        break;
      }
    }
    return {};
  }

  void fling(Spot grain, double radius, double rim) {
    const int back = velocity_.spin > 0 ? -1 : 1;
    const auto out = way_out(grain, back, radius);
    if (!out) return;
    flung_ += density_at(grain);
    Cell cell = cells_.get(grain.x, grain.y), fluid = cells_.get(out->x, out->y);
    cell.motion = 0;
    if (cells_.is_air(cells_.index(out->x, out->y))) {
      const double speed = std::clamp(rim, kSlowestFling, kFastestFling);
      const int pace = static_cast<int>(speed * kSubcells / kTicksPerSecond);
      result_.thrown.push_back(grain_of(cell, out->x, out->y, back * pace, -pace));
    } else {
      fluid.motion &= static_cast<std::uint8_t>(~kResting);
      cells_.put(out->x, out->y, cell);
    }
    cells_.put(grain.x, grain.y, fluid);
  }

  const Cells& cells_;
  const BodyArrays& arrays_;
  Dice dice_;
  TileSurvey<IsResting> resting_;  // Nothing here makes powder rest, so its answers stay safe.
  Trodden& result_;
  std::vector<int> notes_;
  std::vector<Spot> clump_;
  int searches_ = 0;

  // Of the body in hand.
  const Body* body_ = nullptr;
  Velocity velocity_{};
  Vector center_{};
  Box path_{}, area_{};
  std::int64_t pushed_ = 0, flung_ = 0, rolling_ = 0;
};

}  // namespace

Trodden tread_powder(const Cells& cells, const BodyArrays& arrays, std::int64_t tick) {
  Trodden result;
  Tread tread(cells, arrays, tick, result);
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    const Body& body = arrays.bodies[row];
    if (body.awake && body.is_dynamic() && !body.buried) tread.run(row);
  }
  return result;
}

}  // namespace pixelcore::bodies
