// Radiance cascades in their usual form, over the same blocks as the engine's sweeps of light.
// Each level has a quarter of the probes of the one below, with four times the rays, each four
// times as long. A ray that meets nothing takes the light of the four nearest probes above.
#include <algorithm>
#include <cmath>
#include <vector>

namespace {

struct Light {
  float red, green, blue, clear;  // `clear` is the share that passes from behind
};

constexpr int kLevels = 4;  // which reach 85 blocks

void add(Light& sum, const Light& light, float weight) {
  sum.red += light.red * weight;
  sum.green += light.green * weight;
  sum.blue += light.blue * weight;
}

}  // namespace

extern "C" void run_cascades(const Light* blocks, int width, int height, Light* result) {
  static std::vector<Light> above, here;
  int columns_above = 0, rows_above = 0;
  for (int level = kLevels - 1; level >= 0; --level) {
    const int spacing = 1 << level, rays = 4 << 2 * level;
    const int columns = (width + spacing - 1) / spacing, rows = (height + spacing - 1) / spacing;
    const int steps = 1 << 2 * level, start = (steps - 1) / 3 + 1;
    std::vector<float> across(rays), down(rays);
    for (int ray = 0; ray < rays; ++ray) {
      across[ray] = std::cos((ray + 0.5f) * 6.2831853f / rays);
      down[ray] = std::sin((ray + 0.5f) * 6.2831853f / rays);
    }
    // The four rays that continue one ray of the level below are stored as their mean.
    here.assign(columns * rows * rays / 4, {});
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        for (int ray = 0; ray < rays; ++ray) {
          Light seen = {0, 0, 0, 1};
          for (int step = start; step < start + steps && seen.clear > 0; ++step) {
            const float x = (column + 0.5f) * spacing + across[ray] * step;
            const float y = (row + 0.5f) * spacing + down[ray] * step;
            if (x < 0 || y < 0 || x >= width || y >= height) break;
            const Light& block = blocks[static_cast<int>(y) * width + static_cast<int>(x)];
            add(seen, block, seen.clear);
            seen.clear *= block.clear;
          }
          for (int corner = 0; columns_above && seen.clear > 0 && corner < 4; ++corner) {
            const int dx = corner & 1, dy = corner >> 1;
            const int x = std::clamp(((column - 1) >> 1) + dx, 0, columns_above - 1);
            const int y = std::clamp(((row - 1) >> 1) + dy, 0, rows_above - 1);
            const float weight = (dx == column % 2 ? 0.25f : 0.75f) * (dy == row % 2 ? 0.25f : 0.75f);
            add(seen, above[(y * columns_above + x) * rays + ray], seen.clear * weight);
          }
          add(here[((row * columns + column) * rays + ray) / 4], seen, 0.25f);
        }
      }
    }
    std::swap(above, here);
    columns_above = columns;
    rows_above = rows;
  }
  std::copy(above.begin(), above.end(), result);
}
