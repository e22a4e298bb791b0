// Each step writes rows of sheets that it does not read, or reads only at the same place, so
// threads cannot change the result.
#include "rendering/levels.hpp"

namespace pixelcore::rendering {
namespace {

// The light of matter levels off towards its greatest strength, and is half way there at this sum.
constexpr int kHalfLight = 220, kGreatestLight = 272;
// A point light at full strength adds 4,095 to its sheet, and this shift makes that 255.
constexpr int kBeaconShift = 4;
// Rows are worked on in runs of this many blocks, which keeps what is between steps on the stack.
constexpr int kRun = 64;

template <class Work>
void for_each_run(Span columns, Work work) {
  for (int x = columns.first; x < columns.end; x += kRun) work(x, std::min(kRun, columns.end - x));
}

template <class T>
T greatest(T a, T b, T c) {
  const T first = a > b ? a : b;
  return first > c ? first : c;
}

// The light that blocks pass on to their neighbours.
struct Passed {
  const Sheet &sideways, &vertical;

  // Sets each level to the most that any of its block's four neighbours passes on.
  void brightest(Level* levels, int x, int y, int count) const {
    static constexpr Level kDark[kRun] = {};
    const Level* beside = &sideways.at(x, y);
    const Level* above = y > 0 ? &vertical.at(x, y - 1) : kDark;
    const Level* below = y + 1 < vertical.height ? &vertical.at(x, y + 1) : kDark;
    for (int i = 0; i < count; ++i) {
      levels[i] = greatest(greatest(beside[i - 1], beside[i + 1], above[i]), below[i], Level{0});
    }
  }
};

// Once they are added up, the arrivals' sheets are free to hold the results of later steps.
class Steps {
 public:
  Steps(const Medium& medium, const Arrivals& arrivals, int strength)
      : medium_(medium),
        arrivals_(arrivals),
        light_(arrivals.emitted[0]),
        sideways_(arrivals.emitted[1]),
        vertical_(arrivals.beamed[0]),
        spilt_(arrivals.beamed[1]),
        greatest_(static_cast<float>(kGreatestLight * strength) / 255) {}

  // All three channels level off together, and are held to 255 together, which keeps the hue.
  void add_up(int y) const {
    for_each_run({0, light_[0].width}, [&](int x, int count) {
      int sums[3][kRun];
      float scales[kRun];
      for (int c = 0; c < 3; ++c) {
        const Level *a = &arrivals_.emitted[0][c].at(x, y), *b = &arrivals_.emitted[1][c].at(x, y);
        const Level* own = of_medium(medium_.emission[c], x, y);
        for (int i = 0; i < count; ++i) sums[c][i] = a[i] + b[i] + own[i];
      }
      const auto scale = [&](int c, int i) {
        return static_cast<int>(static_cast<float>(sums[c][i]) * scales[i]);
      };
      const auto most = [&](int i) { return greatest(sums[0][i], sums[1][i], sums[2][i]); };
      for (int i = 0; i < count; ++i) {
        scales[i] = greatest_ / static_cast<float>(most(i) + kHalfLight);
      }
      for (int c = 0; c < 3; ++c) {
        const Level *a = &arrivals_.beamed[0][c].at(x, y), *b = &arrivals_.beamed[1][c].at(x, y);
        for (int i = 0; i < count; ++i) {
          sums[c][i] = scale(c, i) + ((a[i] + b[i]) >> kBeaconShift);
        }
      }
      for (int i = 0; i < count; ++i) {
        scales[i] = kWhole / static_cast<float>(greatest(most(i), 255, 0));
      }
      for (int c = 0; c < 3; ++c) {
        Level* light = &light_[c].at(x, y);
        for (int i = 0; i < count; ++i) light[i] = static_cast<Level>(scale(c, i));
      }
    });
    for (int c = 0; c < 3; ++c) {
      pass_on(c, y, medium_.open_x, sideways_[c]);
      pass_on(c, y, medium_.open_y, vertical_[c]);
    }
  }

  // As far as a block is opaque, it shows the brightest light that a neighbour lets through to it.
  // That lights a face even where the beams only graze it.
  void light_faces(int y) const {
    for (int c = 0; c < 3; ++c) {
      for_each_run({0, light_[0].width}, [&](int x, int count) {
        Level faces[kRun];
        Passed{sideways_[c], vertical_[c]}.brightest(faces, x, y, count);
        const Level* open_x = of_medium(medium_.open_x, x, y);
        const Level* open_y = of_medium(medium_.open_y, x, y);
        const Level* spill = of_medium(medium_.spill, x, y);
        Level* __restrict light = &light_[c].at(x, y);
        for (int i = 0; i < count; ++i) {
          const Level across = open_x[i], down = open_y[i];
          const Level open = (across < down ? across : down) | (spill[i] == kWhole ? kWhole : 0);
          const Level face = share_of(faces[i], static_cast<Level>(~open));
          light[i] = static_cast<Level>(share_of(light[i], open) + face);
        }
      });
      pass_on(c, y, medium_.spill, spilt_[c]);
    }
  }

  // A solid block also shows what spills from a neighbour that holds only a little of its face. So
  // a face is lit to about the same depth, however it lies among the blocks.
  void finish(int block_y, const LightField& field, bool* changed_tiles) const {
    const int y = block_y - arrivals_.corner.y, first = field.corner.x - arrivals_.corner.x;
    for_each_run({first, first + field.blocks.width}, [&](int x, int count) {
      Level levels[3][kRun];
      const Level* spill = of_medium(medium_.spill, x, y);
      for (int c = 0; c < 3; ++c) {
        Passed{spilt_[c], spilt_[c]}.brightest(levels[c], x, y, count);
        const Level* light = &light_[c].at(x, y);
        for (int i = 0; i < count; ++i) {
          const Level taken = levels[c][i] & (spill[i] ? 0 : kWhole);
          levels[c][i] = greatest(light[i], taken, Level{0}) >> 8;
        }
      }
      std::uint32_t pixels[kRun];
      for (int i = 0; i < count; ++i) {
        const Level red = levels[0][i], green = levels[1][i], blue = levels[2][i];
        // A background can only be dimmed by one number. It leans to the weakest channel, since
        // the light that the air scatters makes up the rest.
        const auto least = static_cast<Level>(~greatest<Level>(~red, ~green, ~blue));
        const auto grey = static_cast<Level>(3 * least + greatest(red, green, blue)) >> 2;
        pixels[i] = red | green << 8 | blue << 16 | static_cast<std::uint32_t>(grey) << 24;
      }
      Rgba* result = &field.blocks.at(x - first, block_y - field.corner.y);
      for (int i = 0; i < count;) {
        const int block = arrivals_.corner.x + x + i;
        const int in_tile = std::min(kTileBlocks - block % kTileBlocks, count - i);
        bool& changed = changed_tiles[block / kTileBlocks];
        changed = changed || std::memcmp(&result[i], &pixels[i], in_tile * sizeof(Rgba));
        i += in_tile;
      }
      std::memcpy(result, pixels, count * sizeof(Rgba));
    });
  }

 private:
  const Level* of_medium(const Sheet& sheet, int x, int y) const {
    return &sheet.at(arrivals_.corner.x + x, arrivals_.corner.y + y);
  }

  void pass_on(int channel, int y, const Sheet& shares, const Sheet& passed) const {
    const Level *light = light_[channel].row(y), *share = of_medium(shares, 0, y);
    Level* result = passed.row(y);
    for (int x = 0; x < passed.width; ++x) result[x] = share_of(light[x], share[x]);
    result[-1] = result[passed.width] = 0;
  }

  const Medium& medium_;
  const Arrivals& arrivals_;
  const Sheets &light_, &sideways_, &vertical_, &spilt_;
  const float greatest_;
};

// A job takes the rows of one tile, so that no two flag the same tile.
template <class Work>
void for_each_row(const Cells& cells, Span rows, Work work) {
  const int first_tile = rows.first / kTileBlocks;
  in_parallel(cells, (rows.end - 1) / kTileBlocks + 1 - first_tile, [&](int n) {
    const int top = (first_tile + n) * kTileBlocks;
    const Span part = rows.within({top, top + kTileBlocks});
    for (int y = part.first; y < part.end; ++y) work(y);
  });
}

}  // namespace

void find_levels(const Cells& cells, const Medium& medium, const Arrivals& arrivals, int strength,
                 const LightField& field, View2D<bool> changed) {
  const Steps steps(medium, arrivals, strength);
  const Span rows = {0, arrivals.emitted[0][0].height};
  for_each_row(cells, rows, [&](int y) { steps.add_up(y); });
  for_each_row(cells, rows, [&](int y) { steps.light_faces(y); });
  for_each_row(cells, {field.corner.y, field.corner.y + field.blocks.height},
               [&](int y) { steps.finish(y, field, changed.row(y / kTileBlocks)); });
}

}  // namespace pixelcore::rendering
