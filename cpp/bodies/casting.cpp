#include "bodies/casting.hpp"

#include <iterator>

#include "bodies/neighbours.hpp"
#include "bodies/placement.hpp"

namespace pixelcore::bodies {
namespace {

// A body's own pixels, while cells are added to them.
class Growth {
 public:
  Growth(const Cells& cells, const BodyArrays& arrays, Body& body)
      : cells_(cells), body_(body), pixels_(arrays.pixels_of(body)), place_(body, body.shown) {}

  // Turns a cell into the pixel under it, if that is empty and joins on to the body.
  bool take_in_place(Spot cell) {
    const int under = body_.bounds().contains(cell.x, cell.y) ? place_.sample(cell.x, cell.y) : -1;
    const Spot pixel{under % body_.width, under / body_.width};
    const auto holds = [&](Spot side) { return is_solid(pixel + side); };
    if (under < 0 || is_solid(pixel) || std::ranges::none_of(kSides, holds)) return false;
    take(cell, pixel);
    return true;
  }

  // A turned body shows some pixels twice and skips others. So the cells that are left over take
  // the skipped pixels beside the new ones, and then any others there. Removes those that did.
  void take_elsewhere(std::vector<Spot>& left) {
    for (const bool only_skipped : {true, false}) {
      for (std::size_t n = 0; n < added_.size(); ++n) {
        for (const Spot side : kSides) {
          const Spot pixel = added_[n] + side;
          if (left.empty()) return;
          if (!is_in_grid(pixel) || is_solid(pixel) || (only_skipped && is_shown(pixel))) continue;
          take(left.back(), pixel);
          left.pop_back();
        }
      }
    }
  }

 private:
  int index(Spot pixel) const { return pixel.y * body_.width + pixel.x; }
  bool is_in_grid(Spot pixel) const {
    return Box{0, 0, body_.width, body_.height}.contains(pixel.x, pixel.y);
  }
  bool is_solid(Spot pixel) const { return is_in_grid(pixel) && pixels_[index(pixel)].material; }
  bool is_shown(Spot pixel) const {
    const auto [x, y] = place_.cover(pixel.x, pixel.y);
    return place_.sample(x, y) == index(pixel);
  }

  void take(Spot spot, Spot pixel) {
    const Cell cell = cells_.get(spot.x, spot.y);
    pixels_[index(pixel)] = {cell.material, cell.look, cell.heat, {}};
    cells_.put(spot.x, spot.y, cells_.air());
    added_.push_back(pixel);
    ++body_.wear;
  }

  const Cells& cells_;
  Body& body_;
  Pixel* pixels_;
  Placement place_;
  std::vector<Spot> added_;
};

}  // namespace

std::vector<Spot> inside_bodies(const BodyArrays& arrays, std::vector<Spot> spots) {
  if (spots.empty()) return spots;
  std::ranges::sort(spots, {}, [](Spot spot) { return std::pair(spot.y, spot.x); });
  std::vector<bool> inside(spots.size());
  for (const Body& body : arrays.bodies) {
    const Box box = body.bounds();
    const Placement place(body, body.shown);
    auto at = std::ranges::lower_bound(spots, box.top, {}, &Spot::y);
    for (; at != spots.end() && at->y < box.bottom; ++at) {
      if (box.contains(at->x, at->y) && place.sample(at->x, at->y) >= 0) {
        inside[at - spots.begin()] = true;
      }
    }
  }
  std::vector<Spot> found;
  for (std::size_t n = 0; n < spots.size(); ++n) {
    if (inside[n]) found.push_back(spots[n]);
  }
  return found;
}

Mould mould_of(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> piece) {
  Box extent{piece[0].x, piece[0].y, piece[0].x + 1, piece[0].y + 1};
  for (const auto [x, y] : piece) extent = extent.joined({x, y, x + 1, y + 1});
  Mould mould;
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    const Body& body = arrays.bodies[row];
    if (body.bounds().within(extent).empty()) continue;
    const Placement place(body, body.shown);
    const auto is_inside = [&](Spot spot) {
      return body.bounds().contains(spot.x, spot.y) && place.sample(spot.x, spot.y) >= 0;
    };
    if (2 * std::ranges::count_if(piece, is_inside) <= std::ssize(piece)) continue;
    const auto touches = [&](Spot spot) {
      return std::ranges::any_of(kSides, [&](Spot side) {
        const auto [x, y] = spot + side;
        return cells.contains(x, y) && body.owns(arrays.owner.at(x, y));
      });
    };
    // The pixels of an inert body are not matter, so matter cannot join them.
    if (!body.inert && std::ranges::any_of(piece, touches)) return {row, true};
    mould.row = row;
  }
  return mould;
}

void cast(const Cells& cells, const BodyArrays& arrays, Body& body, std::span<const Spot> piece) {
  const auto is_left = [&](Spot spot) {
    return cells.rank[cells.index(spot.x, spot.y)] == kTerrain;
  };
  Growth growth(cells, arrays, body);
  std::vector<Spot> queue(piece.begin(), piece.end());
  for (std::size_t n = 0; n < queue.size(); ++n) {
    const Spot spot = queue[n];
    if (!is_left(spot) || !growth.take_in_place(spot)) continue;
    for (const Spot step : kAround) {
      if (is_left(spot + step)) queue.push_back(spot + step);
    }
  }
  std::vector<Spot> left;
  std::ranges::copy_if(piece, std::back_inserter(left), is_left);
  growth.take_elsewhere(left);
  for (const auto [x, y] : left) {
    const Cell cell = cells.get(x, y);
    cells.put(x, y, cells.movable(cell.material, cell.look, cell.heat));
  }
  body.hidden = ~0u;  // The next blit shows the new pixels.
}

}  // namespace pixelcore::bodies
