#pragma once

#include <vector>

#include "geometry/point.hpp"

namespace pixelcore::geometry {

// Half-edges, linked round their faces. Edge i below `outline_size` leaves vertex i along the
// outline. The rest are diagonals, in pairs.
class Mesh {
 public:
  explicit Mesh(const Paths& loops) : outline_size_(static_cast<int>(loops.points.size())) {
    edges_.reserve(3 * loops.points.size() + 6 * loops.starts.size());
    for (std::size_t loop = 0; loop + 1 < loops.starts.size(); ++loop) {
      const int first = loops.starts[loop], last = loops.starts[loop + 1] - 1;
      for (int i = first; i <= last; ++i) {
        edges_.push_back(
            {loops.points[i], i, i == last ? first : i + 1, i == first ? last : i - 1});
      }
    }
  }

  int size() const { return static_cast<int>(edges_.size()); }
  int outline_size() const { return outline_size_; }
  int next(int edge) const { return edges_[edge].next; }
  int previous(int edge) const { return edges_[edge].previous; }
  int opposite(int diagonal) const { return outline_size_ + ((diagonal - outline_size_) ^ 1); }
  int vertex(int edge) const { return edges_[edge].vertex; }
  Point from(int edge) const { return edges_[edge].from; }
  Point to(int edge) const { return from(next(edge)); }
  bool is_removed(int edge) const { return next(edge) < 0; }

  // Returns a new diagonal from the start of `a` to the start of `b`; `b` follows it.
  int connect(int a, int b) {
    const int diagonal = size();
    edges_.emplace_back(), edges_.emplace_back();
    insert(diagonal, a, b);
    return diagonal;
  }

  void remove(int diagonal) {
    const int back = opposite(diagonal);
    link(previous(diagonal), next(back));
    link(previous(back), next(diagonal));
    edges_[diagonal].next = edges_[back].next = -1;
  }

  // Swaps a diagonal between two triangles for the other one of their quadrilateral.
  void flip(int diagonal) {
    const int a = previous(diagonal), b = previous(opposite(diagonal));
    remove(diagonal);
    insert(diagonal, a, b);
  }

 private:
  struct Edge {
    Point from;
    int vertex, next, previous;
  };

  void link(int a, int b) { edges_[a].next = b, edges_[b].previous = a; }

  void insert(int diagonal, int a, int b) {
    const int back = opposite(diagonal), before_a = previous(a), before_b = previous(b);
    edges_[diagonal].from = from(a), edges_[back].from = from(b);
    edges_[diagonal].vertex = vertex(a), edges_[back].vertex = vertex(b);
    link(before_a, diagonal), link(diagonal, b);
    link(before_b, back), link(back, a);
  }

  int outline_size_;
  std::vector<Edge> edges_;
};

// Cuts the inside of loops that never touch into triangles of positive area.
Mesh triangulate(const Paths& loops);

}  // namespace pixelcore::geometry
