// Terrain stands if it reaches an edge of the window or an anchor, or is too large to be a body.
// Terrain has no owner, so a search borrows the owner plane for its notes, and wipes them after.
#include "bodies/casting.hpp"
#include "bodies/kernels.hpp"
#include "bodies/lit_fuse.hpp"
#include "bodies/neighbours.hpp"

namespace pixelcore::bodies {
namespace {

constexpr std::size_t kLargestPiece = 1 << 15;

class Search {
 public:
  Search(const Cells& cells, const BodyArrays& arrays) : cells_(cells), notes_(arrays.owner) {}

  // The piece that a cell is part of, if it is new to the search and nothing holds it up.
  std::span<const Spot> unsupported_at(Spot start) {
    if (!is_terrain(start) || notes_.at(start.x, start.y)) return {};
    const std::size_t first = seen_.size();
    if (is_supported(start)) return {};
    return std::span(seen_).subspan(first);
  }

  void loosen(std::span<const Spot> piece, Pieces& pieces) const {
    const bool crumbles = std::ssize(piece) < kSmallestFragment || is_twig(piece);
    if (is_lit_fuse(cells_, piece) && (crumbles || hangs_by_a_corner(cells_, piece))) return;
    if (!crumbles) {
      pieces.starts.push_back(static_cast<std::int32_t>(pieces.spots.size()));
      pieces.spots.insert(pieces.spots.end(), piece.begin(), piece.end());
      return;
    }
    for (const auto [x, y] : piece) {
      const Cell cell = cells_.get(x, y);
      cells_.put(x, y, cells_.movable(cell.material, cell.look, cell.heat));
    }
  }

  void wipe() {
    for (const auto [x, y] : seen_) notes_.at(x, y) = 0;
    seen_.clear();
  }

  bool is_terrain(Spot spot) const {
    return cells_.contains(spot.x, spot.y) && cells_.rank[cells_.index(spot.x, spot.y)] == kTerrain;
  }

 private:
  bool is_twig(std::span<const Spot> piece) const {
    Kindling tally;
    for (const auto [x, y] : piece) {
      const Cell cell = cells_.get(x, y);
      tally.add(cells_.rules[cell.material], cell.heat);
    }
    return tally.is_twig();
  }

  bool is_supported(Spot start) {
    const std::size_t first = seen_.size();
    const Box inland = window(cells_).grown(-1, -1);
    Box box{start.x, start.y, start.x + 1, start.y + 1};
    notes_.at(start.x, start.y) = ++number_;
    seen_.push_back(start);
    stack_.assign(1, start);
    while (!stack_.empty()) {
      const auto [x, y] = stack_.back();
      stack_.pop_back();
      box = box.joined({x, y, x + 1, y + 1});
      if (!inland.contains(x, y) || cells_.rules[cells_.material[cells_.index(x, y)]].anchor ||
          seen_.size() - first > kLargestPiece ||
          std::max(box.width(), box.height()) > kLargestBody) {
        return true;
      }
      for (const Spot step : kAround) {
        const Spot next{x + step.x, y + step.y};
        if (cells_.rank[cells_.index(next.x, next.y)] != kTerrain) continue;
        std::uint32_t& note = notes_.at(next.x, next.y);
        if (note == number_) continue;
        // An earlier search that left neighbours unvisited had stopped at support.
        if (note) return true;
        note = number_;
        seen_.push_back(next);
        stack_.push_back(next);
      }
    }
    return false;
  }

  const Cells& cells_;
  View2D<std::uint32_t> notes_;
  std::uint32_t number_ = 0;
  std::vector<Spot> seen_, stack_;
};

}  // namespace

Pieces find_unsupported(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> cuts) {
  Pieces pieces;
  Search search(cells, arrays);
  std::vector<Spot> removed, set;
  for (const Spot cut : cuts) (search.is_terrain(cut) ? set : removed).push_back(cut);
  // Casting changes the owners of cells, so it must wait until the notes are wiped.
  std::vector<std::vector<Spot>> castings;
  for (const Spot spot : inside_bodies(arrays, std::move(set))) {
    const auto piece = search.unsupported_at(spot);
    if (!piece.empty()) castings.emplace_back(piece.begin(), piece.end());
  }
  search.wipe();
  std::vector<std::vector<Spot>> adrift;
  for (std::vector<Spot>& piece : castings) {
    const Mould mould = mould_of(cells, arrays, piece);
    if (mould.grips) {
      cast(cells, arrays, arrays.bodies[mould.row], piece);
      pieces.grown.push_back(mould.row);
    } else if (mould.row >= 0) {
      adrift.push_back(std::move(piece));
    }
  }
  for (const auto& piece : adrift) search.loosen(search.unsupported_at(piece[0]), pieces);
  for (const Spot cut : removed) {
    for (const Spot step : kAround) {
      search.loosen(search.unsupported_at({cut.x + step.x, cut.y + step.y}), pieces);
    }
  }
  search.wipe();
  return pieces;
}

}  // namespace pixelcore::bodies
