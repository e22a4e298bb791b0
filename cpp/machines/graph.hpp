// The window as a graph, for one search. A node is a cell that no body shows, or a body's pixel.
//
// Within a body, pixels touch as they do in its own grid, so a thin wire holds at every angle. A
// pixel touches all else through the cells that show it.
#pragma once

#include <deque>
#include <numeric>
#include <unordered_map>

#include "bodies/body_arrays.hpp"

namespace pixelcore::machines {

// A body that the search has come to.
struct VisitedBody {
  struct Showing {
    std::int32_t cell, pixel;
    std::int32_t next;  // the next showing of the same pixel, or -1
  };

  const bodies::Body& body;
  const bodies::Pixel* pixels;
  std::vector<std::uint8_t> flags;          // for each pixel
  std::vector<std::int32_t> first_showing;  // for each pixel, or -1
  std::vector<Showing> showings = {};
  bool is_discharged = false;
};

struct Node {
  VisitedBody* body;  // null for a cell
  std::int32_t at;    // the index of the cell, or of the pixel in its body's grid
};

class Graph {
 public:
  // `flags` is indexed as the cells are. It must be all zero, and is left so.
  Graph(const Cells& cells, const bodies::BodyArrays& arrays, std::uint8_t* flags)
      : cells_(cells), arrays_(arrays), flags_(flags) {}
  Graph(const Graph&) = delete;
  ~Graph() {
    for (const std::int32_t cell : flagged_) flags_[cell] = 0;
  }

  int material(Node node) const {
    return node.body ? node.body->pixels[node.at].material : cells_.material[node.at];
  }
  int flags(Node node) const { return node.body ? node.body->flags[node.at] : flags_[node.at]; }
  void flag(Node node, int bits) {
    if (!node.body && !flags_[node.at]) flagged_.push_back(node.at);
    (node.body ? node.body->flags[node.at] : flags_[node.at]) |= static_cast<std::uint8_t>(bits);
  }

  const std::vector<std::int32_t>& flagged_cells() const { return flagged_; }
  const std::deque<VisitedBody>& visited_bodies() const { return visited_; }

  std::array<std::int32_t, 4> sides(std::int32_t cell) const {
    const auto down = static_cast<std::int32_t>(cells_.stride);
    return {cell - down, cell + down, cell - 1, cell + 1};
  }

  // The node that a cell shows.
  Node node_at(std::int32_t cell) {
    if (cells_.rank[cell] != kBody) return {nullptr, cell};
    const auto stride = static_cast<std::int32_t>(cells_.stride);
    const std::uint32_t owner = arrays_.owner.at(cell % stride, cell / stride);
    if (!latest_ || !latest_->body.owns(owner)) {
      const int row = row_owning(owner);
      if (row < 0) return {nullptr, cell};
      latest_ = &visit(row);
    }
    return {latest_, static_cast<std::int32_t>(owner) - latest_->body.offset};
  }

  VisitedBody& visit(int row) {
    VisitedBody*& known = by_row_[row];
    if (known) return *known;
    const bodies::Body& body = arrays_.bodies[row];
    visited_.push_back({body, arrays_.pixels_of(body), std::vector<std::uint8_t>(body.area()),
                        std::vector<std::int32_t>(body.area(), -1)});
    known = &visited_.back();
    bodies::for_each_owned(cells_, arrays_, body, [&](int x, int y, int pixel) {
      std::int32_t& first = known->first_showing[pixel];
      known->showings.push_back({static_cast<std::int32_t>(cells_.index(x, y)), pixel, first});
      first = static_cast<std::int32_t>(known->showings.size()) - 1;
    });
    return *known;
  }

  template <class Visit>
  void for_each_cell_showing(Node pixel, Visit each) const {
    const VisitedBody& body = *pixel.body;
    for (int n = body.first_showing[pixel.at]; n >= 0; n = body.showings[n].next) {
      each(body.showings[n].cell);
    }
  }

  // Calls `each(neighbour)` for those that touch a node and whose material is `wanted`. Air must
  // not be, since the border of the window is of air.
  template <class Wanted, class Visit>
  void for_each_neighbour(Node node, Wanted wanted, Visit each) {
    if (!node.body) {
      for (const std::int32_t side : sides(node.at)) {
        if (wanted(cells_.material[side])) each(node_at(side));
      }
      return;
    }
    const int width = node.body->body.width, column = node.at % width;
    for (const int other : {node.at - width, node.at + width, column > 0 ? node.at - 1 : -1,
                            column + 1 < width ? node.at + 1 : -1}) {
      if (other < 0 || other >= node.body->body.area()) continue;
      if (wanted(node.body->pixels[other].material)) each(Node{node.body, other});
    }
    for_each_cell_showing(node, [&](std::int32_t cell) {
      for (const std::int32_t side : sides(cell)) {
        if (!wanted(cells_.material[side])) continue;
        if (const Node other = node_at(side); other.body != node.body) each(other);
      }
    });
  }

 private:
  // Or -1, which only arrays that disagree with the cells can give.
  int row_owning(std::uint32_t owner) {
    const auto offset = [&](int row) { return std::int64_t{arrays_.bodies[row].offset}; };
    if (by_offset_.empty()) {
      by_offset_.resize(arrays_.bodies.size());
      std::iota(by_offset_.begin(), by_offset_.end(), 0);
      std::ranges::sort(by_offset_, {}, offset);
    }
    const auto after = std::ranges::upper_bound(by_offset_, std::int64_t{owner}, {}, offset);
    return after != by_offset_.begin() && arrays_.bodies[after[-1]].owns(owner) ? after[-1] : -1;
  }

  const Cells& cells_;
  const bodies::BodyArrays& arrays_;
  std::uint8_t* flags_;
  std::vector<std::int32_t> flagged_;
  std::deque<VisitedBody> visited_;
  std::unordered_map<int, VisitedBody*> by_row_;
  std::vector<int> by_offset_;
  VisitedBody* latest_ = nullptr;
};

}  // namespace pixelcore::machines
