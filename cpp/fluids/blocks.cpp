// From cells to blocks. A level pool must give a field that is exactly at rest, whatever its shores
// look like. So a block's fill is the height of the liquid in it, and not its share of the cells.
#include <bit>
#include <queue>
#include <utility>

#include "fluids/stages.hpp"
#include "grid/lanes.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

constexpr int kFullBlock = kBlock * kFull;
// The surface counts as at least this far from a block's centre, in the units of a fill.
constexpr int kNearestSurface = kFullBlock / 12;
constexpr int kWater = 1000, kLightest = 400, kHeaviest = 20000;  // kg/m³
// The share of its speed that liquid loses in a tick, and what a viscosity of 1 would add.
constexpr float kLoss = 1.0f / 512, kViscousLoss = 0.25f;

using RowLevels = std::array<int, kBlock>;

struct Contents {
  std::uint16_t fill, density;
  std::uint8_t thickness;
};

class Layout {
 public:
  explicit Layout(Patch& patch)
      : patch_(patch), field_(patch.field), contents_(patch.pieces.size()) {}

  void run(bool has_new_tiles) {
    patch_.for_each_block([&](std::ptrdiff_t block, int x, int y) { measure(block, x, y); });
    patch_.for_each_block([&](std::ptrdiff_t block, int x, int y) { open_faces(block, x, y); });
    with_widest_vectors(field_.vectors, [&] { clear_closed(); });
    find_distances();
    find_deep_pools();
    if (has_new_tiles) forget_sealed_pressures();
    set_pressures();
  }

 private:
  bool is_liquid(std::ptrdiff_t block) const { return field_.distance[block] == 0; }

  // The mean level in each row of a piece. A row of wall below it is as full as the piece's lowest
  // row suggests, and one above it likewise.
  RowLevels row_levels(unsigned piece, int x, int y) const {
    RowLevels levels{};
    const int first = std::countr_zero(piece) / 4, last = (std::bit_width(piece) - 1) / 4;
    for (int row = first; row <= last; ++row) {
      int sum = 0, count = 0;
      for (int column = 0; column < kBlock; ++column) {
        if (!(piece >> (4 * row + column) & 1)) continue;
        sum += level_of(patch_.at(x + column, y + row));
        ++count;
      }
      levels[row] = sum / count;
    }
    for (int row = 0; row < first; ++row) levels[row] = std::max(4 * levels[first] - 3 * kFull, 0);
    for (int row = last + 1; row < kBlock; ++row) levels[row] = std::min(4 * levels[last], kFull);
    return levels;
  }

  void measure(std::ptrdiff_t block, int x, int y) {
    const unsigned piece = patch_.pieces[block];
    if (!piece) return;
    const bool uniform = is_uniform(&patch_.at(x, y), patch_.width());
    int fill = kBlock * level_of(patch_.at(x, y));
    if (!uniform) {
      const RowLevels levels = row_levels(piece, x, y);
      fill = levels[0] + levels[1] + levels[2] + levels[3];
    }
    contents_[block].fill = static_cast<std::uint16_t>(fill);
    if (2 * fill < kFullBlock) return;
    field_.distance[block] = 0;
    Contents& own = contents_[block];
    const int left_contrast = std::exchange(contrast_, weigh(own, piece, x, y));
    // Two liquids meet in whole cells, so even a level layer has a step, which would drive an eddy
    // for ever. A block within about a row of cells of its neighbour therefore weighs the same.
    const int contrast = std::max(contrast_, left_contrast);
    if (!contrast || !is_liquid(block - 1) || !field_.faces[0].lanes[block]) return;
    if (3 * std::abs(own.density - contents_[block - 1].density) > contrast) return;
    own.density = contents_[block - 1].density;
    contrast_ = contrast;
  }

  // Sets the block's density and thickness. Gives the contrast between the densities of its
  // liquids.
  int weigh(Contents& contents, unsigned piece, int x, int y) const {
    const Cells& cells = patch_.cells;
    const std::uint8_t* ids = cells.material + cells.index(x, y);
    const auto density_of = [](const Rule& rule) {
      return std::clamp(rule.density, kLightest, kHeaviest);
    };
    const auto set = [&](int density, int thickness) {
      contents.density = static_cast<std::uint16_t>(density);
      contents.thickness = static_cast<std::uint8_t>(std::min(thickness, 255));
    };
    if (const Rule& rule = cells.rules[*ids]; is_runny(rule) && is_uniform(ids, cells.stride)) {
      set(density_of(rule), 255 - rule.flow);
      return 0;
    }
    int count = 0, density = 0, thickness = 0, lightest = kHeaviest, heaviest = kLightest;
    for_each_lane(piece, 0, [&](int n) {
      const Rule& rule = cells.rules[ids[cells.index(n % 4, n / 4)]];
      if (!is_runny(rule)) return;
      ++count;
      density += density_of(rule);
      thickness += 255 - rule.flow;
      lightest = std::min(lightest, density_of(rule));
      heaviest = std::max(heaviest, density_of(rule));
    });
    if (!count) {
      set(kWater, 0);
      return 0;
    }
    // Unlike liquids rub on each other, which stills the eddies at their shores.
    set(density / count, thickness / count + 255 * (heaviest - lightest) / (heaviest + lightest));
    return heaviest - lightest;
  }

  // Beside a shelf or a ceiling, one of two blocks can count as liquid though both stand at the
  // same level.
  bool stand_level(std::ptrdiff_t block, int x, int y) const {
    const unsigned rows = patch_.rows_into(block);
    if (!rows) return true;
    const RowLevels own = row_levels(patch_.pieces[block], x, y);
    const RowLevels other = row_levels(patch_.pieces[block - 1], x - kBlock, y);
    for (int row = 0; row < kBlock; ++row) {
      if (rows >> 4 * row & 1 && (own[row] != other[row] || own[row] % kFull)) return false;
    }
    return true;
  }

  void open_faces(std::ptrdiff_t block, int x, int y) {
    const bool liquid = is_liquid(block), left = is_liquid(block - 1);
    if (!liquid && !left && !is_liquid(block - field_.pitch)) return;
    if (liquid != left && stand_level(block, x, y)) field_.faces[0].lanes[block] = 0;
    open_face(field_.faces[0], block);
    open_face(field_.faces[1], block);
    if (field_.spans.empty() || field_.spans.back().end != block)
      field_.spans.push_back({block, block});
    ++field_.spans.back().end;
  }

  // A closed face has no flow, and a block that is not liquid has no pressure.
  void clear_closed() {
    const auto clear = [](std::vector<float>& values, const std::uint8_t* flags, bool if_set) {
      float* const __restrict data = values.data();
      for (std::size_t i = 0, size = values.size(); i < size; ++i) {
        const float value = data[i];
        data[i] = (flags[i] != 0) == if_set ? 0 : value;
      }
    };
    for (Faces& faces : field_.faces) clear(faces.velocity, faces.lanes.data(), false);
    clear(field_.pressure, field_.distance.data(), true);
  }

  // From the centre of a liquid block to the surface, on the way to one that is not liquid.
  int to_surface(std::ptrdiff_t liquid, std::ptrdiff_t dry) const {
    return std::max(contents_[liquid].fill + contents_[dry].fill - kFullBlock / 2, kNearestSurface);
  }

  void open_face(Faces& faces, std::ptrdiff_t block) {
    const int lanes = faces.lanes[block];
    std::ptrdiff_t first = block, second = block - faces.along;
    if (!is_liquid(first)) std::swap(first, second);
    if (!lanes || !is_liquid(first)) return;
    const Contents &a = contents_[first], &b = contents_[is_liquid(second) ? second : first];
    const int length = is_liquid(second) ? kFullBlock : to_surface(first, second);
    // The mass that the pressure has to move, which is water's for most faces.
    const int mass = (a.density + b.density) / 2 * length;
    constexpr int kWaterMass = kWater * kFullBlock;
    faces.mobility[block] = static_cast<std::uint16_t>(
        mass == kWaterMass ? kMobilityUnit : kMobilityUnit * kWaterMass / mass);
    const float viscosity = static_cast<float>(a.thickness + b.thickness) * (1.0f / 512);
    const float kept = 1 - (kLoss + kViscousLoss * (viscosity * viscosity));
    faces.velocity[block] *= kept;
  }

  // Calls `visit(neighbour, face, faces)` through each open face of a block.
  template <class Visit>
  void for_each_neighbour(std::ptrdiff_t block, Visit visit) const {
    for (const Faces& faces : field_.faces) {
      if (faces.lanes[block]) visit(block - faces.along, block, faces);
      if (faces.lanes[block + faces.along]) visit(block + faces.along, block + faces.along, faces);
    }
  }

  void find_distances() {
    const auto spread = [&](std::ptrdiff_t block) {
      for_each_neighbour(block, [&](std::ptrdiff_t next, std::ptrdiff_t, const Faces&) {
        if (field_.distance[next] != kBeyond) return;
        field_.distance[next] = field_.distance[block] + 1;
        field_.outside.push_back(static_cast<std::int32_t>(next));
      });
    };
    const std::uint8_t* distance = field_.distance.data();
    for (const Span span : field_.spans) {
      for (auto i = span.first; i < span.end; ++i) {
        const int around = distance[i - 1] | distance[i + 1] | distance[i - field_.pitch] |
                           distance[i + field_.pitch];
        if (around && is_liquid(i)) spread(i);
      }
    }
    for (std::size_t n = 0; n < field_.outside.size(); ++n) {
      if (distance[field_.outside[n]] < kFarthest) spread(field_.outside[n]);
    }
  }

  void find_deep_pools() {
    for (const Run& run : patch_.runs) {
      for (int x = run.left; x < run.right && !patch_.is_deep[run.group]; ++x) {
        const std::ptrdiff_t block = patch_.block_at(x, run.y);
        patch_.is_deep[run.group] = is_liquid(block) && patch_.is_in_piece(x, run.y);
      }
    }
  }

  // With no surface, only the differences of a region's pressures mean anything. New tiles may
  // give it one, so it starts afresh with them.
  void forget_sealed_pressures() {
    std::vector<float>& pressure = field_.pressure;
    std::vector<bool> vented(pressure.size());
    std::vector<std::int32_t> stack = field_.outside;
    while (!stack.empty()) {
      const std::ptrdiff_t block = stack.back();
      stack.pop_back();
      for_each_neighbour(block, [&](std::ptrdiff_t next, std::ptrdiff_t, const Faces&) {
        if (vented[next] || pressure[next] == 0) return;
        vented[next] = true;
        stack.push_back(static_cast<std::int32_t>(next));
      });
    }
    for (const Span span : field_.spans) {
      for (auto i = span.first; i < span.end; ++i) {
        if (!vented[i]) pressure[i] = 0;
      }
    }
  }

  // A block that has just become liquid starts with the pressure of rest. Otherwise it would ring.
  void set_pressures() {
    std::vector<float>& pressure = field_.pressure;
    const auto resting = [&](std::ptrdiff_t block, std::ptrdiff_t from, std::ptrdiff_t face,
                             const Faces& faces) {
      const float weight =
          faces.along == 1 ? 0 : kSubstepGravity * kMobilityUnit / faces.mobility[face];
      const float value = pressure[from] + (from < block ? weight : -weight);
      return value == 0 ? kLeastPressure : value;
    };
    const auto for_each_fresh = [&](auto visit) {
      for (const Span span : field_.spans) {
        for (auto i = span.first; i < span.end; ++i) {
          if (pressure[i] == 0 && is_liquid(i)) visit(i);
        }
      }
    };
    std::vector<std::pair<std::ptrdiff_t, float>> starts;
    bool any_unreached = false;
    for_each_fresh([&](std::ptrdiff_t block) {
      // The best guide is the surface above the block, then any other surface, then a neighbour.
      float start = 0;
      int best = 0;
      for_each_neighbour(block, [&](std::ptrdiff_t from, std::ptrdiff_t face, const Faces& faces) {
        const int worth =
            is_liquid(from) ? pressure[from] != 0 : 2 + (from == block - field_.pitch);
        if (worth <= best) return;
        best = worth;
        start = resting(block, from, face, faces);
      });
      if (best) starts.emplace_back(block, start);
      any_unreached |= !best;
    });
    std::queue<std::ptrdiff_t> queue;
    const auto set = [&](std::ptrdiff_t block, float value) {
      pressure[block] = value;
      queue.push(block);
    };
    const auto spread = [&] {
      for (; !queue.empty(); queue.pop()) {
        const std::ptrdiff_t from = queue.front();
        for_each_neighbour(from, [&](std::ptrdiff_t next, std::ptrdiff_t face, const Faces& faces) {
          if (is_liquid(next) && pressure[next] == 0) set(next, resting(next, from, face, faces));
        });
      }
    };
    for (const auto& [block, start] : starts) set(block, start);
    if (!any_unreached) return;
    spread();
    // What is left is sealed in, where only differences of pressure matter.
    for_each_fresh([&](std::ptrdiff_t block) {
      set(block, kLeastPressure);
      spread();
    });
  }

  Patch& patch_;
  Field& field_;
  std::vector<Contents> contents_;
  int contrast_ = 0;  // of the liquids in the last liquid block, or beside it
};

}  // namespace

void lay_out_blocks(Patch& patch, bool has_new_tiles) { Layout(patch).run(has_new_tiles); }

}  // namespace pixelcore::fluids
