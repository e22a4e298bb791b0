// Sampling shows some pixels twice and skips others, yet each must meet one fate. A pixel shown
// twice takes the more severe fate of its cells. A skipped one follows a shown pixel of its own
// material, unless that one used up a partner in a reaction, which the skipped one has not.
// Afterwards every cell equals its pixel again, so a second read-back changes nothing.
//
// All bodies read the cells as they were, and write only to their own pixels, so threads can share
// them out. What they want changed in the cells is done afterwards, in order.
#include <cstring>

#include "bodies/kernels.hpp"
#include "bodies/lookahead.hpp"
#include "bodies/placement.hpp"
#include "bodies/sharing.hpp"
#include "grid/threads.hpp"

namespace pixelcore::bodies {
namespace {

constexpr int kBatchesPerThread = 4;

enum Severity : std::uint8_t { kNone, kWarmed, kTransformed, kGone };

struct Fate {
  Cell cell{};
  Severity severity = kNone;
  bool shown = false;
};

std::uint8_t aged(std::uint8_t look, std::uint8_t other) {
  return std::max(look, static_cast<std::uint8_t>((other & ~kShade) | (look & kShade)));
}

// Of the heats of a pixel's two cells, the one further from rest counts. So either cell can warm or
// chill it, and it comes to rest as other cells do, where a tug between the two would never end.
std::int16_t further_from_rest(std::int16_t a, std::int16_t b) {
  return std::pair(std::abs(a), a) > std::pair(std::abs(b), b) ? a : b;
}

// Buffers that are kept from one body to the next, to spare allocations.
struct Scratch {
  std::vector<Fate> fates;
  std::vector<Spot> last_cells;  // for each pixel, the last cell that showed it
};

// A cell that may differ from its pixel in the end.
struct Doubt {
  Spot at;
  bool pixel_changed;
};

// What some bodies want changed in the cells.
struct Aftermath {
  std::vector<std::int32_t> worn;  // rows
  std::vector<Spot> given_up;
  std::vector<Doubt> doubts;
  std::vector<Box> warmed;
  std::vector<std::pair<Cell, Spot>> dropped;
};

class Reader {
 public:
  Reader(const Cells& cells, const BodyArrays& arrays, Body& body, Scratch& scratch,
         Aftermath& after)
      : cells_(cells),
        arrays_(arrays),
        body_(body),
        pixels_(arrays.pixels_of(body)),
        place_(body, body.shown),
        scratch_(scratch),
        after_(after) {
    scratch.fates.resize(std::max<std::size_t>(scratch.fates.size(), body.area()));
    scratch.last_cells.resize(scratch.fates.size());
    fates_ = scratch.fates.data();
    std::memset(static_cast<void*>(fates_), 0, body.area() * sizeof(Fate));
  }

  // Whether the body lost or changed matter. `traded` is sorted, and counts as owners do.
  bool read(std::span<const std::uint32_t> traded, Lookahead& ahead) {
    const std::size_t earlier = after_.doubts.size();
    if (!read_cells(ahead)) {
      after_.doubts.resize(earlier);
      return false;
    }
    const int area = body_.area(), wear = body_.wear;
    Fate* const fates = fates_;
    Pixel* const pixels = pixels_;
    for_each_where(
        0, area, [=](int n) { return (pixels[n].material != kAir) & !fates[n].shown; },
        [&](int n) {
          const int leader = leader_of(n);
          if (leader >= 0 && !std::ranges::binary_search(
                                 traded, static_cast<std::uint32_t>(body_.offset + leader))) {
            fates[n] = {fates[leader].cell, fates[leader].severity, false};
          }
        });
    const Spot* const last_cells = scratch_.last_cells.data();
    Box warmed{cells_.width, cells_.height, 0, 0};
    for_each_where(
        0, area, [=](int n) { return fates[n].severity != kNone; },
        [&](int n) {
          const Fate& fate = fates[n];
          meet(pixels[n], fate);
          if (fate.shown) {
            const auto [x, y] = last_cells[n];
            warmed = warmed.joined({x, y, x + 1, y + 1});
          } else if (fate.severity == kGone && !body_.inert && fate.cell.material != kAir &&
                     fate.cell.rank != kTerrain) {
            after_.dropped.emplace_back(fate.cell, place_.cover(n));
          }
        });
    after_.warmed.push_back(warmed);
    for (Doubt& doubt : std::span(after_.doubts).subspan(earlier)) {
      const std::uint32_t owner = arrays_.owner.at(doubt.at.x, doubt.at.y);
      doubt.pixel_changed = fates[owner - body_.offset].severity != kNone;
    }
    return body_.wear != wear;
  }

 private:
  // Notes each shown pixel's fate, and says whether any cell differs from its pixel.
  bool read_cells(Lookahead& ahead) {
    // These are copied because a byte store may alias anything, which would force reloads.
    const std::uint8_t *const materials = cells_.material, *const looks = cells_.look;
    const std::int8_t* const ranks = cells_.rank;
    const std::int16_t* const heats = cells_.heat;
    const std::ptrdiff_t stride = cells_.stride;
    const Pixel* const pixels = pixels_;
    Fate* const fates = fates_;
    Spot* const last_cells = scratch_.last_cells.data();
    const bool inert = body_.inert;
    bool any = false;
    const auto read_cell = [&](int x, int y, int n) {
      const auto i = y * stride + x;
      const Pixel pixel = pixels[n];
      const Cell cell{materials[i], looks[i], ranks[i], 0, heats[i]};
      // Most cells are the only one of their pixel, which takes their heat and age as they are.
      if (!fates[n].shown && cell.rank == kBody && cell.material == pixel.material && !inert &&
          aged(pixel.look, cell.look) == cell.look) {
        const bool warmed = (cell.look != pixel.look) | (cell.heat != pixel.heat);
        fates[n] = {cell, static_cast<Severity>(warmed * kWarmed), true};
        last_cells[n] = {x, y};
        any |= warmed;
      } else {
        any |= read_doubtful(x, y, n);
      }
    };
    const Box box = body_.bounds().within(window(cells_));
    for (int y = box.top; y < box.bottom; ++y) {
      ahead.fetch_row();
      for_each_owned(arrays_, body_, {box.left, y, box.right, y + 1}, read_cell);
    }
    return any;
  }

  bool read_doubtful(int x, int y, int index) {
    const Pixel pixel = pixels_[index];
    Fate& fate = fates_[index];
    const bool seen = std::exchange(fate.shown, true);
    if (seen) after_.doubts.push_back({scratch_.last_cells[index], false});
    after_.doubts.push_back({scratch_.last_cells[index] = {x, y}, false});
    const bool changed = differs(cells_, cells_.index(x, y), pixel);
    Cell cell = cells_.get(x, y);
    const bool same = cell.material == pixel.material;
    const Severity severity = cell.rank != kBody ? kGone : same ? kWarmed : kTransformed;
    // All that can happen to an inert pixel is that it breaks off.
    if (body_.inert && !(same && severity == kGone)) return changed;
    if (severity == kWarmed && fate.severity <= kWarmed) {
      cell.look = aged(seen ? fate.cell.look : pixel.look, cell.look);
      if (seen) cell.heat = further_from_rest(fate.cell.heat, cell.heat);
      fate = {cell, cell.look != pixel.look || cell.heat != pixel.heat ? kWarmed : kNone, true};
    } else if (severity > fate.severity) {
      fate = {cell, severity, true};
      // The product stays in this cell. Any other cell of the pixel is emptied.
      if (severity == kGone && !body_.inert) after_.given_up.push_back({x, y});
    }
    return changed;
  }

  // The shown pixel whose fate a skipped one follows, or -1. A hidden pixel follows none.
  int leader_of(int index) const {
    const int column = index % body_.width, row = index / body_.width;
    const auto [x, y] = place_.cover(column, row);
    if (!cells_.contains(x, y)) return -1;
    const auto i = cells_.index(x, y);
    if (cells_.rank[i] == kBody ? !body_.owns(arrays_.owner.at(x, y)) : is_ground(cells_, i)) {
      return -1;
    }
    for (const int other : {place_.sample(x, y), row > 0 ? index - body_.width : -1,
                            column > 0 ? index - 1 : -1, column + 1 < body_.width ? index + 1 : -1,
                            row + 1 < body_.height ? index + body_.width : -1}) {
      if (other >= 0 && fates_[other].shown && pixels_[other].material == pixels_[index].material) {
        return other;
      }
    }
    return -1;
  }

  void meet(Pixel& pixel, const Fate& fate) {
    if (fate.severity == kWarmed) {
      pixel.look = aged(pixel.look, fate.cell.look);
      pixel.heat = fate.cell.heat;
      return;
    }
    pixel = fate.severity == kGone ? Pixel{}
                                   : Pixel{fate.cell.material, fate.cell.look, fate.cell.heat, {}};
    ++body_.wear;
  }

  const Cells& cells_;
  const BodyArrays& arrays_;
  Body& body_;
  Pixel* pixels_;
  Placement place_;
  Scratch& scratch_;
  Aftermath& after_;
  Fate* fates_;
};

// Makes a cell equal its pixel. Undoing a change of heat must not wake the tile, or it would be
// made and undone for ever.
void show_again(const Cells& cells, const BodyArrays& arrays, Doubt doubt) {
  const auto [x, y] = doubt.at;
  const std::uint32_t owner = arrays.owner.at(x, y);
  if (!owner) return;
  const Pixel pixel = arrays.pixels[owner];
  const auto i = cells.index(x, y);
  if (doubt.pixel_changed) cells.mark(x, y, kWakeHeat);
  if (cells.rank[i] != kBody || cells.material[i] != pixel.material) {
    refresh_cell(cells, arrays, x, y, pixel);
  } else if (differs(cells, i, pixel)) {
    cells.look[i] = pixel.look;
    cells.heat[i] = pixel.heat;
    cells.mark(x, y, (kHeatChanged & ~kWakeHeat) | kWarm);
  }
}

Changes change_cells(const Cells& cells, const BodyArrays& arrays,
                     std::span<const Aftermath> batches) {
  Changes changes;
  for (const Aftermath& after : batches) {
    changes.rows.insert(changes.rows.end(), after.worn.begin(), after.worn.end());
    for (const auto [x, y] : after.given_up) arrays.owner.at(x, y) = 0;
    for (const Doubt doubt : after.doubts) show_again(cells, arrays, doubt);
    // The heat pass leaves it to the readback to wake the tiles of bodies.
    for (const Box box : after.warmed) mark_under(cells, box, kWakeHeat);
  }
  for (const Aftermath& after : batches) {
    for (const auto& [cell, spot] : after.dropped) drop(cells, cell, spot, changes.held);
  }
  return changes;
}

}  // namespace

Changes read_back(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> traded) {
  std::vector<std::uint32_t> traded_pixels;
  for (const auto [x, y] : traded) traded_pixels.push_back(arrays.owner.at(x, y));
  std::ranges::sort(traded_pixels);
  const Marked marked(cells, kForReadback);
  std::vector<int> rows;
  std::int64_t pixels = 0;
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    if (!marked.under(arrays.bodies[row].bounds())) continue;
    rows.push_back(row);
    pixels += arrays.bodies[row].area();
  }
  const int threads = threads_for_pixels(cells, pixels);
  std::vector<Aftermath> batches(threads > 1 ? kBatchesPerThread * threads : 1);
  parallel_for(threads, static_cast<int>(batches.size()), [&](int batch) {
    const std::size_t end = rows.size() * (batch + 1) / batches.size();
    Scratch scratch;
    Aftermath after;
    Lookahead ahead(cells, arrays);
    for (std::size_t n = rows.size() * batch / batches.size(); n < end; ++n) {
      if (n + 1 < end) ahead.aim_at(arrays.bodies[rows[n + 1]]);
      Reader reader(cells, arrays, arrays.bodies[rows[n]], scratch, after);
      if (reader.read(traded_pixels, ahead)) after.worn.push_back(rows[n]);
    }
    batches[batch] = std::move(after);
  });
  const Changes changes = change_cells(cells, arrays, batches);
  clear_marks(cells, kForReadback);
  return changes;
}

}  // namespace pixelcore::bodies
