#include "diorama/patch.hpp"

#include <bit>
#include <vector>

#include "diorama/vector.hpp"

namespace pixelcore::diorama {
namespace {

std::size_t hash(Vec3 position) {
  std::uint64_t bits = 0;
  for (const float value : position) {
    bits = (bits ^ bits >> 29 ^ std::bit_cast<std::uint32_t>(value)) * 0x9E3779B97F4A7C15u;
  }
  return std::size_t(bits >> 32);
}

}  // namespace

bool indices_within(std::span<const int> indices, std::size_t count) {
  const auto limit = unsigned(std::min<std::size_t>(count, INT32_MAX));
  unsigned outside = 0;
  for (const int index : indices) outside |= unsigned(index) >= limit;
  return !outside;
}

std::size_t weld(std::span<const PatchView> patches, std::span<Vec3> vertices,
                 std::span<Face> faces) {
  std::size_t shared = 0;
  for (const PatchView& patch : patches) {
    for (const std::uint8_t flag : patch.shared) shared += flag != 0;
  }
  std::vector<int> table(std::bit_ceil(2 * shared + 1), -1), renamed;
  const std::size_t mask = table.size() - 1;

  int count = 0;
  auto out = faces.begin();
  for (const PatchView& patch : patches) {
    renamed.resize(patch.vertices.size());
    for (std::size_t at = 0; at < patch.vertices.size(); ++at) {
      const Vec3 position = patch.vertices[at];
      int id = count;
      if (patch.shared[at]) {
        std::size_t slot = hash(position) & mask;
        while (table[slot] >= 0 && vertices[table[slot]] != position) slot = (slot + 1) & mask;
        if (table[slot] < 0) table[slot] = count;
        id = table[slot];
      }
      if (id == count) vertices[count++] = position;
      renamed[at] = id;
    }
    for (const auto& [a, b, c] : patch.faces) *out++ = {renamed[a], renamed[b], renamed[c]};
  }
  return std::size_t(count);
}

void top_normals(std::span<const Vec3> vertices, std::span<const Face> faces,
                 std::span<const std::uint8_t> roles, std::span<Vec3> normals) {
  std::fill(normals.begin(), normals.end(), Vec3{});
  for (std::size_t at = 0; at < faces.size(); ++at) {
    if (roles[at] == kWall || roles[at] == kFloor) continue;
    const Face& face = faces[at];
    const Vec3 area = area_vector(vertices[face[0]], vertices[face[1]], vertices[face[2]]);
    for (const int vertex : face) {
      for (int axis = 0; axis < 3; ++axis) normals[vertex][axis] += area[axis];
    }
  }
  for (Vec3& normal : normals) normal = unit(normal);
}

}  // namespace pixelcore::diorama
