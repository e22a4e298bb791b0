// One tick of the field. Tiles that do not touch cannot affect each other, so each group of them is
// a patch of its own, and the work follows the awake tiles and not the window.
#include <cmath>

#include "fluids/stages.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

// The indices of the awake tiles, in groups that touch at their sides.
std::vector<std::vector<int>> touching(std::span<const FieldTile> tiles) {
  std::vector<Run> runs;
  for (const FieldTile& tile : tiles) {
    if (tile.timer <= 0) continue;
    if (runs.empty() || runs.back().y != tile.row || runs.back().right != tile.column) {
      runs.push_back({tile.row, tile.column, tile.column, 0, 0});
    }
    ++runs.back().right;
  }
  std::vector<std::vector<int>> groups(group_runs(runs));
  int n = 0;
  for (const Run& run : runs) {
    while (tiles[n].timer <= 0) ++n;
    for (int column = run.left; column < run.right; ++column) groups[run.group].push_back(n++);
  }
  return groups;
}

std::vector<Spot> places_of(std::span<const FieldTile> tiles, std::span<const int> group) {
  std::vector<Spot> places;
  for (const int n : group) places.push_back({tiles[n].column, tiles[n].row});
  return places;
}

// Calls `visit(n, block)` with each block's place in the tile and in the field.
template <class Visit>
void for_each_block_of(const Patch& patch, const FieldTile& tile, Visit visit) {
  const std::ptrdiff_t corner = patch.block_at(tile.column * kTile, tile.row * kTile);
  for (int row = 0; row < kBlocks; ++row) {
    for (int column = 0; column < kBlocks; ++column) {
      visit(row * kBlocks + column, corner + row * patch.field.pitch + column);
    }
  }
}

void load(Patch& patch, const FieldTile& tile) {
  Field& field = patch.field;
  for_each_block_of(patch, tile, [&](int n, std::ptrdiff_t block) {
    field.faces[0].velocity[block] = tile.u[n];
    field.faces[1].velocity[block] = tile.v[n];
    field.pressure[block] = tile.pressure[n];
  });
}

void load(Patch& patch, Fraction fraction) {
  if (!patch.covers(fraction.x, fraction.y)) return;
  std::uint8_t& byte = patch.at(fraction.x, fraction.y);
  if (byte == kWall) return;
  byte = static_cast<std::uint8_t>((byte & kWetBit) |
                                   (1 + std::clamp(level_of(byte) + fraction.excess, 0, kFull)));
}

// Adds the wet cells at which the field's liquid meets other liquid: at a sleeping tile, or at the
// root of a film. The simple rules would otherwise level pools right through the field.
void seal_off(const Patch& patch, std::span<const Spot> tiles, std::vector<Spot>& skin) {
  for (const Spot tile : tiles) {
    for (const Spot side : kSides) {
      const Spot next{tile.x + side.x, tile.y + side.y};
      if (!patch.cells.tiles.contains(next.x, next.y) ||
          std::ranges::binary_search(tiles, next, reads_before))
        continue;
      for (int n = 0; n < kTile; ++n) {
        const auto along = [&](int way) { return way ? (way > 0) * (kTile - 1) : n; };
        const int x = tile.x * kTile + along(side.x), y = tile.y * kTile + along(side.y);
        if (patch.is_wet(x, y) &&
            patch.cells.is_liquid(patch.cells.index(x + side.x, y + side.y)) &&
            patch.is_near({x, y})) {
          skin.push_back({x, y});
        }
      }
    }
  }
  for (const Run& run : patch.runs) {
    if (!patch.is_deep[run.group]) continue;
    for (int x = run.left; x < run.right; x = (x | (kBlock - 1)) + 1) {
      if (patch.field.distance[patch.block_at(x, run.y)] != kHeldDistance) continue;
      for (int column = x; column <= std::min(x | (kBlock - 1), run.right - 1); ++column) {
        if (patch.is_wet(column, run.y)) skin.push_back({column, run.y});
      }
    }
  }
}

Activity store(const Patch& patch, FieldTile& tile) {
  const Field& field = patch.field;
  Activity activity{};
  for_each_block_of(patch, tile, [&](int n, std::ptrdiff_t block) {
    tile.u[n] = static_cast<std::int16_t>(field.faces[0].velocity[block]);
    tile.v[n] = static_cast<std::int16_t>(field.faces[1].velocity[block]);
  });
  for_each_block_of(patch, tile,
                    [&](int n, std::ptrdiff_t block) { tile.pressure[n] = field.pressure[block]; });
  std::array<std::uint8_t, kBlocks * kBlocks> liquid;
  for_each_block_of(patch, tile,
                    [&](int n, std::ptrdiff_t block) { liquid[n] = !field.distance[block]; });
  for (int n = 0; n < kBlocks * kBlocks; ++n) {
    // Other blocks have no pressure already.
    const bool slight = liquid[n] & (std::abs(tile.pressure[n]) < kLeastPressure);
    tile.pressure[n] = slight ? kLeastPressure : tile.pressure[n];
    activity.blocks += liquid[n];
    activity.speed += liquid[n] * (std::abs(tile.u[n]) + std::abs(tile.v[n]));
  }
  for (int y = tile.row * kTile; y < (tile.row + 1) * kTile; ++y) {
    const std::uint8_t* bytes = &patch.at(tile.column * kTile, y);
    std::uint8_t wet = 0;
    for (int x = 0; x < kTile; ++x) wet += bytes[x] >> 7;
    activity.volume += wet;
  }
  return activity;
}

}  // namespace

Stepped step(const Cells& cells, std::int64_t tick, std::span<FieldTile> tiles,
             std::span<const Fraction> fractions, const Stirrers& stirrers) {
  Stepped stepped;
  stepped.activity.resize(tiles.size());
  stepped.currents.resize(stirrers.movers.size());
  for (const std::vector<int>& group : touching(tiles)) {
    const std::vector<Spot> places = places_of(tiles, group);
    Patch patch(cells, places);
    for (const int n : group) load(patch, tiles[n]);
    for (const Fraction fraction : fractions) load(patch, fraction);

    lay_out_blocks(patch, std::ranges::any_of(group, [&](int n) { return tiles[n].volume < 0; }));
    std::vector<Spot> skin = shed_spray(patch, tick, stepped.thrown);
    stir(patch, stirrers, stepped.currents);
    patch.field.extend();
    patch.field.advect();
    patch.field.press(kSubstepGravity);
    patch.field.extend();
    const std::vector<Carrier> carriers = find_carriers(patch);
    carry_unlike(patch, carriers, tick);
    skin = move_surface(patch, skin, carriers, stepped.fractions);
    sink_through(patch, tick, skin);
    seal_off(patch, places, skin);

    stepped.skin.insert(stepped.skin.end(), skin.begin(), skin.end());
    with_widest_vectors(cells.vectors, [&] {
      for (const int n : group) stepped.activity[n] = store(patch, tiles[n]);
    });
  }
  return stepped;
}

void read_flow(const Cells& cells, std::span<const FieldTile> tiles, Spot corner,
               View2D<Velocity> flow) {
  for (const std::vector<int>& group : touching(tiles)) {
    Patch patch(cells, places_of(tiles, group));
    for (const int n : group) load(patch, tiles[n]);
    for (const Run& run : patch.runs) {
      if (run.y < corner.y || run.y >= corner.y + flow.height) continue;
      for (int x = std::max(run.left, corner.x); x < std::min(run.right, corner.x + flow.width);
           ++x) {
        flow.at(x - corner.x, run.y - corner.y) = patch.velocity_at({x, run.y});
      }
    }
  }
}

}  // namespace pixelcore::fluids
