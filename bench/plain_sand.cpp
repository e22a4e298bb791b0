// A scalar baseline: falling sand as it is usually first written, with a byte for each cell.
// Grains and drops move one cell a tick. There is no heat, speed, pressure, chemistry or sleep.
#include <cstdint>
#include <utility>
#include <vector>

extern "C" void step_plain_sand(std::uint8_t* cells, int size, int tick) {
  constexpr std::uint8_t kWater = 1, kWall = 3;
  std::vector<std::uint8_t> arrived(size);
  std::uint64_t state = tick;
  for (std::uint8_t* row = cells + (size - 2) * size; row > cells; row -= size) {
    arrived.assign(size, 0);
    for (int n = 1; n + 1 < size; ++n) {
      const int x = tick % 2 ? n : size - 1 - n;
      const std::uint8_t weight = row[x];
      if (weight == 0 || weight == kWall || arrived[x]) continue;
      state = state * 6364136223846793005u + 1;
      const int way = state >> 63 ? 1 : -1;
      const int targets[] = {x + size, x + size + way, x + size - way, x + way, x - way};
      for (int option = 0; option < (weight == kWater ? 5 : 3); ++option) {
        if (row[targets[option]] >= weight) continue;
        std::swap(row[x], row[targets[option]]);
        if (option >= 3) arrived[targets[option]] = 1;
        break;
      }
    }
  }
}
