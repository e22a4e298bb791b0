// Clearing and blitting are one pass. A cell that a body covers before and after a move is only
// repainted, so the automaton wakes for nothing but what the move changed.
#include "bodies/cargo.hpp"
#include "bodies/displace.hpp"
#include "bodies/exits.hpp"
#include "bodies/lookahead.hpp"
#include "bodies/repaint.hpp"
#include "bodies/survey.hpp"

namespace pixelcore::bodies {
namespace {

// A longer move in one go is a jump, and sweeps nothing along.
constexpr double kLongestSweep = 32;
// The cells of a floating body follow it only after it has moved this far. Otherwise the waves of
// one bobbing across a cell boundary would keep it bobbing for ever.
constexpr double kFloatingSlack = 0.49;
constexpr int kRepainted = kUndrawn | kUnsaved;
// A blit changes no ground and its cells equal their pixels, so it skips the marks for those two.
constexpr int kReplaced = kChanged & ~(kForReadback | kForColliders);

constexpr std::uint32_t kEveryRow = ~0u;

std::uint32_t row_bit(int y) { return 1u << y % 32; }

struct Claim {
  int x, y;
  std::uint32_t pixel;
};

struct IsLoose {
  std::int8_t top_gas_rank;

  bool operator()(std::int8_t rank, std::uint8_t motion) const {
    return (rank > top_gas_rank) & (rank < kTerrain) & ((motion & (kFluid | kResting)) != kResting);
  }
};

struct IsMatter {
  std::int8_t air_rank;

  bool operator()(std::int8_t rank, std::uint8_t) const {
    return (rank != air_rank) & (rank < kTerrain);
  }
};

struct Move {
  Body* body;
  Pose start, end;
  Placement from, to;
  double distance;
  bool jumps;

  Box swept() const { return from.box().joined(to.box()).grown(1, 1); }
};

Pose between(const Pose& from, const Pose& to, double share) {
  Pose pose;
  for (int n = 0; n < 4; ++n) pose[n] = from[n] + (to[n] - from[n]) * share;
  const double length = std::sqrt(pose[2] * pose[2] + pose[3] * pose[3]);
  return {pose[0], pose[1], pose[2] / length, pose[3] / length};
}

class Blitter {
 public:
  Blitter(const Cells& cells, const BodyArrays& arrays, std::int64_t tick, Spill& spill)
      : cells_(cells),
        arrays_(arrays),
        spill_(spill),
        wake_(cells, tick, spill),
        strays_(cells, spill),
        ahead_(cells, arrays),
        loose_(cells, {cells.rules.top_gas_rank}) {}

  void run() {
    std::vector<Move> moves;
    for (Body& body : arrays_.bodies) plan(body, moves);
    std::vector<Vessel> vessels;
    TileSurvey<IsMatter> matter(cells_, {cells_.rules.air_rank});
    const auto is_stirred = [&](Box box) { return matter.any(box) || strays_.any(box); };
    for (const Move& move : moves) {
      if (move.jumps ? is_stirred(move.from.box()) || is_stirred(move.to.box())
                     : is_stirred(move.swept())) {
        stirs_ = true;
        Chambers chambers(arrays_, *move.body);
        if (chambers.count())
          vessels.push_back({move.body, std::move(chambers), move.from, move.to});
      }
    }
    Cargo cargo(cells_, arrays_, strays_, std::move(vessels));
    move_all(moves);
    cargo.set_down();
    let_out_covered_grains(cells_, arrays_, spill_.held);
    clear_marks(cells_, kForBlit);
  }

 private:
  void move_all(std::span<const Move> moves) {
    std::vector<std::pair<Body*, std::size_t>> repainted;  // with the end of its blocked claims
    for (const Move& move : moves) {
      if (move.jumps) {
        unblit(cells_, arrays_, *move.body);
        move.body->unplaced = true;
        continue;
      }
      if (&move != &moves.back()) ahead_.aim_at(*std::next(&move)->body);
      sweep(move);
      repainted.emplace_back(move.body, blocked_.size());
    }
    const std::vector<Claim> blocked = std::move(blocked_);
    const Marked freed(cells_, kForBlit);
    auto next = repainted.begin();
    std::size_t done = 0;
    for (Body& body : arrays_.bodies) {
      blocked_.clear();
      const bool was_there = !body.unplaced;
      if (next != repainted.end() && next->first == &body) {
        for (; done < next->second; ++done) claim(body, blocked[done]);
        ++next;
      } else if (body.unplaced || (body.hidden && freed.under(body.bounds()))) {
        const Placement place(body, body.shown);
        paint(body, place, place, body.unplaced ? kEveryRow : body.hidden);
      }
      wake_.hold_all(was_there);
    }
  }

  // Adds the body's move, if its cells have to change.
  void plan(Body& body, std::vector<Move>& moves) {
    const Pose pose = body.pose();
    if (pose == body.shown) return;
    const Pose start = bounded(body.shown), end = bounded(pose);
    const auto length = [](double x, double y) { return std::sqrt(x * x + y * y); };
    const double turn = length(end[2] - start[2], end[3] - start[3]);
    const double distance =
        length(end[0] - start[0], end[1] - start[1]) + turn * length(body.width, body.height) / 2;
    mark(body.bounds(), kForBuoyancy);
    if (distance < kFloatingSlack && body.floats()) return;
    body.shown = pose;
    const Placement from(body, start), to(body, end);
    if (body.unplaced || from == to) return;
    moves.push_back({&body, start, end, from, to, distance, distance > kLongestSweep || turn > 1});
  }

  void sweep(const Move& move) {
    Body& body = *move.body;
    Placement from = move.from;
    const bool ploughs = stirs_ && loose_.any(move.swept());
    const int steps = ploughs ? std::max(static_cast<int>(std::ceil(move.distance)), 1) : 1;
    const std::size_t others = blocked_.size();
    for (int step = 1; step <= steps; ++step) {
      const Placement next =
          step == steps ? move.to
                        : Placement(body, between(move.start, move.end, 1.0 * step / steps));
      blocked_.resize(others);
      if (ploughs) wake_.pick_up_riders(arrays_, body, from, next);
      paint(body, from, next, kEveryRow);
      wake_.settle(body, next.box());
      if (stirs_) strays_.push_along(arrays_, body, from, next);
      from = next;
    }
    // Carried powder and displaced matter land within this margin, so its survey is out of date.
    if (ploughs) loose_.forget(move.swept().grown(kTile, 3 * kTile));
  }

  void paint(Body& body, const Placement& from, const Placement& to, std::uint32_t rows) {
    const Box box = to.box(), both = box.joined(from.box()).within(window(cells_));
    const Box inside = box.within(window(cells_));
    body.box = {box.left, box.top, box.right, box.bottom};
    body.grounded = inside.width() != box.width() || inside.height() != box.height();
    body.unplaced = false;
    body.hidden = 0;
    if (both.empty()) return;
    const Spans before(from), after(to);
    for (int y = both.top; y < both.bottom; ++y) {
      if (!(rows & row_bit(y))) continue;
      ahead_.fetch_row();
      const auto [old_left, old_right] = before.of(y, both.left, both.right);
      const auto [left, right] = after.of(y, both.left, both.right);
      const std::uint32_t* owner = arrays_.owner.row(y);
      for (int x = old_left; x < std::min(old_right, left); ++x) {
        if (body.owns(owner[x])) release(x, y);
      }
      for (int x = std::max(old_left, right); x < old_right; ++x) {
        if (body.owns(owner[x])) release(x, y);
      }
      if (left < right) paint_row(body, to, y, left, right);
    }
  }

  void paint_row(Body& body, const Placement& to, int y, int left, int right) {
    std::array<int, 2 * kLargestBody> edges;
    const auto [count, replaced] =
        repaint_row(cells_, arrays_, body, to, y, left, right, edges.data());
    const std::uint32_t* const owner = arrays_.owner.row(y);
    const std::uint32_t first = body.offset;
    for (const int x : std::span(edges.data(), count)) {
      if (body.owns(owner[x])) {
        release(x, y);
      } else {
        claim(body, {x, y, first + to.sample(x, y)});
      }
    }
    for (int x = left & -kTile; x < right; x += kTile) {
      cells_.mark(x, y, replaced ? kReplaced | kContents : kRepainted);
    }
  }

  void release(int x, int y) {
    write(x, y, cells_.air(), 0);
    wake_.vacate(x, y);
  }

  void claim(Body& body, Claim wanted) {
    const auto i = cells_.index(wanted.x, wanted.y);
    if (is_blocked(cells_, i)) {
      body.hidden |= row_bit(wanted.y);
      body.grounded |= cells_.rank[i] != kBody;
      blocked_.push_back(wanted);
      return;
    }
    if (!cells_.is_air(i)) wake_.displace(wanted.x, wanted.y);
    write(wanted.x, wanted.y, cell_of(arrays_.pixels[wanted.pixel]), wanted.pixel);
  }

  void write(int x, int y, Cell cell, std::uint32_t owner) {
    std::uint16_t& marks = cells_.tiles.at(x / kTile, y / kTile);
    const int kept = marks | kReplaced | kContents;
    cells_.put(x, y, cell);
    marks &= static_cast<std::uint16_t>(kept);
    arrays_.owner.at(x, y) = owner;
  }

  void mark(Box box, std::uint16_t marks) {
    for_each_in(tiles_under(cells_, box), [&](int x, int y) { cells_.tiles.at(x, y) |= marks; });
  }

  const Cells& cells_;
  const BodyArrays& arrays_;
  Spill& spill_;
  Wake wake_;
  Strays strays_;
  Lookahead ahead_;
  TileSurvey<IsLoose> loose_;
  bool stirs_ = false;  // whether any moving body has matter near it
  std::vector<Claim> blocked_;
};

}  // namespace

void blit(const Cells& cells, const BodyArrays& arrays, std::int64_t tick, Spill& spill) {
  Blitter(cells, arrays, tick, spill).run();
}

}  // namespace pixelcore::bodies
