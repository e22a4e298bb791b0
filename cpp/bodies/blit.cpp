// Clearing and blitting are one pass. A cell that a body covers before and after a move is only
// repainted, so the automaton wakes for nothing but what the move changed.
#include <optional>

#include "bodies/cargo.hpp"
#include "bodies/displace.hpp"
#include "bodies/exits.hpp"
#include "bodies/paint.hpp"
#include "bodies/survey.hpp"

namespace pixelcore::bodies {
namespace {

// A longer move in one go is a jump, and sweeps nothing along.
constexpr double kLongestSweep = 32;
// The cells of an awake body follow it only after it has moved this far, since most bodies of a
// heap only tremble. They catch up when it falls asleep.
constexpr double kSlack = 0.25;
// A floating body has more, asleep too. Otherwise the waves of one that bobs across a cell boundary
// would keep it bobbing for ever.
constexpr double kFloatingSlack = 0.49;

struct IsLoose {
  std::int8_t top_gas_rank;

  bool operator()(std::int8_t rank, std::uint8_t motion) const {
    return (rank > top_gas_rank) & (rank < kTerrain) & ((motion & (kFluid | kResting)) != kResting);
  }
};

struct Move {
  Stroke whole;
  Pose start, end;
  double distance;
  bool jumps;

  Box swept() const { return whole.box.grown(1, 1); }
};

Stroke stroke_of(Body& body, const Placement& from, const Placement& to) {
  return {&body, from, to, from.box().joined(to.box())};
}

Stroke stroke_in_place(Body& body, std::uint32_t rows) {
  const Placement place(body, body.shown);
  return {&body, place, place, place.box(), rows};
}

// Shows a pixel in place of loose matter, which the displacer must then settle.
void take(const Cells& cells, const BodyArrays& arrays, const Claim& claim, Displacer& displacer) {
  const auto [x, y] = claim.spot;
  displacer.displace(x, y);
  std::uint16_t& marks = cells.tiles.at(tile_of(x), tile_of(y));
  const int kept = marks | kReplaced | kContents;
  cells.put(x, y, cell_of(arrays.pixels[claim.pixel]));
  marks &= static_cast<std::uint16_t>(kept);
  arrays.owner.at(x, y) = claim.pixel;
}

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
        displacer_(cells, tick, spill),
        strays_(cells, spill),
        matter_(cells, arrays, {cells.rules.air_rank}),
        loose_(cells, arrays, {cells.rules.top_gas_rank}) {}

  void run(int exact) {
    for (Body& body : arrays_.bodies) plan(body, &body - arrays_.bodies.data() == exact);
    if (!glides_.empty() || !moves_.empty()) traces_.emplace(cells_);
    Cargo cargo(cells_, arrays_, strays_, std::move(vessels_));
    if (!glides_.empty()) paint_all(cells_, arrays_, glides_, &*traces_);
    for (const Move& move : moves_) move.jumps ? lift_off(*move.whole.body) : sweep(move);
    show_hidden();
    for (const Stroke& glide : glides_) wake_matter_near(glide.box);
    cargo.set_down();
    let_out_covered_grains(cells_, arrays_, spill_.held);
  }

 private:
  bool is_stirred(Box box) { return matter_.any(box) || strays_.any(box); }

  // Notes the body's move, if its cells have to change.
  void plan(Body& body, bool exact) {
    if (body.hidden || body.unplaced) unfinished_ = true;
    const Pose pose = body.pose();
    if (pose == body.shown) return;
    const Pose start = bounded(body.shown), end = bounded(pose);
    const auto length = [](double x, double y) { return std::sqrt(x * x + y * y); };
    const double turn = length(end[2] - start[2], end[3] - start[3]);
    const double distance =
        length(end[0] - start[0], end[1] - start[1]) + turn * length(body.width, body.height) / 2;
    mark_under(cells_, body.bounds(), kForBuoyancy);
    if (distance < kFloatingSlack && body.floats() && !exact) return;
    if (distance < kSlack && body.awake && body.is_dynamic() && !exact) return;
    body.shown = pose;
    const Placement from(body, start), to(body, end);
    if (body.unplaced || from == to) return;
    const Move move{stroke_of(body, from, to), start, end, distance,
                    distance > kLongestSweep || turn > 1};
    const bool stirs =
        move.jumps ? is_stirred(from.box()) || is_stirred(to.box()) : is_stirred(move.swept());
    if (!stirs && !move.jumps) return glides_.push_back(move.whole);
    moves_.push_back(move);
    if (!stirs) return;
    if (Chambers chambers(arrays_, body); chambers.count()) {
      vessels_.push_back({&body, std::move(chambers), from, to});
    }
  }

  void lift_off(Body& body) {
    unblit(cells_, arrays_, body);
    body.unplaced = true;
  }

  void sweep(const Move& move) {
    Body& body = *move.whole.body;
    Placement from = move.whole.from;
    const bool ploughs = loose_.any(move.swept());
    const int steps = ploughs ? std::max(static_cast<int>(std::ceil(move.distance)), 1) : 1;
    for (int step = 1; step <= steps; ++step) {
      const Placement next =
          step == steps ? move.whole.to
                        : Placement(body, between(move.start, move.end, 1.0 * step / steps));
      if (ploughs) displacer_.pick_up_riders(arrays_, body, from, next);
      const Stroke stroke = steps == 1 ? move.whole : stroke_of(body, from, next);
      paint(cells_, arrays_, stroke, &*traces_, painted_);
      wake_matter_near(stroke.box);
      displacer_.vacate(painted_.vacated);
      for (const Claim& claim : painted_.claims) take(cells_, arrays_, claim, displacer_);
      displacer_.settle(body, body.bounds());
      strays_.push_along(arrays_, body, from, next);
      from = next;
    }
    // Carried powder and displaced matter land within this margin, so its survey is out of date.
    if (ploughs) loose_.forget(move.swept().grown(kTile, 3 * kTile));
  }

  // The rows of a box in which a cell may have come free, modulo 32.
  std::uint32_t freed_rows(Box box) const {
    std::uint32_t rows = 0;
    for_each_in(tiles_under(cells_, box), [&](int x, int y) {
      if (cells_.tiles.at(x, y) & kForBlit) rows = kEveryRow;
      if (traces_) rows |= traces_->freed_rows[y * cells_.tiles.stride + x];
    });
    return rows;
  }

  // Shows the bodies that have no cells yet, and the hidden pixels whose cells have come free.
  void show_hidden() {
    std::vector<Stroke> strokes;
    std::vector<bool> were_there;
    for (Body& body : arrays_.bodies.first(traces_ || unfinished_ ? arrays_.bodies.size() : 0)) {
      const std::uint32_t rows = body.unplaced ? kEveryRow
                                 : body.hidden ? body.hidden & freed_rows(body.bounds())
                                               : 0;
      if (!rows) continue;
      strokes.push_back(stroke_in_place(body, rows));
      were_there.push_back(!body.unplaced);
    }
    clear_marks_for_blit(cells_, arrays_);
    if (strokes.empty()) return;
    if (!traces_) traces_.emplace(cells_);
    const std::vector<Claim> claims = paint_all(cells_, arrays_, strokes, &*traces_);
    for (const Stroke& stroke : strokes) wake_matter_near(stroke.box);
    for (const Claim& claim : claims) {
      if (arrays_.owner.at(claim.spot.x, claim.spot.y)) {
        strokes[claim.stroke].body->hidden |= row_bit(claim.spot.y);
      } else {
        take(cells_, arrays_, claim, displacer_);
      }
      const bool is_last = &claim == &claims.back() || (&claim)[1].stroke != claim.stroke;
      if (is_last) displacer_.hold_all(were_there[claim.stroke]);
    }
  }

  // A change among air and walls moves nothing. Matter that comes near later wakes its own tile.
  void wake_matter_near(Box box) {
    for_each_in(tiles_under(cells_, box), [&](int x, int y) {
      if (!std::exchange(traces_->replaced[y * cells_.tiles.stride + x], false)) return;
      std::uint16_t& marks = cells_.tiles.at(x, y);
      const Box around =
          Box{x * kTile, y * kTile, x * kTile + 1, y * kTile + 1}.grown(kTile, kTile);
      if ((marks & kWakeMotion) != kWakeMotion && matter_.any(around)) marks |= kWakeMotion;
    });
  }

  const Cells& cells_;
  const BodyArrays& arrays_;
  Spill& spill_;
  Displacer displacer_;
  Strays strays_;
  TileSurvey<IsMatter> matter_;
  TileSurvey<IsLoose> loose_;
  // Bodies with nothing loose near them go first, since bands of their cells can be shared out.
  std::vector<Stroke> glides_;
  std::vector<Move> moves_;
  std::vector<Vessel> vessels_;
  bool unfinished_ = false;  // whether any body had a pixel that was not shown
  std::optional<Traces> traces_;
  Painted painted_;
};

}  // namespace

void blit(const Cells& cells, const BodyArrays& arrays, std::int64_t tick, Spill& spill,
          int exact) {
  Blitter(cells, arrays, tick, spill).run(exact);
}

void show_new(const Cells& cells, const BodyArrays& arrays, Rows rows, Spill& spill) {
  Painted painted;
  Displacer displacer(cells, 0, spill);
  for (const int row : rows) {
    paint(cells, arrays, stroke_in_place(arrays.bodies[row], kEveryRow), nullptr, painted);
    for (const Claim& claim : painted.claims) take(cells, arrays, claim, displacer);
    displacer.hold_all(false);
  }
}

}  // namespace pixelcore::bodies
