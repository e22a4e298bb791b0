// Each job writes sheets or rows of its own, so threads cannot change the result.
#include "rendering/shine.hpp"

#include <vector>

#include "rendering/levels.hpp"

namespace pixelcore::rendering {
namespace {

constexpr int kSheetsOfCourse = 14;

// A course, and the light that comes along it from matter and from beacons.
struct Half {
  Course course;
  Sheets emitted, beamed;
};

int stride_of(int width) { return (width + kLanes - 1) / kLanes * kLanes + 2 * kMargin; }

Half lay_out(Level*& free, int width, int height) {
  const auto take = [&] {
    const Sheet sheet = {free + kMargin, width, height, stride_of(width)};
    free += sheet.stride * height;
    return sheet;
  };
  const auto three = [&] { return Sheets{take(), take(), take()}; };
  return {{three(), three(), take(), take(), {}, {}, 0}, three(), three()};
}

// Light that slants must pass a block both ways. Where two blocks touch only at a corner between
// two that are more closed, as on a diagonal wall, it is held to what those let through.
void find_slants(const Sheet& open_x, const Sheet& open_y, const Sheet& slant) {
  const int width = slant.width;
  std::vector<Level> lines(3 * (width + 2), kWhole);
  const auto line = [&](int y) { return &lines[(y + 3) % 3 * (width + 2) + 1]; };
  for (int y = -1; y < slant.height; ++y) {
    Level* below = line(y + 1);
    if (y + 1 == slant.height) {
      std::fill_n(below, width, kWhole);
    } else {
      const Level *across = open_x.row(y + 1), *down = open_y.row(y + 1);
      for (int x = 0; x < width; ++x) below[x] = std::min(across[x], down[x]);
    }
    if (y < 0) continue;
    const Level* own = line(y);
    Level* __restrict result = slant.row(y);
    std::copy_n(own, width, result);
    for (const Level* other : {line(y - 1), below}) {
      for (const int side : {-1, 1}) {
        for (int x = 0; x < width; ++x) {
          const Level beside = own[x + side], ahead = other[x], gap = std::max(beside, ahead);
          const Level limit = other[x + side] > gap ? gap : kWhole, before = result[x];
          result[x] = std::min(before, limit);
        }
      }
    }
  }
}

void add_sparks(const Palette& palette, std::span<const Grain> grains, Area area,
                const Sheets& emission) {
  for (const Grain& grain : grains) {
    const int x = grain.x / (kSubcells * kBlock), y = grain.y / (kSubcells * kBlock);
    if (!area.columns.holds(x) || !area.rows.holds(y)) continue;
    const Rgba light = palette.light(grain);
    for (int c = 0; c < 3; ++c) {
      Level& level = emission[c].at(x - area.columns.first, y - area.rows.first);
      level = static_cast<Level>(std::min(level + light[c] * kEmissionGain / kBlock, kBrightest));
    }
  }
}

// A light that shares its block with a wall would be shut in. So its shadows start from the next
// block along an axis, if that is more open and no opaque cell lies on the way.
Spot out_of_wall(const Cells& cells, const Optics* optics, const Sheet& open, Spot cell,
                 Spot axis) {
  const auto open_at = [&](Spot at) { return open.at(at.x / kBlock, at.y / kBlock); };
  if (!cells.contains(cell.x, cell.y) || open_at(cell) > kWhole / 2) return cell;
  Spot best = cell;
  for (const int way : {-1, 1}) {
    for (Spot at = cell;;) {
      at = {at.x + way * axis.x, at.y + way * axis.y};
      if (!cells.contains(at.x, at.y) || optics[cells.material[cells.index(at.x, at.y)]].opaque) {
        break;
      }
      if (at.x / kBlock == cell.x / kBlock && at.y / kBlock == cell.y / kBlock) continue;
      if (open_at(at) > open_at(best)) best = at;
      break;
    }
  }
  return best;
}

Beacon beacon_of(const Cells& cells, const Optics* optics, const Medium& medium,
                 const PointLight& light, Area area) {
  Spot cell = {light.x >> 4, light.y >> 4};
  cell = out_of_wall(cells, optics, medium.open_y, cell, {0, 1});
  cell = out_of_wall(cells, optics, medium.open_x, cell, {1, 0});
  const Spot block = {cell.x >> 2, cell.y >> 2};
  return {{block.x - area.columns.first, block.y - area.rows.first},
          {light.x - block.x * kFineBlock - kFineBlock / 2,
           light.y - block.y * kFineBlock - kFineBlock / 2},
          light.radius,
          {light.colour[0], light.colour[1], light.colour[2]}};
}

}  // namespace

std::size_t workspace_size(int columns, int rows) {
  const auto upright = static_cast<std::size_t>(stride_of(columns)) * rows;
  return kSheetsOfCourse * (upright + static_cast<std::size_t>(stride_of(rows)) * columns);
}

void shine(const Cells& cells, const Palette& palette, const Optics* optics, const Medium& medium,
           std::span<const Grain> grains, std::span<const PointLight> lights, int strength,
           Area area, std::span<Level> workspace, const LightField& field, View2D<bool> changed) {
  const int width = area.columns.size(), height = area.rows.size();
  Level* free = workspace.data();
  std::array<Half, 2> halves = {lay_out(free, width, height), lay_out(free, height, width)};
  Half &upright = halves[0], &turned = halves[1];
  const Spot corner = {field.corner.x - area.columns.first, field.corner.y - area.rows.first};
  const Area view = {Span{corner.x, corner.x + field.blocks.width}.grown(2).within({0, width}),
                     Span{corner.y, corner.y + field.blocks.height}.grown(2).within({0, height})};
  upright.course.columns = turned.course.rows = view.columns;
  upright.course.rows = turned.course.columns = view.rows;
  upright.course.top = cells.top / kBlock + area.rows.first;
  turned.course.top = cells.left / kBlock + area.columns.first;

  const Sheet open_x = part_of(medium.open_x, area);
  for (int c = 0; c < 3; ++c) copy(part_of(medium.emission[c], area), upright.course.emission[c]);
  if (strength) add_sparks(palette, grains, area, upright.course.emission);
  in_parallel(cells, 4, [&](int c) {
    if (c == 3) {
      copy(part_of(medium.open_y, area), upright.course.straight);
      transpose(open_x, turned.course.straight);
      find_slants(open_x, upright.course.straight, upright.course.slant);
      transpose(upright.course.slant, turned.course.slant);
      for (const Half& half : halves) {
        fill_margins(half.course.straight, kWhole);
        fill_margins(half.course.slant, kWhole);
      }
      return;
    }
    copy(part_of(medium.tint[c], area), upright.course.tint[c]);
    transpose(upright.course.tint[c], turned.course.tint[c]);
    transpose(upright.course.emission[c], turned.course.emission[c]);
    for (const Half& half : halves) {
      fill_margins(half.course.tint[c], kWhole);
      fill_margins(half.course.emission[c], 0);
      clear_rows(half.emitted[c], half.course.rows);
      clear_rows(half.beamed[c], half.course.rows);
    }
  });

  std::array<std::vector<Beacon>, 2> beacons;
  for (const PointLight& light : lights) {
    const Beacon& one = beacons[0].emplace_back(beacon_of(cells, optics, medium, light, area));
    beacons[1].push_back(
        {{one.block.y, one.block.x}, {one.offset.y, one.offset.x}, one.radius, one.colour});
  }
  parallel_for(cells.threads, 8, [&](int job) {
    const int which = job / 4, channel = job % 4 - 1;
    const Half& half = halves[which];
    if (channel < 0) {
      sweep_beacons(half.course, cells.vectors, beacons[which], which == 0, half.beamed);
    } else if (strength) {
      sweep_emission(half.course, cells.vectors, channel, half.emitted[channel]);
    }
  });

  // The upright emission and tint have served, so their sheets take the light of the other course.
  const Sheets &emitted = upright.course.emission, &beamed = upright.course.tint;
  const Area turned_view = {view.rows, view.columns};
  in_parallel(cells, 3, [&](int c) {
    transpose(part_of(turned.emitted[c], turned_view), part_of(emitted[c], view));
    transpose(part_of(turned.beamed[c], turned_view), part_of(beamed[c], view));
  });
  const auto in_view = [&](const Sheets& three) {
    return Sheets{part_of(three[0], view), part_of(three[1], view), part_of(three[2], view)};
  };
  const Arrivals arrivals = {
      {in_view(upright.emitted), in_view(emitted)},
      {in_view(upright.beamed), in_view(beamed)},
      {area.columns.first + view.columns.first, area.rows.first + view.rows.first}};
  find_levels(cells, medium, arrivals, strength, field, changed);
}

}  // namespace pixelcore::rendering
