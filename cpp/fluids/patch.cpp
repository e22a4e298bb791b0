#include "fluids/patch.hpp"

#include <bit>

#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

// More gas than this is open space, which the liquid's surface may close in on. Under a
// ceiling it takes less, since that may be the room above the liquid in a small vessel.
constexpr int kLargestBubble = 256, kLargestUnderCeiling = 48;

constexpr unsigned kWholeBlock = 0xFFFF;

int first_column(std::span<const Spot> tiles) { return std::ranges::min(tiles, {}, &Spot::x).x; }
int last_column(std::span<const Spot> tiles) { return std::ranges::max(tiles, {}, &Spot::x).x; }

}  // namespace

Patch::Patch(const Cells& all, std::span<const Spot> tiles)
    : cells(all),
      stretches(stretches_of(tiles)),
      left_(first_column(tiles) * kTile - kBlock),
      top_(tiles.front().y * kTile - kBlock),
      width_((last_column(tiles) + 1) * kTile + kBlock - left_),
      height_((tiles.back().y + 1) * kTile + kBlock - top_),
      bytes_(static_cast<std::size_t>(width_) * height_),
      field(width_ / kBlock, height_ / kBlock),
      pieces(field.pressure.size()) {
  field.threads = cells.threads;
  field.vectors = cells.vectors;
  with_widest_vectors(cells.vectors, [&] { sort_cells(); });
  find_pieces();
  int groups = find_runs();
  has_bubbles = wet_bubbles(groups);
  if (has_bubbles) groups = find_runs();
  std::erase_if(runs, [](const Run& run) { return run.value != kWet; });
  is_deep.resize(groups);
}

void Patch::sort_cells() {
  std::vector<std::uint8_t> thick;
  for (int id = 0; id < cells.rules.count; ++id) {
    const Rule& rule = cells.rules[id];
    if (rule.state == kLiquid && !is_runny(rule)) thick.push_back(static_cast<std::uint8_t>(id));
  }
  const std::int8_t top_gas = cells.rules.top_gas_rank;
  for_each_row(cells, stretches, [&](int y, int left, int right) {
    const auto first = cells.index(left, y);
    const std::int8_t* ranks = cells.rank + first;
    const std::uint8_t *motions = cells.motion + first, *ids = cells.material + first;
    std::uint8_t* const __restrict bytes = &at(left, y);
    const int count = right - left;
    for (int n = 0; n < count; ++n) {
      const std::uint8_t heavy = motions[n] & kFluid ? kWet : kWall;
      bytes[n] = ranks[n] <= top_gas ? kDry : heavy;
    }
    for (const std::uint8_t id : thick) {
      for (int n = 0; n < count; ++n) bytes[n] &= ids[n] == id ? kWall : 0xFF;
    }
    const auto is_loose = [=](std::ptrdiff_t n) {
      return (ranks[n] < kTerrain) & !(motions[n] & kAtRest);
    };
    for_each_where(0, count, is_loose, [&](int n) {
      for (const Spot side : kSides) {
        if (is_runny(cells.rules[ids[n + cells.index(side.x, side.y)]])) bytes[n] = kWet;
      }
    });
  });
}

int Patch::find_runs() {
  runs.clear();
  for_each_row(cells, stretches, [&](int y, int left, int right) {
    add_runs(runs, &at(left, y), y, left, right, [](std::uint8_t byte) { return byte != kWall; });
  });
  return group_runs(runs);
}

// Makes the small pockets of gas in the liquid wet, and says whether there were any.
bool Patch::wet_bubbles(int groups) {
  struct Pocket {
    int cells = 0;
    bool touches_liquid = false, is_open = false;
  };
  std::vector<Pocket> pockets(groups);
  for (const Run& run : runs) pockets[run.group].cells += run.right - run.left;
  for (const Run& run : runs) {
    Pocket& pocket = pockets[run.group];
    if (run.value != kDry || pocket.cells > kLargestBubble) continue;
    for (int x = run.left; x < run.right; ++x) {
      for (const Spot side : kSides) {
        const std::uint8_t byte = at(x + side.x, run.y + side.y);
        pocket.touches_liquid |= byte == kWet;
        if (byte != kWall) continue;
        // Beside a body, a pocket is the room that the body has just left.
        const auto i = cells.index(x + side.x, run.y + side.y);
        pocket.is_open |= cells.is_gas(i) || cells.rank[i] == kBody ||
                          (side.y < 0 && pocket.cells > kLargestUnderCeiling);
      }
    }
  }
  bool found = false;
  for (const Run& run : runs) {
    if (!pockets[run.group].touches_liquid || pockets[run.group].is_open) continue;
    std::fill_n(&at(run.left, run.y), run.right - run.left, kWet);
    found = true;
  }
  return found;
}

unsigned Patch::largest_piece(int x, int y) const {
  unsigned open = 0;
  for (int n = 0; n < 16; ++n) open |= unsigned{at(x + n % 4, y + n / 4) != kWall} << n;
  return largest_piece_of(open);
}

void Patch::find_pieces() {
  for_each_block([&](std::ptrdiff_t block, int x, int y) {
    const unsigned whole = at(x, y) == kWall ? 0 : kWholeBlock;
    const unsigned piece = is_uniform(&at(x, y), width_) ? whole : largest_piece(x, y);
    pieces[block] = static_cast<std::uint16_t>(piece);
    const unsigned columns = piece & pieces[block - field.pitch] >> 12;
    field.faces[0].lanes[block] = rows_into(block) * 0x1111 >> 12 & 7;  // the sum of its four bits
    field.faces[1].lanes[block] =
        static_cast<std::uint8_t>(columns == 0xF ? kBlock : std::popcount(columns));
  });
}

std::optional<Spot> Patch::way_home(Spot cell) const {
  for (const Spot side : kSides) {
    for (int n = 1; n < kBlock; ++n) {
      const int x = cell.x + n * side.x, y = cell.y + n * side.y;
      if (at(x, y) == kWall) break;
      if (is_in_piece(x, y)) return Spot{x, y};
    }
  }
  return {};
}

Velocity Patch::velocity_at(Spot cell) const {
  const auto home = home_of(cell);
  if (!home) return {0, 0};
  const std::ptrdiff_t block = block_at(home->x, home->y);
  // In eighths of a block, from its corner.
  const int place[] = {2 * (home->x & 3) + 1, 2 * (home->y & 3) + 1};
  const auto component = [&](int axis) {
    const Faces& own = field.faces[axis];
    const auto in_block = [&](std::ptrdiff_t i) {
      return static_cast<int>(own.velocity[i]) * (8 - place[axis]) +
             static_cast<int>(own.velocity[i + own.along]) * place[axis];
    };
    const int aside = place[1 - axis] - 4;
    const bool joined = field.faces[1 - axis].lanes[aside < 0 ? block : block + own.across];
    const int share = joined ? std::abs(aside) : 0;
    const std::ptrdiff_t beside = aside < 0 ? block - own.across : block + own.across;
    return (in_block(block) * (8 - share) + in_block(joined ? beside : block) * share) / 64;
  };
  return {component(0), component(1)};
}

int Patch::pool_of(Spot cell) const {
  return std::ranges::partition_point(runs,
                                      [&](const Run& run) {
                                        return run.y < cell.y ||
                                               (run.y == cell.y && run.right <= cell.x);
                                      })
      ->group;
}

bool Patch::is_near(Spot cell) const {
  const auto home = home_of(cell);
  return home && field.distance[block_at(home->x, home->y)] <= kHeldDistance;
}

std::vector<Spot> Patch::skin() const {
  std::vector<Spot> found;
  with_widest_vectors(cells.vectors, [&] {
    for_each_row(cells, stretches, [&](int y, int left, int right) {
      // As a signed byte, a wet cell is below zero and a dry one above.
      const auto* bytes = reinterpret_cast<const std::int8_t*>(&at(left, y));
      const auto is_at_edge = [bytes, down = std::ptrdiff_t{width_}](std::ptrdiff_t n) {
        return (bytes[n] < 0) & ((bytes[n - 1] > 0) | (bytes[n + 1] > 0) | (bytes[n - down] > 0) |
                                 (bytes[n + down] > 0));
      };
      for_each_where(0, right - left, is_at_edge, [&](int n) { found.push_back({left + n, y}); });
    });
  });
  return found;
}

}  // namespace pixelcore::fluids
