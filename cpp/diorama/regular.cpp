// Signs are packed into bits along each column, so the work follows the surface and not the volume.
// Every vertex is made first, and the cells then only look theirs up.
#include <type_traits>

#include "diorama/mesher.hpp"
#include "diorama/signs.hpp"
#include "diorama/walls.hpp"

namespace pixelcore::diorama {

constexpr int kSlots = 4, kOnNode = 3;

template <int kIndex>
using Axis = std::integral_constant<int, kIndex>;

// The cells between four columns. Bits 0, 1 and 2 of a cell's node are its x, y and z.
struct RegularMesher::Stack {
  const Column *back, *front;
  int first_row, last_row;

  // Calls `visit(row, pattern, vertices)` for the cells that the surface crosses, and for the solid
  // ones too if `with_solid`.
  template <class Visit>
  void for_each_cell(bool with_solid, Visit visit) const {
    for (int run = with_solid ? 0 : first_row; run < last_row; run += kRun) {
      const auto a = signs_from(back[0].signs, run), b = signs_from(back[1].signs, run);
      const auto c = signs_from(front[0].signs, run), d = signs_from(front[1].signs, run);
      const auto any = a | b | c | d, all = with_solid ? 0 : a & b & c & d;
      for_each_bit((any | any >> 1) & ~(all & all >> 1), last_row - run, [&](int bit) {
        const auto pair = [&](std::uint64_t signs) { return unsigned(signs >> bit & 3); };
        const unsigned pairs = pair(a) | pair(b) << 2 | pair(c) << 4 | pair(d) << 6;
        // `pairs` numbers a cell's nodes with y in bit 0 and x in bit 1. The tables have x first.
        const unsigned pattern = (pairs & 0x99) | (pairs & 0x22) << 1 | (pairs & 0x44) >> 1;
        visit(run + bit, pattern, back->vertices + kSlots * (run + bit));
      });
    }
  }
};

void RegularMesher::add_cells(const Pillar& pillar, Patch& patch) {
  load(pillar);
  find_surface(pillar);
  for (int k = 0; k <= pillar.cells_z(); ++k) {
    for (int i = 0; i <= pillar.cells_x(); ++i) add_vertices(pillar, i, k, patch);
  }
  const CellShape& shape = CellShape::get(1, 1);
  const int column = kSlots * int(pillar.ys.size()), row = column * int(pillar.xs.size());
  const auto offset = [&](int node) {
    return (node & 1) * column + (node >> 1 & 1) * kSlots + (node >> 2) * row;
  };
  for (int node = 0; node < 8; ++node) node_slots_[node] = offset(node) + kOnNode;
  for (int edge = 0; edge < 12; ++edge) {
    const CellEdge& ends = shape.edges[edge];
    edge_slots_[edge] = offset(ends.from) + (ends.to - ends.from) / 2;
  }

  for (int k = 0; k < pillar.cells_z(); ++k) {
    for (int i = 0; i < pillar.cells_x(); ++i) add_top(stack(pillar, i, k), patch);
  }
  patch.roles.pad(patch.faces.size(), kTop);
  for (int k = 0; k < pillar.cells_z(); ++k) {
    for (int i = 0; i < pillar.cells_x(); ++i) {
      const unsigned walls = (pillar.xs[i] == 0) << kLowU | (pillar.zs[k] == 0) << kLowW |
                             (pillar.xs[i + 1] == lattice_.size_x) << kHighU |
                             (pillar.zs[k + 1] == lattice_.size_z) << kHighW;
      if (!walls) continue;
      for (const CellFace& face : shape.faces) {
        if (walls >> face.side & 1) add_walls(stack(pillar, i, k), face, patch);
      }
    }
  }
}

void RegularMesher::load(const Pillar& pillar) {
  const std::size_t height = pillar.ys.size(), count = pillar.xs.size() * pillar.zs.size();
  const std::size_t bytes = (height + 7) / 8;
  if (pillar.stride > 1) coarse_values_.resize(count * height);
  // The last run reads past its column, into bits that are masked away.
  signs_.resize(count * bytes + sizeof(std::uint64_t));
  vertices_.resize(std::max(vertices_.size(), kSlots * count * height));
  columns_.clear();

  for (int k = 0; k <= pillar.cells_z(); ++k) {
    for (int i = 0; i <= pillar.cells_x(); ++i) {
      const auto [x, z] = pillar.place(i, k);
      const std::size_t first = columns_.size() * height;
      const float* values = lattice_.column(int(x), int(z));
      if (pillar.stride > 1) {
        values = &coarse_values_[first];
        for (std::size_t j = 0; j < height; ++j) {
          coarse_values_[first + j] = float(lattice_.node(x, pillar.ys[j], z).value);
        }
      }
      std::uint8_t* signs = &signs_[columns_.size() * bytes];
      const bool has_next = pillar.stride == 1 && k < pillar.cells_z();
      pack_signs(values, has_next ? lattice_.column(int(x), int(z) + 1) : values, height, signs);
      columns_.push_back({x, z, values, signs, &vertices_[kSlots * first]});
    }
  }
}

void RegularMesher::find_surface(const Pillar& pillar) {
  int first_empty = pillar.cells_y(), last_solid = 0;
  for (int run = 0; run <= pillar.cells_y(); run += kRun) {
    std::uint64_t any = 0, all = ~std::uint64_t{0};
    for (const Column& column : columns_) {
      any |= signs_from(column.signs, run);
      all &= signs_from(column.signs, run);
    }
    const int left = pillar.cells_y() + 1 - run;
    for_each_bit(~all, left, [&](int bit) { first_empty = std::min(first_empty, run + bit); });
    for_each_bit(any, left, [&](int bit) { last_solid = run + bit; });
  }
  first_row_ = std::max(first_empty - 1, 0) / 8 * 8;
  last_row_ = std::min(last_solid + 1, pillar.cells_y());
}

void RegularMesher::add_vertices(const Pillar& pillar, int i, int k, Patch& patch) {
  const Column* here = &columns_[k * pillar.xs.size() + i];
  const int* ys = pillar.ys.data();
  const int height = int(pillar.ys.size());
  const auto node = [&](const Column* column, int j) {
    return Node{column->x, double(ys[j]), column->z, column->values[j]};
  };

  int* slots = here->vertices;
  int id = int(patch.vertices.size());
  Vec3* out = patch.vertices.room(kSlots * height);
  std::uint8_t* shared = patch.shared.room(kSlots * height);
  const auto add = [&](int j, int slot, Vec3 position, bool is_shared) {
    slots[kSlots * j + slot] = id++;
    *out++ = position;
    *shared++ = is_shared;
  };
  const float x = float(here->x), z = float(here->z);
  // The axis is passed as a type, so that the loop is compiled separately for x, y and z.
  const auto cross_to = [&](const Column* there, auto axis, bool is_shared) {
    constexpr int up = decltype(axis)::value == 1;
    const int end = last_row_ + 1 - up;
    for (int run = first_row_; run < end; run += kRun) {
      const auto differs = signs_from(here->signs, run) ^ signs_from(there->signs, run) >> up;
      for_each_bit(differs, end - run, [&](int bit) {
        const int j = run + bit;
        Vec3 position{x, float(j), z};
        if (pillar.stride > 1) {
          position = lattice_.crossing(node(here, j), node(there, j + up));
        } else {
          const double from = position[axis];
          position[axis] = Shares(here->values[j], there->values[j + up]).mix(from, from + 1);
        }
        add(j, axis, position, is_shared);
      });
    }
  };

  const bool on_rim = pillar.on_rim(i, k);
  if (i < pillar.cells_x()) cross_to(here + 1, Axis<0>{}, on_rim && pillar.on_rim(i + 1, k));
  cross_to(here, Axis<1>{}, on_rim);
  if (k < pillar.cells_z()) {
    cross_to(here + pillar.xs.size(), Axis<2>{}, on_rim && pillar.on_rim(i, k + 1));
  }
  if (here->x == 0 || here->z == 0 || here->x == lattice_.size_x || here->z == lattice_.size_z) {
    const bool at_corner = (i == 0 || i == pillar.cells_x()) && (k == 0 || k == pillar.cells_z());
    for (int run = 0; run <= last_row_; run += kRun) {
      for_each_bit(signs_from(here->signs, run), last_row_ + 1 - run, [&](int bit) {
        add(run + bit, kOnNode, {x, float(ys[run + bit]), z}, at_corner);
      });
    }
  }
  patch.vertices.keep(out);
  patch.shared.keep(shared);
}

RegularMesher::Stack RegularMesher::stack(const Pillar& pillar, int i, int k) const {
  const Column* back = &columns_[k * pillar.xs.size() + i];
  return {back, back + pillar.xs.size(), first_row_, last_row_};
}

void RegularMesher::add_top(const Stack& cells, Patch& patch) const {
  const auto& cases = regular_cases();
  Face* out = patch.faces.room(RegularCase::kMaxTriangles * cells.last_row);
  cells.for_each_cell(false, [&](int, unsigned pattern, const int* vertices) {
    const RegularCase& cell = cases[pattern];
    // Spare triangles are written and then dropped, which costs less than an unpredictable branch.
    const int written = cell.count > 3 ? RegularCase::kMaxTriangles : 3;
    for (int at = 0; at < written; ++at) {
      for (int corner = 0; corner < 3; ++corner) {
        out[at][corner] = vertices[edge_slots_[cell.triangles[at][corner]]];
      }
    }
    out += cell.count;
  });
  patch.faces.keep(out);
}

void RegularMesher::add_walls(const Stack& cells, const CellFace& face, Patch& patch) const {
  unsigned whole = 0;
  int slots[4];
  for (int at = 0; at < 4; ++at) {
    whole |= 1u << face.nodes[at];
    slots[at] = node_slots_[face.nodes[at]];
  }
  cells.for_each_cell(true, [&](int row, unsigned pattern, const int* vertices) {
    if (row > 0 && (pattern & whole) == whole) {
      Face* out = patch.faces.room(2);
      out[0] = {vertices[slots[0]], vertices[slots[1]], vertices[slots[2]]};
      out[1] = {vertices[slots[0]], vertices[slots[2]], vertices[slots[3]]};
      patch.faces.keep(out + 2);
      return;
    }
    patch.roles.pad(patch.faces.size(), kWall);
    add_wall(
        patch, lattice_, face, pattern, [&](int node) { return vertices[node_slots_[node]]; },
        [&](int edge) { return vertices[edge_slots_[edge]]; });
  });
  patch.roles.pad(patch.faces.size(), kWall);
}

}  // namespace pixelcore::diorama
