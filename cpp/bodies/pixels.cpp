// What is done to a body in its own grid, where each pixel is there exactly once.
#include "bodies/kernels.hpp"
#include "bodies/placement.hpp"
#include "geometry/components.hpp"
#include "geometry/pieces.hpp"

namespace pixelcore::bodies {
namespace {

// A body that leans on a wall can reach this far into it.
constexpr int kOverhang = 2;

Spot clamped(const Cells& cells, Spot spot) {
  return {std::clamp(spot.x, 0, cells.width - 1), std::clamp(spot.y, 0, cells.height - 1)};
}

std::vector<bool> pixels_in(const Cells& cells, const BodyArrays& arrays, const Body& body, Spot at,
                            View2D<const bool> mask, bool cuts) {
  const auto masked = [&](Spot spot) {
    if (!window(cells).grown(kOverhang, kOverhang).contains(spot.x, spot.y)) return false;
    const auto [x, y] = clamped(cells, spot);
    return mask.contains(x - at.x, y - at.y) && mask.at(x - at.x, y - at.y);
  };
  const Placement place(body, body.shown);
  const Pixel* pixels = arrays.pixels_of(body);
  std::vector<bool> found(body.area());
  for_each_owned(cells, arrays, body, [&](int x, int y, int pixel) {
    if (masked({x, y})) found[pixel] = true;
  });
  for_each_in({0, 0, body.width, body.height}, [&](int x, int y) {
    const int pixel = y * body.width + x;
    if (!pixels[pixel].material) return;
    const Spot here = place.cover(x, y);
    // Two pixels of a turned body can hold on to each other through the corner of a thin cut.
    const auto spans_cut = [&](Spot next) {
      return next.x != here.x && next.y != here.y && masked({here.x, next.y}) &&
             masked({next.x, here.y}) && !masked(next);
    };
    if (masked(here) ||
        (cuts && (spans_cut(place.cover(x + 1, y)) || spans_cut(place.cover(x, y + 1))))) {
      found[pixel] = true;
    }
  });
  return found;
}

// Whether the pixel broke. An explosive stays, to go off in its turn.
bool shatter(const Cells& cells, const Body& body, int index, Pixel pixel,
             std::vector<Grain>& held) {
  const auto [x, y] = clamped(cells, Placement(body, body.shown).cover(index));
  const Rule& rule = cells.rules[pixel.material];
  if (rule.blast || rule.hardness > cells.rules[cells.material[cells.index(x, y)]].hardness) {
    return false;
  }
  if (!body.inert) held.push_back(grain_of(cell_of(pixel), x, y));
  return true;
}

// Calls `visit(row, found)` for each body with a pixel in the mask. `found` flags those pixels.
template <class Visit>
void for_each_in_mask(const Cells& cells, const BodyArrays& arrays, Spot at,
                      View2D<const bool> mask, bool cuts, Visit visit) {
  const Box region = Box{at.x, at.y, at.x + mask.width, at.y + mask.height};
  for (int row = 0; row < std::ssize(arrays.bodies); ++row) {
    const Body& body = arrays.bodies[row];
    if (body.bounds().grown(kOverhang, kOverhang).within(region).empty()) continue;
    const auto found = pixels_in(cells, arrays, body, at, mask, cuts);
    if (std::find(found.begin(), found.end(), true) != found.end()) visit(row, found);
  }
}

void warm(const Rules& rules, Pixel& pixel, Edit action, int heat) {
  const Rule& rule = rules[pixel.material];
  if (action == Edit::kHeat) {
    pixel.heat = static_cast<std::int16_t>(std::clamp(heat - rule.heat_bias, kMinHeat, kMaxHeat));
  } else if (rule.traits & kFuel) {
    pixel.heat = static_cast<std::int16_t>(std::max<int>(pixel.heat, rule.burn_heat));
  }
}

geometry::Mask mask_of(const BodyArrays& arrays, const Body& body,
                       std::vector<std::uint8_t>& room) {
  room.resize(body.area());
  std::ranges::transform(std::span(arrays.pixels_of(body), room.size()), room.begin(),
                         &Pixel::material);
  return {room.data(), body.width, body.height, body.width};
}

// Covers the gaps that are one pixel wide. No body fits into them, and a ragged one has a quarter
// fewer pieces without them.
void cover_notches(std::span<const Pixel> pixels, int width, std::span<std::uint8_t> mask) {
  const int area = static_cast<int>(pixels.size());
  const auto cover = [&](int n, int way) {
    mask[n] |= int{pixels[n - way].material != kAir} & (pixels[n + way].material != kAir);
  };
  for (int n = width; n < area - width; ++n) cover(n, width);
  for (int row = 0; row < area; row += width) {
    for (int n = row + 1; n < row + width - 1; ++n) cover(n, 1);
  }
}

// Zeroes the counts of the twigs among a body's parts. The largest part is the body itself.
void discount_twigs(const Rules& rules, std::span<const Pixel> pixels,
                    std::span<const std::int32_t> labels, std::span<std::int32_t> counts) {
  if (counts.size() < 2) return;
  std::vector<Kindling> tallies(counts.size() + 1);
  for (std::size_t n = 0; n < pixels.size(); ++n) {
    tallies[labels[n]].add(rules[pixels[n].material], pixels[n].heat);
  }
  const auto largest = std::ranges::max_element(counts) - counts.begin();
  for (int part = 0; part < std::ssize(counts); ++part) {
    if (part != largest && tallies[part + 1].is_twig()) counts[part] = 0;
  }
}

}  // namespace

void refresh(const Cells& cells, const BodyArrays& arrays, const Body& body) {
  for_each_owned(cells, arrays, body, [&](int x, int y, int index) {
    refresh_cell(cells, arrays, x, y, arrays.pixels_of(body)[index]);
  });
}

void unblit(const Cells& cells, const BodyArrays& arrays, const Body& body) {
  for_each_owned(cells, arrays, body, [&](int x, int y, int) {
    cells.put(x, y, cells.air());
    arrays.owner.at(x, y) = 0;
  });
}

void drop(const Cells& cells, Cell cell, Spot spot, std::vector<Grain>& held) {
  spot = clamped(cells, spot);
  if (cells.is_air(cells.index(spot.x, spot.y))) return cells.put(spot.x, spot.y, cell);
  // A grain held inside terrain could never settle, so it is held at a cell nearby that is not.
  for (int reach = 0; reach <= kOverhang; ++reach) {
    for (int y = spot.y - reach; y <= spot.y + reach; ++y) {
      for (int x = spot.x - reach; x <= spot.x + reach; ++x) {
        if (cells.rank[cells.index(x, y)] != kTerrain) return held.push_back(grain_of(cell, x, y));
      }
    }
  }
  held.push_back(grain_of(cell, spot.x, spot.y));
}

Changes crumble(const Cells& cells, const BodyArrays& arrays, Rows rows, bool spare_largest) {
  Changes changes;
  std::vector<std::uint8_t> mask;
  std::vector<std::int32_t> labels;
  for (const int row : rows) {
    Body& body = arrays.bodies[row];
    const std::span pixels(arrays.pixels_of(body), body.area());
    labels.resize(pixels.size());
    auto counts = geometry::components(mask_of(arrays, body, mask),
                                       {labels.data(), body.width, body.height, body.width})
                      .counts;
    discount_twigs(cells.rules, pixels, labels, counts);
    if (spare_largest && !counts.empty()) *std::ranges::max_element(counts) = kSmallestFragment;
    const auto parts = std::ranges::count_if(counts, [](int n) { return n >= kSmallestFragment; });
    changes.rows.push_back(static_cast<std::int32_t>(parts));
    if (parts == std::ssize(counts)) continue;

    std::vector<std::pair<int, Pixel>> crumbs;
    for (int n = 0; n < body.area(); ++n) {
      if (labels[n] && counts[labels[n] - 1] < kSmallestFragment) {
        crumbs.emplace_back(n, std::exchange(pixels[n], {}));
      }
    }
    body.wear += static_cast<int>(crumbs.size());
    refresh(cells, arrays, body);
    if (body.inert) continue;
    const Placement place(body, body.shown);
    for (const auto& [n, pixel] : crumbs) {
      drop(cells, cells.movable(pixel.material, pixel.look, pixel.heat), place.cover(n),
           changes.held);
    }
  }
  return changes;
}

std::vector<std::int32_t> find_in(const Cells& cells, const BodyArrays& arrays, Spot at,
                                  View2D<const bool> mask) {
  std::vector<std::int32_t> rows;
  for_each_in_mask(cells, arrays, at, mask, false,
                   [&](int row, const auto&) { rows.push_back(row); });
  return rows;
}

Changes edit(const Cells& cells, const BodyArrays& arrays, Spot at, View2D<const bool> mask,
             Edit action, int heat) {
  Changes changes;
  for_each_in_mask(
      cells, arrays, at, mask, action == Edit::kErase, [&](int row, const auto& found) {
        Body& body = arrays.bodies[row];
        changes.rows.push_back(row);
        const bool warms = action == Edit::kHeat || action == Edit::kIgnite;
        if (body.inert && warms) return;
        for (int n = 0; n < body.area(); ++n) {
          if (!found[n]) continue;
          Pixel& pixel = arrays.pixels_of(body)[n];
          if (warms) {
            warm(cells.rules, pixel, action, heat);
          } else if (action == Edit::kErase || shatter(cells, body, n, pixel, changes.held)) {
            pixel = {};
            ++body.wear;
          }
        }
        refresh(cells, arrays, body);
      });
  return changes;
}

Changes take(const Cells& cells, const BodyArrays& arrays, Spot at, View2D<const bool> mask,
             std::span<const bool> chosen) {
  Changes changes;
  for_each_in_mask(cells, arrays, at, mask, true, [&](int row, const std::vector<bool>& found) {
    Body& body = arrays.bodies[row];
    Pixel* pixels = arrays.pixels_of(body);
    const std::size_t before = changes.held.size();
    for (int n = 0; n < body.area() && !body.inert; ++n) {
      const std::size_t material = pixels[n].material;
      if (!found[n] || material >= chosen.size() || !chosen[material]) continue;
      changes.held.push_back(grain_of(cell_of(pixels[n]), at.x, at.y));
      pixels[n] = {};
      ++body.wear;
    }
    if (changes.held.size() == before) return;
    changes.rows.push_back(row);
    refresh(cells, arrays, body);
  });
  return changes;
}

geometry::Paths collider(const BodyArrays& arrays, const Body& body) {
  std::vector<std::uint8_t> mask;
  const geometry::Mask solid = mask_of(arrays, body, mask);
  cover_notches({arrays.pixels_of(body), mask.size()}, body.width, mask);
  geometry::Paths pieces = geometry::convex_pieces(solid);
  const auto center = geometry::Point{body.width, body.height} * geometry::kHalfCell;
  for (geometry::Point& point : pieces.points) point = point - center;
  return pieces;
}

void paint_colors(const BodyArrays& arrays, Spot at, View2D<std::array<std::uint8_t, 4>> image) {
  const Box shown = Box{at.x, at.y, at.x + image.width, at.y + image.height}.within(
      {0, 0, arrays.owner.width, arrays.owner.height});
  for (const Body& body : arrays.bodies) {
    for_each_in(body.bounds().within(shown), [&](int x, int y) {
      const std::uint32_t owner = arrays.owner.at(x, y);
      if (body.owns(owner) && arrays.pixels[owner].color[3]) {
        image.at(x - at.x, y - at.y) = arrays.pixels[owner].color;
      }
    });
  }
}

}  // namespace pixelcore::bodies
