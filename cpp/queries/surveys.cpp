#include "queries/surveys.hpp"

#include <algorithm>
#include <cmath>

namespace pixelcore::queries {
namespace {

constexpr int kNothing = -2, kWall = -1;
// Colliders are smoothed, so a contact can lie this far from the cells that it stands for.
constexpr int kContactReach = 4;

// The material nearest to a point. `material_at` gives `kNothing` for a cell that does not count.
template <class MaterialAt>
int nearest(Point point, MaterialAt material_at) {
  const auto [column, row] =
      std::array{static_cast<int>(std::floor(point[0])), static_cast<int>(std::floor(point[1]))};
  int found = kWall;
  double least = HUGE_VAL;
  for (int y = row - kContactReach; y <= row + kContactReach; ++y) {
    for (int x = column - kContactReach; x <= column + kContactReach; ++x) {
      const double dx = x + 0.5 - point[0], dy = y + 0.5 - point[1];
      if (dx * dx + dy * dy >= least) continue;
      if (const int material = material_at(x, y); material != kNothing) {
        found = material;
        least = dx * dx + dy * dy;
      }
    }
  }
  return found;
}

}  // namespace

void count_tile(const Cells& cells, int column, int row, std::uint16_t* counts) {
  const int left = column * kTile, width = std::min(kTile, cells.width - left);
  for (int y = row * kTile; y < std::min((row + 1) * kTile, cells.height); ++y) {
    const std::uint8_t* material = cells.material + cells.index(left, y);
    const std::int8_t* rank = cells.rank + cells.index(left, y);
    // Most rows are all of one material, and this test is quicker than counting them.
    std::uint8_t mixed = 0;
    for (int x = 0; x < width; ++x) mixed |= (material[x] ^ material[0]) | (rank[x] == kBody);
    if (!mixed) {
      counts[material[0]] += static_cast<std::uint16_t>(width);
      continue;
    }
    for (int x = 0; x < width; ++x) counts[material[x]] += rank[x] != kBody;
  }
}

void count_shown(const Cells& cells, Spot at, View2D<const bool> mask, std::int64_t* counts) {
  for (int y = 0; y < mask.height; ++y) {
    const std::uint8_t* material = cells.material + cells.index(at.x, at.y + y);
    for (int x = 0; x < mask.width; ++x) counts[material[x]] += mask.at(x, y);
  }
}

std::vector<std::int32_t> find_alight(const Cells& cells, std::span<const std::int32_t> known) {
  std::array<std::int32_t, kMaxMaterials> burns_at;
  for (int id = 0; id < kMaxMaterials; ++id) {
    burns_at[id] = cells.rules[id].traits & kFuel ? cells.rules[id].burn_heat : kMaxHeat + 1;
  }
  const int coolest = std::ranges::min(burns_at);
  std::vector<std::int32_t> found;
  auto next = known.begin();
  for (int y = 0; y < cells.height; ++y) {
    for (int left = 0; left < cells.width; left += kTile) {
      if (!(cells.tiles.at(tile_of(left), tile_of(y)) & kWarm)) continue;
      const std::span heat(cells.heat + cells.index(left, y), std::min(kTile, cells.width - left));
      std::int16_t hottest = kMinHeat;
      for (const std::int16_t each : heat) hottest = std::max(hottest, each);
      if (hottest < coolest) continue;
      for (int x = left; x < left + std::ssize(heat); ++x) {
        if (heat[x - left] < burns_at[cells.material[cells.index(x, y)]]) continue;
        const int cell = y * cells.width + x;
        while (next != known.end() && *next < cell) ++next;
        if (next == known.end() || *next != cell) found.push_back(cell);
      }
    }
  }
  return found;
}

int struck_material(const Cells& cells, const bodies::BodyArrays& arrays, const bodies::Body* body,
                    Point point) {
  if (!body) {
    return nearest(point, [&](int x, int y) -> int {
      if (!cells.contains(x, y)) return kWall;
      const auto i = cells.index(x, y);
      return bodies::is_ground(cells, i) ? cells.material[i] : kNothing;
    });
  }
  const auto [x, y, cos, sin] = body->pose();
  const double dx = point[0] - x, dy = point[1] - y;
  const double width = body->width, height = body->height;
  const Point own{std::clamp(dx * cos + dy * sin + width / 2, 0.0, width),
                  std::clamp(dy * cos - dx * sin + height / 2, 0.0, height)};
  const std::span pixels(arrays.pixels_of(*body), body->area());
  const int found = nearest(own, [&](int u, int v) -> int {
    const bool inside = u >= 0 && v >= 0 && u < body->width && v < body->height;
    const int material = inside ? pixels[v * body->width + u].material : kAir;
    return material ? material : kNothing;
  });
  if (found != kWall) return found;
  // A fast body has moved on from where it was struck, so any of its pixels must serve.
  const auto any = std::ranges::find_if(pixels, &bodies::Pixel::material);
  return any == pixels.end() ? kWall : any->material;
}

}  // namespace pixelcore::queries
