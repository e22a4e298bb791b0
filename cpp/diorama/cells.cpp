#include "diorama/cells.hpp"

#include <algorithm>
#include <utility>

namespace pixelcore::diorama {

const CellShape& CellShape::get(int across, int up) {
  static const CellShape shapes[2][2] = {{{1, 1}, {1, 2}}, {{2, 1}, {2, 2}}};
  return shapes[across - 1][up - 1];
}

CellShape::CellShape(int across, int up) : node_count((across + 1) * (up + 1) + 4) {
  const auto split = [&](int u, int v) { return v * (across + 1) + u; };
  const auto whole = [&](int u, int v) { return node_count - 4 + v * 2 + u; };
  for (int v = 0; v < up; ++v) {
    for (int u = 0; u < across; ++u) {
      add_face(kLowW, {split(u, v), split(u, v + 1), split(u + 1, v + 1), split(u + 1, v)});
    }
  }
  add_face(kHighW, {whole(0, 0), whole(1, 0), whole(1, 1), whole(0, 1)});

  constexpr int corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
  for (int turn = 0; turn < 4; ++turn) {
    const auto [u0, v0] = corners[turn];
    const auto [u1, v1] = corners[turn + 1];
    const auto side = Side(kLowV + turn);
    const int a = split(u0 * across, v0 * up), b = split(u1 * across, v1 * up);
    if ((turn % 2 ? up : across) == 1) {
      add_face(side, {a, b, whole(u1, v1), whole(u0, v0)});
    } else {
      // This side is cut into three triangles. As one pentagon it would have three corners in
      // line, which would give a wall triangles with no area.
      const int middle = (a + b) / 2;
      add_face(side, {a, middle, whole(u0, v0)});
      add_face(side, {middle, whole(u1, v1), whole(u0, v0)});
      add_face(side, {middle, b, whole(u1, v1)});
    }
  }
}

void CellShape::add_face(Side side, std::vector<int> nodes) {
  CellFace face{side, std::move(nodes), {}};
  for (std::size_t at = 0; at < face.nodes.size(); ++at) {
    const int a = face.nodes[at], b = face.nodes[(at + 1) % face.nodes.size()];
    const int from = std::min(a, b), to = std::max(a, b);
    std::size_t edge = 0;
    while (edge < edges.size() && (edges[edge].from != from || edges[edge].to != to)) ++edge;
    if (edge == edges.size()) edges.push_back({from, to, 0});
    edges[edge].sides |= 1u << side;
    face.edges.push_back(int(edge));
  }
  faces.push_back(std::move(face));
}

std::vector<Loop> CellShape::trace(unsigned pattern) const {
  std::array<int, kMaxEdges> next;
  next.fill(-1);
  for (const CellFace& face : faces) {
    for_each_solid_run(face, pattern,
                       [&](int entry, int exit) { next[face.edges[entry]] = face.edges[exit]; });
  }
  std::vector<Loop> loops;
  for (int start = 0; start < kMaxEdges; ++start) {
    std::vector<int> loop;
    for (int edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1)) {
      loop.push_back(edge);
    }
    if (!loop.empty()) loops.push_back(triangulate(std::move(loop)));
  }
  return loops;
}

Loop CellShape::triangulate(std::vector<int> loop) const {
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    const auto shares_side = [&](int edge) { return edges[edge].sides & edges[loop[0]].sides; };
    if (std::none_of(loop.begin() + 2, loop.end() - 1, shares_side)) {
      return {std::move(loop), false, false};
    }
    std::rotate(loop.begin(), loop.begin() + 1, loop.end());
  }
  unsigned common = ~0u;
  for (const int edge : loop) common &= edges[edge].sides;
  return {std::move(loop), true, common != 0};
}

const std::array<RegularCase, 256>& regular_cases() {
  static const auto cases = [] {
    std::array<RegularCase, 256> table{};
    for (unsigned pattern = 0; pattern < 256; ++pattern) {
      RegularCase& entry = table[pattern];
      for (const Loop& loop : CellShape::get(1, 1).trace(pattern)) {
        const auto edge = [&](std::size_t at) { return std::uint8_t(loop.edges[at]); };
        for (std::size_t at = 2; at < loop.edges.size(); ++at) {
          entry.triangles.at(entry.count++) = {edge(0), edge(at - 1), edge(at)};
        }
      }
    }
    return table;
  }();
  return cases;
}

}  // namespace pixelcore::diorama
