// Sampling shows some pixels twice and skips others, yet each must meet one fate. A pixel shown
// twice takes the graver fate of its cells. A skipped one follows a shown pixel of its own
// material. Afterwards every cell equals its pixel again, so a second look changes nothing.
#include "bodies/kernels.hpp"
#include "bodies/placement.hpp"

namespace pixelcore::bodies {
namespace {

enum Gravity : std::uint8_t { kNone, kWarmed, kTransformed, kGone };

struct Fate {
  Cell cell{};
  Gravity gravity = kNone;
  bool shown = false;
};

std::uint8_t aged(std::uint8_t look, std::uint8_t other) {
  return std::max(look, static_cast<std::uint8_t>((other & ~kShade) | (look & kShade)));
}

struct Shown {
  int x, y;  // from the corner of the body's box
  int pixel;
};

// Lists are made without a branch, since a ragged, burning body makes any branch a guess.
struct Room {
  std::vector<Shown> shown, stale;
  std::vector<int> pixels;
  std::vector<Fate> fates;
};

template <class Item>
Item* at_least(std::vector<Item>& items, std::size_t count) {
  if (items.size() <= count) items.resize(count + 1);
  return items.data();
}

class Reader {
 public:
  Reader(const Cells& cells, const Store& store, Body& body, Room& room)
      : cells_(cells),
        store_(store),
        body_(body),
        pixels_(store.pixels_of(body)),
        place_(body, body.shown),
        box_(body.bounds().within(window(cells))),
        room_(room),
        fates_(room.fates) {}

  // Whether the body lost or changed matter.
  bool read(std::int64_t tick, std::vector<Grain>& held) {
    const auto shown = list_shown(), changed = list_stale(shown);
    if (changed.empty()) return false;
    const int area = body_.area(), wear = body_.wear;
    fates_.assign(area, {});
    Fate* const fates = fates_.data();
    Pixel* const pixels = pixels_;
    for (const Shown cell : shown) fates[cell.pixel].shown = true;
    const bool sheltered = body_.inert || tick < body_.sheltered_until;
    for (const auto [x, y, pixel] : changed) {
      read_cell(box_.left + x, box_.top + y, pixel, sheltered);
    }
    const auto skipped = [=](int n) { return (pixels[n].material != kAir) & !fates[n].shown; };
    for (const int n : list_pixels(skipped)) {
      if (const int leader = leader_of(n); leader >= 0) {
        fates[n] = {fates[leader].cell, fates[leader].gravity, false};
      }
    }
    for (const int n : list_pixels([=](int n) { return fates[n].gravity != kNone; })) {
      meet(pixels[n], fates[n]);
    }
    for (const Shown cell : list_stale(shown)) {
      const int x = box_.left + cell.x, y = box_.top + cell.y;
      if (store_.owner.at(x, y)) refresh_cell(cells_, store_, x, y, pixels[cell.pixel]);
    }
    if (body_.wear == wear) return false;
    for (int n = 0; n < area && !body_.inert; ++n) {
      const Fate& fate = fates_[n];
      if (fate.gravity == kGone && !fate.shown && fate.cell.material != kAir &&
          fate.cell.rank != kTerrain) {
        drop(cells_, fate.cell, place_.cover(n), held);
      }
    }
    return true;
  }

 private:
  std::span<const Shown> list_shown() {
    const int width = box_.width(), height = box_.height();
    Shown* const start = at_least(room_.shown, static_cast<std::size_t>(width) * height);
    const std::uint32_t first = body_.offset, area = body_.area();
    Shown* end = start;
    for (int y = 0; y < height; ++y) {
      const std::uint32_t* owner = store_.owner.row(box_.top + y) + box_.left;
      for (int x = 0; x < width; ++x) {
        const std::uint32_t pixel = owner[x] - first;
        *end = {x, y, static_cast<int>(pixel)};
        end += pixel < area;
      }
    }
    return {start, end};
  }

  // The cells that differ from their pixels.
  std::span<const Shown> list_stale(std::span<const Shown> shown) {
    Shown* const start = at_least(room_.stale, shown.size());
    const auto corner = cells_.index(box_.left, box_.top);
    Shown* end = start;
    for (const Shown cell : shown) {
      *end = cell;
      end += differs(cells_, corner + cells_.index(cell.x, cell.y), pixels_[cell.pixel]);
    }
    return {start, end};
  }

  template <class Test>
  std::span<const int> list_pixels(Test test) {
    const int area = body_.area();
    int* const start = at_least(room_.pixels, area);
    int* end = start;
    for (int n = 0; n < area; ++n) {
      *end = n;
      end += test(n);
    }
    return {start, end};
  }

  void read_cell(int x, int y, int index, bool sheltered) {
    const Pixel pixel = pixels_[index];
    Fate& fate = fates_[index];
    const Cell cell = cells_.get(x, y);
    const bool same = cell.material == pixel.material;
    const Gravity gravity = cell.rank != kBody ? kGone : same ? kWarmed : kTransformed;
    if ((sheltered && !same) || (body_.inert && gravity == kWarmed)) return;
    if (gravity > fate.gravity) {
      fate = {cell, gravity, true};
      // The product stays in this cell. Any other cell of the pixel is emptied.
      if (gravity == kGone && !body_.inert) store_.owner.at(x, y) = 0;
    } else if (fate.gravity == kWarmed) {
      fate.cell.look = aged(fate.cell.look, cell.look);
      if (std::abs(cell.heat - pixel.heat) > std::abs(fate.cell.heat - pixel.heat)) {
        fate.cell.heat = cell.heat;
      }
    }
  }

  // A hidden pixel has none.
  int leader_of(int index) const {
    const int column = index % body_.width, row = index / body_.width;
    const auto [x, y] = place_.cover(column, row);
    if (!cells_.contains(x, y)) return -1;
    if (is_blocked(cells_, cells_.index(x, y)) && !body_.owns(store_.owner.at(x, y))) return -1;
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
    if (fate.gravity == kWarmed) {
      pixel.look = aged(pixel.look, fate.cell.look);
      pixel.heat = fate.cell.heat;
      return;
    }
    pixel = fate.gravity == kGone ? Pixel{}
                                  : Pixel{fate.cell.material, fate.cell.look, fate.cell.heat, {}};
    ++body_.wear;
  }

  const Cells& cells_;
  const Store& store_;
  Body& body_;
  Pixel* pixels_;
  Placement place_;
  Box box_;
  Room& room_;
  std::vector<Fate>& fates_;
};

}  // namespace

Changes read_back(const Cells& cells, const Store& store, std::int64_t tick) {
  Changes changes;
  Room room;
  const Marked marked(cells, kForReadback);
  for (int row = 0; row < std::ssize(store.bodies); ++row) {
    Body& body = store.bodies[row];
    if (!marked.under(body.bounds())) continue;
    prefetch(cells, store, body);
    if (Reader(cells, store, body, room).read(tick, changes.held)) {
      changes.rows.push_back(row);
    }
  }
  clear_marks(cells, kForReadback);
  return changes;
}

}  // namespace pixelcore::bodies
