// What the rules of chemistry know of bodies: which cells show one pixel, and which are inert.
#pragma once

#include <algorithm>
#include <vector>

#include "grid/cells.hpp"

namespace pixelcore {

// A body that takes no part in reactions, heat or fire.
struct InertBody {
  std::uint32_t first, end;      // its pixels
  int left, top, right, bottom;  // a box inside the window that holds its cells
  bool sheltered;                // it is inert only for a while

  bool owns(std::uint32_t pixel) const { return pixel >= first && pixel < end; }
};

struct BodyCells {
  View2D<const std::uint32_t> owner;  // empty in a world with no bodies
  std::vector<InertBody> inert;       // in the order of their pixels

  // The pixel that a cell shows, or 0. A turned body shows some of its pixels in two cells.
  std::uint32_t pixel_at(Spot at) const {
    return owner.contains(at.x, at.y) ? owner.at(at.x, at.y) : 0;
  }

  const InertBody* inert_at(Spot at) const {
    if (inert.empty()) return nullptr;
    const std::uint32_t pixel = pixel_at(at);
    const auto body = std::ranges::upper_bound(inert, pixel, {}, &InertBody::end);
    return body != inert.end() && body->owns(pixel) ? &*body : nullptr;
  }

  // Nothing marks the tiles of a body when its shelter ends, so each pass keeps them awake.
  void wake_sheltered(const Cells& cells) const {
    for (const InertBody& body : inert) {
      for (int y = body.top & -kTile; body.sheltered && y < body.bottom; y += kTile) {
        for (int x = body.left & -kTile; x < body.right; x += kTile) {
          cells.mark(x, y, kWakeHeat | kWakeReactions | kContents);
        }
      }
    }
  }
};

}  // namespace pixelcore
