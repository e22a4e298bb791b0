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
  int x, y, pixel;
};

// Lists the body's cells without a branch, since a ragged body makes any branch a guess.
std::span<const Shown> list_shown(const Cells& cells, const Store& store, const Body& body,
                                  std::vector<Shown>& room) {
  const Box box = body.bounds().within(window(cells));
  room.resize(std::max(room.size(), static_cast<std::size_t>(box.width()) * box.height() + 1));
  const std::uint32_t first = body.offset, area = body.area();
  Shown* end = room.data();
  for (int y = box.top; y < box.bottom; ++y) {
    const std::uint32_t* owner = store.owner.row(y);
    for (int x = box.left; x < box.right; ++x) {
      const std::uint32_t pixel = owner[x] - first;
      *end = {x, y, static_cast<int>(pixel)};
      end += pixel < area;
    }
  }
  return {room.data(), end};
}

class Reader {
 public:
  Reader(const Cells& cells, const Store& store, Body& body, std::vector<Fate>& fates)
      : cells_(cells),
        store_(store),
        body_(body),
        pixels_(store.pixels_of(body)),
        place_(body, body.shown),
        fates_(fates) {}

  // Whether the body lost or changed matter.
  bool read(std::span<const Shown> shown, std::int64_t tick, std::vector<Grain>& held) {
    const int area = body_.area(), wear = body_.wear;
    fates_.assign(area, {});
    const bool sheltered = body_.inert || tick < body_.sheltered_until;
    for (const auto [x, y, pixel] : shown) read_cell(x, y, pixel, sheltered);
    for (int n = 0; n < area; ++n) {
      if (!pixels_[n].material | fates_[n].shown) continue;
      if (const int leader = leader_of(n); leader >= 0) {
        fates_[n] = {fates_[leader].cell, fates_[leader].gravity, false};
      }
    }
    for (int n = 0; n < area; ++n) {
      if (fates_[n].gravity != kNone) meet(pixels_[n], fates_[n]);
    }
    for (const auto [x, y, pixel] : shown) {
      if (store_.owner.at(x, y)) refresh_cell(cells_, store_, x, y, pixels_[pixel]);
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
  void read_cell(int x, int y, int index, bool sheltered) {
    const Pixel pixel = pixels_[index];
    Fate& fate = fates_[index];
    fate.shown = true;
    if (!differs(cells_, cells_.index(x, y), pixel)) return;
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
  std::vector<Fate>& fates_;
};

}  // namespace

Changes read_back(const Cells& cells, const Store& store, std::int64_t tick) {
  Changes changes;
  std::vector<Fate> fates;
  std::vector<Shown> room;
  const Marked marked(cells, kForReadback);
  for (int row = 0; row < std::ssize(store.bodies); ++row) {
    Body& body = store.bodies[row];
    if (!marked.under(body.bounds())) continue;
    const auto shown = list_shown(cells, store, body, room);
    const auto changed = [&](Shown cell) {
      return differs(cells, cells.index(cell.x, cell.y), store.pixels_of(body)[cell.pixel]);
    };
    if (std::ranges::any_of(shown, changed) &&
        Reader(cells, store, body, fates).read(shown, tick, changes.held)) {
      changes.rows.push_back(row);
    }
  }
  clear_marks(cells, kForReadback);
  return changes;
}

}  // namespace pixelcore::bodies
