#include "batch/bench.hpp"

#include <cstring>
#include <utility>

#include "grid/widest.hpp"

namespace pixelcore::batch {
namespace {

// Rows of a plane, from some cell rightward and down.
struct Strip {
  std::uint8_t* first;
  std::ptrdiff_t pitch;  // in bytes
};

Strip rows_from(Planes& planes, Layout layout, Plane plane, Spot at) {
  const int bytes = kCellBytes[plane];
  return {layout.corner(planes, plane) + (at.y * layout.stride + at.x) * bytes,
          layout.stride * bytes};
}

// `bytes` is a multiple of a tile's width.
void copy_rows(Strip from, Strip to, int bytes, int rows) {
  const auto copy = [&](auto length) {
    for (int y = 0; y < rows; ++y) {
      std::memcpy(to.first + y * to.pitch, from.first + y * from.pitch, length);
    }
  };
  // With a length that is known here, a row takes a few instructions and no call.
  if (bytes == kTile) return copy(std::integral_constant<std::size_t, kTile>{});
  if (bytes == 2 * kTile) return copy(std::integral_constant<std::size_t, 2 * kTile>{});
  copy(static_cast<std::size_t>(bytes));
}

// Calls `visit(kept, live)` for each value of a tile's wind.
template <class Tile, class Visit>
void for_each_value(const air::Wind& wind, Tile& tile, Visit visit) {
  const std::ptrdiff_t corner = wind.block_at(tile.column * kTile, tile.row * kTile);
  for (int layer = 0; layer < kKeptLayers; ++layer) {
    for (int y = 0; y < air::kBlocks; ++y) {
      float* const row = wind[layer] + corner + y * wind.pitch();
      for (int x = 0; x < air::kBlocks; ++x) visit(tile.blocks[layer][y][x], row[x]);
    }
  }
}

}  // namespace

Bench::Bench(const Kit& kit)
    : cells(kit.cells),
      kit_(kit),
      layout_(Layout::with_border(kit.cells)),
      slab_(kit.layout.has_border() ? 0 : 1, layout_.size, kit.tiles()),
      planes_(slab_.planes()),
      trues_(new bool[kit.cells.width]) {
  std::fill_n(trues_.get(), cells.width, true);
  if (!kit.layout.has_border()) {
    planes_ = blank_planes(cells, layout_);
    is_warm_.resize(kit.tiles());
  }
  if (!kit.is_dynamic()) return;
  const int columns = cells.tiles.width * air::kBlocks + 2;
  const int rows = cells.tiles.height * air::kBlocks + 2;
  pieces_.resize(static_cast<std::size_t>(columns) * rows);
  layers_.resize(air::kLayers * pieces_.size());
  timers_.resize(kit.tiles());
  wind = {layers_.data(), {pieces_.data(), columns, rows, columns}, kit.by_tile(timers_)};
}

void Bench::open(World& world) {
  holds_copy_ = false;
  point_at(world.state.planes, kit_.layout);
  if (kit_.layout.keeps_band(kMemory)) memory = nullptr;
  if (kit_.layout.keeps_band(kCharge)) cells.charge = nullptr;
  cells.tiles = kit_.by_tile(world.marks);
  cells.seed = world.state.seed;
}

void Bench::load(World& world) {
  open(world);
  if (kit_.is_dynamic()) load_wind(world);
  if (kit_.layout.has_border()) return;
  for (const Plane plane : {kMemory, kCharge}) {
    if (planes_[plane].empty() && !world.state.planes[plane].empty()) layout_.clear(planes_, plane);
  }
  with_widest_vectors(cells.vectors, [&] { copy_in(world); });
  holds_copy_ = true;
  point_at(planes_, layout_);
  if (world.state.planes[kMemory].empty()) memory = nullptr;
  if (world.state.planes[kCharge].empty()) cells.charge = nullptr;
}

void Bench::unload(World& world) {
  if (kit_.is_dynamic()) unload_wind(world);
  if (holds_copy_) with_widest_vectors(cells.vectors, [&] { copy_out(world); });
}

void Bench::add_plane(World& world, Plane plane) {
  Planes& planes = holds_copy_ ? planes_ : world.state.planes;
  layout_.clear(planes, plane);
  if (holds_copy_) band_out(world.state, plane);
  std::uint8_t* const corner = layout_.corner(planes, plane);
  if (plane == kCharge) cells.charge = corner;
  if (plane == kMemory) memory = reinterpret_cast<std::uint16_t*>(corner);
}

std::uint8_t* Bench::circuit_flags() {
  circuit_flags_.resize(layout_.size);
  return circuit_flags_.data();
}

void Bench::point_at(Planes& planes, Layout layout) {
  cells.stride = layout.stride;
  cells.material = layout.corner(planes, kMaterial);
  cells.look = layout.corner(planes, kLook);
  cells.rank = layout.corner<std::int8_t>(planes, kRank);
  cells.motion = layout.corner(planes, kMotion);
  cells.heat = layout.corner<std::int16_t>(planes, kHeat);
  cells.charge = layout.corner(planes, kCharge);
  memory = layout.corner<std::uint16_t>(planes, kMemory);
}

void Bench::copy_in(World& world) {
  Planes& stored = world.state.planes;
  for (const Plane plane : {kMaterial, kLook, kRank, kMotion}) {
    copy_rows(rows_from(stored, kit_.layout, plane, {}), rows_from(planes_, layout_, plane, {}),
              kit_.layout.row_bytes(plane), cells.height);
  }
  for (const Plane plane : {kMemory, kCharge}) {
    if (!stored[plane].empty()) band_in(world.state, plane);
  }
  // Most tiles have no heat, and their marks say so.
  for (int tile = 0; tile < kit_.tiles(); ++tile) {
    world.marks[tile] &= ~kUnsaved;
    const bool warm = world.marks[tile] & kWarm;
    if (!(std::exchange(is_warm_[tile], warm) || warm)) continue;
    const Spot at{tile % cells.tiles.width * kTile, tile / cells.tiles.width * kTile};
    static std::uint8_t cold[2 * kTile];
    copy_rows(warm ? rows_from(stored, kit_.layout, kHeat, at) : Strip{cold, 0},
              rows_from(planes_, layout_, kHeat, at), 2 * kTile,
              std::min(kTile, cells.height - at.y));
  }
}

// Only the tiles that have changed go back.
void Bench::copy_out(World& world) {
  Planes& stored = world.state.planes;
  for (int tile = 0; tile < kit_.tiles(); ++tile) {
    if (!(world.marks[tile] & kUnsaved)) continue;
    is_warm_[tile] |= (world.marks[tile] & kWarm) != 0;
    const Spot at{tile % cells.tiles.width * kTile, tile / cells.tiles.width * kTile};
    for (const Plane plane : {kMaterial, kLook, kRank, kMotion, kHeat}) {
      if (plane == kHeat && !is_warm_[tile]) continue;
      copy_rows(rows_from(planes_, layout_, plane, at), rows_from(stored, kit_.layout, plane, at),
                kTile * kCellBytes[plane], std::min(kTile, cells.height - at.y));
    }
  }
  for (const Plane plane : {kMemory, kCharge}) {
    if (!stored[plane].empty()) band_out(world.state, plane);
  }
}

void Bench::band_in(State& state, Plane plane) {
  std::memset(planes_[plane].data(), 0, planes_[plane].size());
  copy_rows(rows_from(state.planes, kit_.layout, plane, {}),
            rows_from(planes_, layout_, plane, {0, state.band_tops[plane]}),
            kit_.layout.row_bytes(plane), kit_.layout.band_rows(state.planes, plane));
}

// A band keeps at least one row, since an empty plane is one that the world has never needed.
void Bench::band_out(State& state, Plane plane) {
  const int bytes = kit_.layout.row_bytes(plane);
  const auto is_blank = [&](int y) {
    const std::uint8_t* const row = rows_from(planes_, layout_, plane, {0, y}).first;
    std::uint8_t any = 0;
    for (int n = 0; n < bytes; ++n) any |= row[n];
    return !any;
  };
  int top = 0, end = cells.height;
  while (end - top > 1 && is_blank(top)) ++top;
  while (end - top > 1 && is_blank(end - 1)) --end;
  auto& band = state.planes[plane];
  band.resize(static_cast<std::size_t>(end - top) * bytes);
  band.shrink_to_fit();
  state.band_tops[plane] = top;
  copy_rows(rows_from(planes_, layout_, plane, {0, top}), {band.data(), bytes}, bytes, end - top);
}

void Bench::load_wind(const World& world) {
  for (const WindTile& tile : world.state.wind) {
    wind.timers.at(tile.column, tile.row) = static_cast<std::uint8_t>(tile.timer);
    for_each_value(wind, tile, [](std::int16_t kept, float& live) { live = kept; });
  }
  blowing = !world.state.wind.empty();
}

// It leaves the bench's wind asleep everywhere, for the next world.
void Bench::unload_wind(World& world) {
  std::vector<WindTile>& tiles = world.state.wind;
  tiles.clear();
  for (std::int16_t row = 0; row < wind.timers.height; ++row) {
    for (std::int16_t column = 0; column < wind.timers.width; ++column) {
      const std::uint8_t timer = std::exchange(wind.timers.at(column, row), 0);
      if (!timer) continue;
      tiles.push_back({column, row, timer, {}});
      for_each_value(wind, tiles.back(), [](std::int16_t& kept, float live) {
        kept = static_cast<std::int16_t>(live);
      });
      air::put_to_sleep(wind, {column, row});
    }
  }
}

}  // namespace pixelcore::batch
