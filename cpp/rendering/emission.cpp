// The light of glowing matter travels as parallel beams in 48 directions. Each row of blocks dims
// the beams and adds its own emission, so the work is the same for one flame or for a lake. A beam
// that slants is shared between two columns at each step, which softens its shadows.
//
// A picture must not depend on where a sweep starts. So the world's rows are cut into stretches,
// and light is dropped at the end of the stretch after the one that gave it, by when it is faint.
#include <cstdlib>
#include <vector>

#include "grid/widest.hpp"
#include "rendering/sweeps.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kStretch = 48;
// Over these last rows of a stretch, the light that is about to be dropped fades out.
constexpr int kFadeRows = 24;

// The shares of a beam that go straight on and that move over a column. The slopes are 7.5° apart,
// and the two add up to what is left after a step, if light falls by e in 12 blocks.
struct Slope {
  Level straight, slant;
};
constexpr Slope kSlopes[] = {{56333, 3951},  {48223, 11974}, {39642, 20372},
                             {30269, 29451}, {19672, 39613}, {7216, 51443}};
constexpr int kSlopeCount = std::size(kSlopes);

Level brightened(Level beam, Level emission) {
  const auto sum = static_cast<Level>(beam + emission);
  return sum < kBrightest ? sum : static_cast<Level>(kBrightest);
}

// Moves the two beams of one slope on by a row. They lean left and right, and lie `apart` in their
// arrays. `fresh` is the light of this stretch, and `old` that of the one before.
void advance(int count, std::ptrdiff_t apart, Slope slope, Level fade,
             const Level* __restrict straight, const Level* __restrict slant,
             const Level* __restrict emission, const Level* __restrict fresh,
             const Level* __restrict old, Level* __restrict fresh_left,
             Level* __restrict fresh_right, Level* __restrict old_left, Level* __restrict old_right,
             Level* __restrict total) {
  for (int x = 0; x < count; ++x) {
    const Level ahead = share_of(straight[x], slope.straight);
    const Level from_right = share_of(slant[x + 1], slope.slant);
    const Level from_left = share_of(slant[x - 1], slope.slant);
    const auto leftward = [&](const Level* beam) {
      return static_cast<Level>(share_of(beam[x], ahead) + share_of(beam[x + 1], from_right));
    };
    const auto rightward = [&](const Level* beam) {
      return static_cast<Level>(share_of(beam[x], ahead) + share_of(beam[x - 1], from_left));
    };
    const Level given = share_of(emission[x], slope.straight);
    const auto entering = [&](int side) {
      return static_cast<Level>(given + share_of(emission[x + side], slope.slant));
    };
    const Level a = brightened(leftward(fresh), entering(1));
    const Level b = brightened(rightward(fresh + apart), entering(-1));
    const Level c = leftward(old), d = rightward(old + apart);
    fresh_left[x] = a;
    fresh_right[x] = b;
    old_left[x] = c;
    old_right[x] = d;
    const auto sum = static_cast<Level>(a + b + share_of(static_cast<Level>(c + d), fade));
    total[x] = static_cast<Level>(total[x] + (sum >> 4));
  }
}

Span shining_part(const Level* emission, Span columns) {
  Level any = 0;
  for (int x = columns.first; x < columns.end; ++x) any |= emission[x];
  if (!any) return {};
  while (!emission[columns.first]) ++columns.first;
  while (!emission[columns.end - 1]) --columns.end;
  return columns;
}

class Sweep {
 public:
  Sweep(const Course& course, int channel, const Sheet& light)
      : course_(course),
        emission_(course.emission[channel]),
        tint_(course.tint[channel]),
        light_(light),
        line_(light.stride),
        lines_((4 * kBeams + 3) * line_) {}

  // `way` is 1 to go down the rows, or -1.
  void run(int way) {
    const int near = way > 0 ? course_.rows.first : course_.rows.end - 1;
    const int far = way > 0 ? course_.rows.end - 1 : course_.rows.first;
    const int start = near - way * (rows_into_stretch(near - way, way) + 1 + kStretch);
    fresh_part_ = old_part_ = {};
    std::ranges::fill(lines_, Level{0});
    for (int y = std::clamp(start, 0, light_.height - 1); y != far; y += way) {
      const int into = rows_into_stretch(y, way);
      if (into == 0) begin_stretch();
      // Light moves over by at most a column in each row, so no more than this can get to the view.
      const int spread = std::min(std::abs(far - y), 2 * kStretch);
      const Span needed = course_.columns.grown(spread).within({0, light_.width});
      fresh_part_ = fresh_part_.joined(shining_part(emission_.row(y), needed)).grown(1);
      old_part_ = old_part_.grown(1);
      const Span part = fresh_part_.joined(old_part_).within(needed);
      const int fade = std::min(kStretch - 1 - into, kFadeRows) * kWhole / kFadeRows;
      if (!part.empty()) step(y, y + way, part, static_cast<Level>(fade));
    }
  }

 private:
  static constexpr int kBeams = 2 * kSlopeCount;

  int rows_into_stretch(int y, int way) const {
    const auto row = static_cast<int>(((course_.top + y) % kStretch + kStretch) % kStretch);
    return way > 0 ? row : kStretch - 1 - row;
  }

  Level* line(int n) { return lines_.data() + n * line_ + kMargin; }
  // There are four sets of beams: fresh and old, each in the row that is read and that is written.
  Level* beams(int age, int row) { return line((2 * age + row) * kBeams); }

  void begin_stretch() {
    fresh_ ^= 1;
    std::fill_n(beams(fresh_, 0) - kMargin, 2 * kBeams * line_, Level{0});
    old_part_ = fresh_part_;
    fresh_part_ = {};
  }

  void step(int y, int next, Span part, Level fade) {
    const int x = part.first / kLanes * kLanes,
              count = (part.end - x + kLanes - 1) / kLanes * kLanes;
    Level *straight = line(4 * kBeams) + x, *slant = straight + line_;
    const Level *tint = &tint_.at(x, y), *open = &course_.straight.at(x, y);
    const Level* open_slant = &course_.slant.at(x, y);
    for (int i = 0; i < count; ++i) straight[i] = share_of(tint[i], open[i]);
    for (int i = -kLanes; i < count + kLanes; ++i) {
      slant[i] = share_of(deepened(tint[i], kDiagonalExcess), open_slant[i]);
    }
    Level* total = course_.rows.holds(next) ? &light_.at(x, next) : slant + line_;
    for (int n = 0; n < kSlopeCount; ++n) {
      const auto at = 2 * n * line_ + x;
      Level *fresh = beams(fresh_, read_ ^ 1) + at, *old = beams(fresh_ ^ 1, read_ ^ 1) + at;
      advance(count, line_, kSlopes[n], fade, straight, slant, &emission_.at(x, y),
              beams(fresh_, read_) + at, beams(fresh_ ^ 1, read_) + at, fresh, fresh + line_, old,
              old + line_, total);
    }
    read_ ^= 1;
  }

  const Course& course_;
  const Sheet &emission_, &tint_, &light_;
  const std::ptrdiff_t line_;
  std::vector<Level> lines_;
  int fresh_ = 0, read_ = 0;
  Span fresh_part_, old_part_;  // outside these columns, the beams are dark
};

}  // namespace

void sweep_emission(const Course& course, Vectors vectors, int channel, const Sheet& light) {
  Sweep sweep(course, channel, light);
  for (const int way : {1, -1}) with_widest_vectors(vectors, [&] { sweep.run(way); });
}

}  // namespace pixelcore::rendering
