// What physics is told of a body, and what it tells back.
#include <cmath>

#include "bodies/kernels.hpp"

namespace pixelcore::bodies {

Weight weigh(const Cells& cells, const BodyArrays& arrays, const Body& body) {
  // Sums of density times 1, x, y and x² + y², where x and y count half cells from the centre.
  std::int64_t total = 0, along_x = 0, along_y = 0, spread = 0;
  std::array<std::int32_t, kMaxMaterials> tally{};
  std::uint8_t commonest = kAir;
  const Pixel* pixel = arrays.pixels_of(body);
  for (int row = 0; row < body.height; ++row, pixel += body.width) {
    const std::int64_t y = 2 * row + 1 - body.height;
    // A run of one material is summed at once.
    for (int left = 0, right = 0; left < body.width; left = right) {
      const std::uint8_t material = pixel[left].material;
      while (right < body.width && pixel[right].material == material) ++right;
      if (!material) continue;
      const std::int64_t count = right - left, x = left + right - body.width;
      const std::int64_t density = cells.rules[material].density;
      total += density * count;
      along_x += density * count * x;
      along_y += density * count * y;
      spread += density * (count * (x * x + y * y) + count * (count * count - 1) / 3);
      tally[material] += right - left;
      if (std::pair(tally[material], commonest) > std::pair(tally[commonest], material)) {
        commonest = material;
      }
    }
  }
  if (!total) return {};
  const auto [sum, x, y, squares] =
      std::array{static_cast<double>(total), static_cast<double>(along_x),
                 static_cast<double>(along_y), static_cast<double>(spread)};
  // Each pixel is a square, which adds a sixth of its mass.
  const double inertia = (squares * sum - x * x - y * y) / (4 * sum) + sum / 6;
  return {sum / 1000, {x / sum / 2, y / sum / 2}, inertia / 1000, commonest};
}

void reweigh(const Cells& cells, const BodyArrays& arrays, Rows rows) {
  for (const int row : rows) {
    Body& body = arrays.bodies[row];
    const Weight weight = weigh(cells, arrays, body);
    const double u = weight.center[0] - body.center[0], v = weight.center[1] - body.center[1];
    auto& [x, y, cos, sin, vx, vy, spin] = body.motion;
    if (u != 0 || v != 0) {
      vx -= spin * (u * sin + v * cos);
      vy += spin * (u * cos - v * sin);
    }
    body.mass = weight.mass;
    body.center = weight.center;
    body.inertia = weight.inertia;
    body.commonest = weight.commonest;
    body.wear = 0;
  }
}

Roll call_roll(const Cells& cells, const BodyArrays& arrays, Rows rows,
               std::span<const std::array<double, 2>> surfaces, double reach) {
  Roll roll;
  roll.entries.reserve(rows.size());
  const auto is_far = [reach](double place, int side) {
    return std::abs(place - side / 2.0) >= side / 2.0 + reach;
  };
  for (const int row : rows) {
    Body& body = arrays.bodies[row];
    if (is_far(body.motion[0], cells.width) || is_far(body.motion[1], cells.height)) {
      body.awake = false;
      roll.far.push_back(row);
      continue;
    }
    if (body.lid) roll.lids.push_back(static_cast<std::int32_t>(roll.entries.size()));
    const int commonest = body.wear ? weigh(cells, arrays, body).commonest : body.commonest;
    const auto [friction, bounce] = surfaces[commonest];
    const std::uint8_t kind = body.buried ? std::uint8_t{physics::kKinematic} : body.kind;
    roll.entries.push_back({body.id, body.motion, body.center, body.mass, body.inertia, friction,
                            bounce, 0, 0, kind, body.awake, false});
  }
  return roll;
}

void take_motions(const BodyArrays& arrays, std::span<const std::int64_t> ids,
                  std::span<const double> motions, std::span<const bool> awake) {
  auto body = arrays.bodies.begin();
  const auto end = arrays.bodies.end();
  for (std::size_t n = 0; n < ids.size() && body != end; ++n) {
    if (body->id != ids[n]) body = std::ranges::lower_bound(body, end, ids[n], {}, &Body::id);
    if (body == end || body->id != ids[n]) continue;
    std::copy_n(&motions[7 * n], 7, body->motion.begin());
    body++->awake = awake[n];
  }
}

}  // namespace pixelcore::bodies
