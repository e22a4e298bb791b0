#include "diorama/geology.hpp"

#include <tuple>

#include "diorama/noise.hpp"
#include "diorama/vector.hpp"

namespace pixelcore::diorama {
namespace {

enum Cover : std::uint8_t { kGrass, kMeadow, kSand, kSnow, kDirt };

GeologyColumn mix(GeologyColumn a, GeologyColumn b, float t) {
  return {a.surface + (b.surface - a.surface) * t, a.levelness + (b.levelness - a.levelness) * t,
          a.fold + (b.fold - a.fold) * t, a.fray + (b.fray - a.fray) * t};
}

GeologyColumn bilinear(View2D<const GeologyColumn> columns, float x, float z) {
  const int i = floor_within(x, 0, columns.width - 2), k = floor_within(z, 0, columns.height - 2);
  return mix(mix(columns.at(i, k), columns.at(i + 1, k), x - float(i)),
             mix(columns.at(i, k + 1), columns.at(i + 1, k + 1), x - float(i)), z - float(k));
}

std::pair<std::uint8_t, std::int8_t> classify_point(const Geology& geology, Vec3 point, float up) {
  const auto [x, y, z] = point;
  const auto [surface, levelness, fold, fray] = bilinear(geology.columns, x, z);
  const float depth = surface - y;
  const bool cut = up == 0;
  const float level = cut ? levelness : up;
  const auto cell = [](float at) { return floor_within(at, 0, 1024); };
  const std::uint32_t bits = hash_cell(cell(x), cell(y), cell(z), geology.seed);
  const float grain = float(bits & 255) / 256;
  const int speck = bits >> 8 & 255;

  const bool sandy = surface + fray * 1.5f < geology.sand_line;
  const bool alpine = surface + fray * 5 > geology.tree_line;
  const bool snowy = surface + fray * 5 > geology.snow_line;
  const bool holds = level + fray * 0.1f > (snowy ? 0.45f : alpine ? 0.9f : 0.68f);
  // Seen from above, cover reaches deeper, since a coarse mesh strays from the true surface.
  const bool covered = holds && depth < (cut ? 1.25f + grain : 3);

  std::uint8_t deposit;
  if (y < 1) {
    deposit = geology.strata.front();
  } else if (covered) {
    deposit = snowy ? kSnow : sandy ? kSand : fray + grain * 0.2f > 0.22f ? kMeadow : kGrass;
  } else if (cut && !alpine && level > 0.6f && depth < level * 5 + fray * 2) {
    deposit = kDirt;
  } else {
    // The floor is flat, so folds die away towards it.
    const float folded = y + fold * std::min(y / 8, 1.0f) + grain * 0.4f;
    deposit = geology.strata[floor_within(folded, 0, int(geology.strata.size()) - 1)];
  }

  int shade = (speck < 4) - (speck > (fray < -0.1f ? 236 : 252));  // Tufts and pebbles.
  if (!cut && depth > 3) {
    shade = depth > 7 ? -2 : -1;  // Caves and pits.
  } else if (cut && holds && !covered && depth < 2.25f + grain) {
    shade = -1;  // The turf's shadow.
  } else if (covered && snowy) {
    shade = 0;
  }
  return {deposit, std::int8_t(shade)};
}

}  // namespace

void classify(const Geology& geology, std::span<const Vec3> points, std::span<const Vec3> normals,
              std::span<std::uint8_t> deposits, std::span<std::int8_t> shades) {
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (normals[at] == Vec3{}) {
      deposits[at] = 0;
      shades[at] = 0;
    } else {
      std::tie(deposits[at], shades[at]) = classify_point(geology, points[at], normals[at][1]);
    }
  }
}

}  // namespace pixelcore::diorama
