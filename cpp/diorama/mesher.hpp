// Transvoxel meshing of one pillar at a time.
//
// The field is read inside the box only, so it has no zero-crossing at a wall. The solid is closed
// as long as the lowest layer of samples is solid and the highest is not.
#pragma once

#include "diorama/cells.hpp"
#include "diorama/patch.hpp"
#include "diorama/pillar.hpp"

namespace pixelcore::diorama {

// Meshes regular cells. One of these serves many pillars, to reuse its buffers.
class RegularMesher {
 public:
  explicit RegularMesher(const Lattice& lattice) : lattice_(lattice) {}
  void add_cells(const Pillar& pillar, Patch& patch);

 private:
  struct Column {
    double x, z;
    const float* values;
    const std::uint8_t* signs;  // A bit for each node, set where it is solid.
    int* vertices;  // Four for each node: on its edges along x, y and z, and on the node itself.
  };
  struct Stack;

  void load(const Pillar& pillar);
  void find_surface(const Pillar& pillar);
  void add_vertices(const Pillar& pillar, int i, int k, Patch& patch);
  Stack stack(const Pillar& pillar, int i, int k) const;
  void add_top(const Stack& cells, Patch& patch) const;
  void add_walls(const Stack& cells, const CellFace& face, Patch& patch) const;

  Lattice lattice_;
  std::vector<Column> columns_;
  std::vector<float> coarse_values_;
  std::vector<std::uint8_t> signs_;
  std::vector<int> vertices_;
  // The surface lies between these rows of nodes. The first is a multiple of eight.
  int first_row_ = 0, last_row_ = 0;
  // Where a cell's vertices are, counted from the entries of its first node.
  std::array<int, 8> node_slots_{};
  std::array<int, 12> edge_slots_{};
};

void add_transition_cells(const Lattice& lattice, const Pillar& pillar, Patch& patch);

}  // namespace pixelcore::diorama
