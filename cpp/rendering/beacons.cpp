// The light of a point spreads in a widening front. Each block takes it from the two blocks of the
// row before that lie towards the point, so a shadow grows softer with distance.
#include <cmath>
#include <utility>
#include <vector>

#include "grid/widest.hpp"
#include "rendering/sweeps.hpp"

namespace pixelcore::rendering {
namespace {

// Sums stop here, at eight lights of full strength.
constexpr int kMostLight = 0x7FFF;

// `side` is the step towards the beacon's column.
void carry(int count, int side, const Level* __restrict front, const Level* __restrict tint,
           const Level* __restrict straight, const Level* __restrict slant,
           const Level* __restrict leans, Level* __restrict next) {
  for (int x = 0; x < count; ++x) {
    const Level ahead = share_of(share_of(front[x], tint[x]), straight[x]);
    const Level longer = deepened(tint[x + side], share_of(leans[x], kDiagonalExcess));
    const Level beside = share_of(share_of(front[x + side], longer), slant[x + side]);
    next[x] = static_cast<Level>(share_of(ahead, static_cast<Level>(~leans[x])) +
                                 share_of(beside, leans[x]));
  }
}

void add(int count, const Level* __restrict front, const Level* __restrict falloff,
         Level* __restrict light) {
  for (int x = 0; x < count; ++x) {
    const auto sum = static_cast<Level>(light[x] + (share_of(front[x], falloff[x]) >> 4));
    light[x] = sum < kMostLight ? sum : static_cast<Level>(kMostLight);
  }
}

int in_whole_vectors(int count) { return (count + kLanes - 1) / kLanes * kLanes; }

class Sweep {
 public:
  Sweep(const Course& course, bool with_diagonals, const Sheets& light)
      : course_(course),
        with_diagonals_(with_diagonals),
        light_(light),
        line_(light[0].stride),
        lines_(8 * line_) {}

  // `way` is 1 to go down the rows, or -1.
  void run(const Beacon& beacon, int way) {
    const Spot at = beacon.block;
    const int reach = beacon.radius / kFineBlock + 2;
    const Span columns = course_.columns.joined({at.x, at.x + 1})
                             .within({at.x - reach, at.x + reach + 1})
                             .within({0, light_[0].width});
    const int last =
        std::min(way > 0 ? course_.rows.end - 1 - at.y : at.y - course_.rows.first, reach);
    if (last < 0 || columns.within(course_.columns).empty()) return;
    // The front starts whole, and stays so outside the course.
    for (int n = 0; n < 6; ++n) {
      std::fill(line(n) + columns.first - 1, line(n) + columns.end + 1,
                static_cast<Level>(beacon.colour[n % 3] * 257));
    }
    for (int distance = with_diagonals_ && way > 0 ? 0 : 1; distance <= last; ++distance) {
      const int y = at.y + way * distance;
      const Span front = columns.within({at.x - distance, at.x + distance + 1});
      if (front.empty()) continue;
      if (distance > 0 && y - way >= 0 && y - way < light_[0].height) {
        advance(beacon, way, distance, front);
      }
      const int half = with_diagonals_ ? distance : distance - 1;
      const Span lit = front.within(course_.columns).within({at.x - half, at.x + half + 1});
      if (course_.rows.holds(y) && !lit.empty()) shine(beacon, y, lit);
    }
  }

 private:
  Level* line(int n) { return lines_.data() + n * line_ + kMargin; }
  Level* front(int row, int channel) { return line(3 * row + channel); }

  void advance(const Beacon& beacon, int way, int distance, Span part) {
    const Spot at = beacon.block;
    const auto inside = [](int offset) {
      return std::clamp(offset, -kFineBlock / 2, kFineBlock / 2);
    };
    // How far the line from the light to each block leans, as the share that comes from beside it.
    const int per_block =
        kWhole * kFineBlock / (distance * kFineBlock - way * inside(beacon.offset.y));
    const int origin = at.x * kFineBlock + inside(beacon.offset.x);
    Level* leans = line(6);
    for (int x = part.first, end = x + in_whole_vectors(part.size()); x < end; ++x) {
      const int lean = std::abs(x * kFineBlock - origin) * per_block / kFineBlock;
      leans[x] = static_cast<Level>(std::min<int>(lean, kWhole));
    }
    if (part.holds(at.x)) leans[at.x] = 0;
    for (const int edge : {at.x - distance, at.x + distance}) {
      if (part.holds(edge)) leans[edge] = kWhole;
    }
    const int y = at.y + way * (distance - 1);
    const Span left = {part.first, std::min(part.end, at.x)};
    const Span right = {std::max(part.first, at.x), part.end};
    for (int c = 0; c < 3; ++c) {
      Level* next = front(read_ ^ 1, c);
      // Whole vectors run past the end. The right half overwrites what the left one spills, and
      // the one value after the front that a later row can read is put back.
      const Level after = next[part.end];
      for (const auto& [half, side] : {std::pair{left, 1}, std::pair{right, -1}}) {
        if (half.empty()) continue;
        const int x = half.first;
        carry(in_whole_vectors(half.size()), side, front(read_, c) + x, &course_.tint[c].at(x, y),
              &course_.straight.at(x, y), &course_.slant.at(x, y), leans + x, next + x);
      }
      next[part.end] = after;
    }
    read_ ^= 1;
  }

  void shine(const Beacon& beacon, int y, Span part) {
    const float radius = static_cast<float>(beacon.radius), per_square = 1 / (radius * radius);
    const auto down = static_cast<float>((y - beacon.block.y) * kFineBlock - beacon.offset.y);
    const int first = (part.first - beacon.block.x) * kFineBlock - beacon.offset.x;
    const int count = in_whole_vectors(part.size());
    Level* falloff = line(7);
    for (int x = 0; x < count; ++x) {
      const auto across = static_cast<float>(first + x * kFineBlock);
      const float left = 1 - (across * across + down * down) * per_square;
      // Half of a number and its size is the number or zero, with no branch to stop the vectors.
      const float inside = (left + std::abs(left)) * 0.5f;
      const int level = static_cast<int>(inside * inside * kWhole);
      falloff[x] = static_cast<Level>(level & (x < part.size() ? kWhole : 0));
    }
    for (int c = 0; c < 3; ++c) {
      add(count, front(read_, c) + part.first, falloff, &light_[c].at(part.first, y));
    }
  }

  const Course& course_;
  const bool with_diagonals_;
  const Sheets& light_;
  const std::ptrdiff_t line_;
  std::vector<Level> lines_;  // two rows of the front in three colours, the leans and the falloff
  int read_ = 0;
};

}  // namespace

void sweep_beacons(const Course& course, Vectors vectors, std::span<const Beacon> beacons,
                   bool with_diagonals, const Sheets& light) {
  Sweep sweep(course, with_diagonals, light);
  for (const Beacon& beacon : beacons) {
    for (const int way : {1, -1}) with_widest_vectors(vectors, [&] { sweep.run(beacon, way); });
  }
}

}  // namespace pixelcore::rendering
