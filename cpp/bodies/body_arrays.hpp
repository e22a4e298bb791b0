// The tables of all bodies, and the tie between their pixels and the cells that show them.
//
// A body's own pixels are its matter; cells only show them. Between kernels, a cell has rank kBody
// exactly when it has an owner, and then holds the same material, look and heat as that pixel.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "grid/cells.hpp"

namespace pixelcore::bodies {

constexpr int kLargestBody = 768;
// Fewer pixels than this cannot break off as a body, and become loose cells.
constexpr int kSmallestFragment = 5;
// Nor can this many if they burn. A forest fire sheds thousands of such twigs.
constexpr int kLargestTwig = 64;
constexpr double kLiftPerKg = 256000;

struct Pixel {
  std::uint8_t material, look;  // air where the body has no pixel
  std::int16_t heat;
  std::array<std::uint8_t, 4> color;  // clear, for a pixel that takes its material's colour
};

// Cells from (left, top) up to, and not including, (right, bottom).
struct Box {
  int left, top, right, bottom;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  bool empty() const { return right <= left || bottom <= top; }
  bool contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
  Box grown(int x, int y) const { return {left - x, top - y, right + x, bottom + y}; }
  Box within(Box other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  Box joined(Box other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

using Pose = std::array<double, 4>;  // x and y of the pixel grid's centre, cosine and sine

// python/pixelcore/systems/bodies/columns.py explains each field.
struct Body {
  std::int64_t id;
  std::array<double, 7> motion;
  Pose shown, mooring;
  std::array<double, 2> center;
  double mass, inertia, borne;
  std::int64_t lift, lulled, seat, sheltered_until;
  std::array<std::int32_t, 4> box, sounded;
  std::int32_t offset, width, height, wear, calm;
  std::uint8_t kind, awake, buried, inert, lid;
  std::uint8_t commonest, unplaced, grounded;
  std::uint32_t hidden;

  int area() const { return width * height; }
  Pose pose() const { return {motion[0], motion[1], motion[2], motion[3]}; }
  Box bounds() const { return {box[0], box[1], box[2], box[3]}; }
  bool is_dynamic() const { return kind == 0; }
  bool floats() const { return is_dynamic() && static_cast<double>(lift) > mass * kLiftPerKg / 2; }
  bool owns(std::uint32_t owner) const {
    return owner - static_cast<std::uint32_t>(offset) < static_cast<std::uint32_t>(area());
  }
};

struct BodyArrays {
  std::span<Body> bodies;
  std::span<Pixel> pixels;           // the first belongs to no body
  View2D<std::uint32_t> owner;       // for each cell, the index of the pixel that it shows, or 0
  std::span<std::uint8_t> surveyed;  // for each tile, as survey.hpp explains

  Pixel* pixels_of(const Body& body) const { return pixels.data() + body.offset; }
};

using Rows = std::span<const std::int32_t>;

inline Box window(const Cells& cells) { return {0, 0, cells.width, cells.height}; }

// Terrain and the powder that rests on it: what bodies collide with, and never write over.
inline bool is_ground(std::int8_t rank, std::uint8_t motion) {
  return (rank == kTerrain) | ((rank != kBody) & ((motion & (kFluid | kResting)) == kResting));
}

inline bool is_ground(const Cells& cells, std::ptrdiff_t i) {
  return is_ground(cells.rank[i], cells.motion[i]);
}

inline bool ground_at(const Cells& cells, int x, int y) {
  return !cells.contains(x, y) || is_ground(cells, cells.index(x, y));
}

inline bool is_blocked(const Cells& cells, std::ptrdiff_t i) {
  return cells.is_fixed(i) || is_ground(cells, i);
}

// Tallies a piece that breaks off, to tell whether it is a burning twig.
struct Kindling {
  int cells = 0, fuel = 0, alight = 0;

  void add(const Rule& rule, int heat) {
    const bool burns = rule.traits & kFuel;
    ++cells;
    fuel += burns;
    alight += burns & (heat >= rule.ignites_at);
  }
  bool is_twig() const { return cells <= kLargestTwig && fuel == cells && 2 * alight >= cells; }
};

inline Cell cell_of(Pixel pixel) { return {pixel.material, pixel.look, kBody, 0, pixel.heat}; }

inline bool differs(const Cells& cells, std::ptrdiff_t i, Pixel pixel) {
  return (cells.material[i] ^ pixel.material) | (cells.rank[i] ^ kBody) |
         (cells.look[i] ^ pixel.look) | (cells.heat[i] ^ pixel.heat);
}

// Makes an owned cell show its pixel, or gives it up if the pixel is gone.
inline void refresh_cell(const Cells& cells, const BodyArrays& arrays, int x, int y, Pixel pixel) {
  if (!pixel.material) {
    cells.put(x, y, cells.air());
    arrays.owner.at(x, y) = 0;
  } else if (differs(cells, cells.index(x, y), pixel)) {
    cells.put(x, y, cell_of(pixel));
  }
}

// The tiles under the part of a box that is inside the window.
inline Box tiles_under(const Cells& cells, Box box) {
  box = box.within(window(cells));
  if (box.empty()) return {0, 0, 0, 0};
  return {tile_of(box.left), tile_of(box.top), tile_of(box.right - 1) + 1,
          tile_of(box.bottom - 1) + 1};
}

template <class Visit>
void for_each_in(Box box, Visit visit) {
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) visit(x, y);
  }
}

// Tests many indices before it visits any, since in a ragged body each branch would be a guess.
template <class Test, class Visit>
void for_each_where(int begin, int end, Test test, Visit visit) {
  for (; begin < end; begin += 64) {
    std::uint64_t bits = 0;
    for (int n = std::min(begin + 64, end) - 1; n >= begin; --n) bits = 2 * bits + test(n);
    for (; bits; bits &= bits - 1) visit(begin + std::countr_zero(bits));
  }
}

inline bool is_marked(const Cells& cells, Box box, int marks) {
  int found = 0;
  for_each_in(tiles_under(cells, box), [&](int x, int y) { found |= cells.tiles.at(x, y); });
  return found & marks;
}

inline void mark_under(const Cells& cells, Box box, std::uint16_t marks) {
  for_each_in(tiles_under(cells, box), [&](int x, int y) { cells.tiles.at(x, y) |= marks; });
}

// Answers `is_marked` for many boxes, at once for those that are far from every mark.
class Marked {
 public:
  Marked(const Cells& cells, int marks) : cells_(cells), marks_(marks) {
    for (int y = 0; y < cells.tiles.height; ++y) {
      const std::span row(cells.tiles.row(y), cells.tiles.width);
      std::uint16_t all = 0;
      for (const std::uint16_t tile : row) all |= tile;
      if (!(all & marks)) continue;
      int first = 0, last = cells.tiles.width - 1;
      while (!(row[first] & marks)) ++first;
      while (!(row[last] & marks)) --last;
      const Box line{first * kTile, y * kTile, (last + 1) * kTile, (y + 1) * kTile};
      extent_ = extent_.empty() ? line : extent_.joined(line);
    }
  }

  bool under(Box box) const {
    return !box.within(extent_).empty() && is_marked(cells_, box, marks_);
  }

 private:
  const Cells& cells_;
  int marks_;
  Box extent_{};
};

inline void clear_marks(const Cells& cells, int marks) {
  const std::span tiles(cells.tiles.data, cells.tiles.stride * cells.tiles.height);
  for (std::uint16_t& tile : tiles) tile &= static_cast<std::uint16_t>(~marks);
}

// Calls `visit(x, y, pixel)` for each cell that the body owns, with an index into its own pixels.
template <class Visit>
void for_each_owned(const BodyArrays& arrays, const Body& body, Box box, Visit visit) {
  const auto first = static_cast<std::uint32_t>(body.offset);
  const auto area = static_cast<std::uint32_t>(body.area());
  for (int y = box.top; y < box.bottom; ++y) {
    const std::uint32_t* owner = arrays.owner.row(y);
    for_each_where(
        box.left, box.right, [=](int x) { return owner[x] - first < area; },
        [&](int x) { visit(x, y, static_cast<int>(owner[x] - first)); });
  }
}

template <class Visit>
void for_each_owned(const Cells& cells, const BodyArrays& arrays, const Body& body, Visit visit) {
  for_each_owned(arrays, body, body.bounds().within(window(cells)), visit);
}

}  // namespace pixelcore::bodies
