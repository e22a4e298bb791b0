// One pillar's triangles, and their welding into a mesh.
#pragma once

#include <cstdint>
#include <span>

#include "diorama/buffer.hpp"
#include "diorama/lattice.hpp"

namespace pixelcore::diorama {

// A transition face is a part of the top that joins two levels of detail.
enum FaceRole : std::uint8_t { kTop, kWall, kFloor, kTransition };

struct Patch {
  Buffer<Vec3> vertices;
  Buffer<std::uint8_t> shared;  // For each vertex, whether it may have a duplicate.
  Buffer<Face> faces;
  Buffer<std::uint8_t> roles;

  void clear() {
    vertices.clear();
    shared.clear();
    faces.clear();
    roles.clear();
  }

  int add_vertex(Vec3 position, bool is_shared) {
    vertices.push(position);
    shared.push(is_shared);
    return int(vertices.size()) - 1;
  }

  void add_face(Face face, FaceRole role) {
    faces.push(face);
    roles.push(role);
  }

  void add_fan(std::span<const int> polygon, FaceRole role) {
    for (std::size_t at = 2; at < polygon.size(); ++at) {
      add_face({polygon[0], polygon[at - 1], polygon[at]}, role);
    }
  }
};

struct PatchView {
  std::span<const Vec3> vertices;
  std::span<const std::uint8_t> shared;
  std::span<const Face> faces;
};

bool indices_within(std::span<const int> indices, std::size_t count);

// Joins patches, merging shared vertices that are at exactly the same place. The outputs must have
// room for all the patches' vertices and faces. Returns how many vertices are left.
std::size_t weld(std::span<const PatchView> patches, std::span<Vec3> vertices,
                 std::span<Face> faces);

// Unit normals, smooth over the top surface, and zero for vertices that are not on it.
void top_normals(std::span<const Vec3> vertices, std::span<const Face> faces,
                 std::span<const std::uint8_t> roles, std::span<Vec3> normals);

}  // namespace pixelcore::diorama
