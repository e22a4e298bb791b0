#include <utility>

#include "characters/turn.hpp"

namespace pixelcore::characters {
namespace {

// A character reads no cell further than this from its box, unless it is buried or stuck.
constexpr int kNear = 4;

// A number above zero that grows with each change near a box.
std::int64_t stamp_of(const Cells& cells, View2D<std::uint32_t> changes, Box box) {
  std::int64_t stamp = 1;
  bodies::for_each_in(bodies::tiles_under(cells, box), [&](int x, int y) {
    if (std::uint16_t& marks = cells.tiles.at(x, y); marks & kForChangeLog) {
      marks &= static_cast<std::uint16_t>(~kForChangeLog);
      ++changes.at(x, y);
    }
    stamp += changes.at(x, y);
  });
  return stamp;
}

}  // namespace

Turn::Turn(const Scene& scene, Crowd& crowd, Character& character)
    : scene_(scene),
      crowd_(crowd),
      self_(character),
      senses_(scene, crowd),
      origin_{scene.cells.left * kCell, scene.cells.top * kCell},
      frame_{{character.corner[kX] - origin_[kX], character.corner[kY] - origin_[kY]},
             character.size} {}

bool Turn::is_loaded() const {
  return frame_.corner[kX] >= 0 && frame_.end(kX) <= scene_.cells.width * kCell &&
         frame_.corner[kY] >= 0 && frame_.end(kY) <= scene_.cells.height * kCell;
}

void Turn::take(Pair wind) {
  if (self_.struck_ticks && !--self_.struck_ticks) self_.struck_by = 0;
  ride();
  Survey found = senses_.survey(frame_);
  meet_bodies(found.overlaps);
  const std::int64_t begun = std::exchange(self_.way_out, 0);
  if (begun) senses_.passing.clear();
  bool is_free = true;
  if (found.in_wall || found.overlaps.size() > senses_.passing.size()) {
    is_free = squeeze_out(begun);
    found = senses_.survey(frame_);
  }
  // What frees it may be far away.
  senses_.must_stay_awake |= found.in_wall || found.in_powder;
  if (is_free && found.in_powder) is_free = climb_out();
  if (is_free) {
    const std::int64_t before = self_.velocity[kY];
    fall(found.liquid, wind);
    walk(found.liquid, wind);
    const auto [across, down] = self_.velocity;
    // The mean speed of the tick gives a jump the height of a true parabola.
    const std::int64_t drop = found.liquid.share > 0 ? down : (before + down) / 2;
    travel(
        {self_.carrier ? across - self_.drift[kX] + carried_ : across, self_.on_ground ? 0 : drop});
    stand();
    push();
  }
  self_.submerged = found.liquid.share;
  for (const int axis : {kX, kY}) {
    self_.corner[axis] = frame_.corner[axis] + origin_[axis];
    self_.velocity[axis] = std::clamp(self_.velocity[axis], -kFastest, kFastest);
  }
}

void Turn::place() {
  leave_ground();
  self_.drift = {0, 0};
  self_.way_out = 0;
  self_.submerged = is_loaded() ? senses_.survey(frame_).liquid.share : 0;
  self_.on_ground = is_loaded() && self_.velocity[kY] >= 0 && frame_.touches(kDown, senses_.firm());
}

Outcome step(const Scene& scene, std::span<Character> characters, const Naps& naps) {
  Crowd crowd(scene, characters);
  for (std::size_t n = 0; n < characters.size(); ++n) {
    Character& character = characters[n];
    Turn turn(scene, crowd, character);
    if (!turn.is_loaded() || (character.stranded && character.on_ground)) continue;
    const Pair wind = wind_at(scene, turn.cells());
    const auto is_near = [&](const Body* body) { return turn.is_near(*body); };
    const bool is_calm = wind == Pair{} && (scene.field.empty() || character.submerged == 0) &&
                         std::ranges::none_of(crowd.fast(), is_near);
    // One that walks on the spot tries steps up and down.
    const Box near = turn.cells().grown(kNear, kNear + static_cast<int>(character.step_height));
    std::int64_t& stamp = naps.stamps[n];
    if (is_calm && stamp && stamp == stamp_of(scene.cells, naps.changes, near)) continue;
    const Character before = character;
    turn.take(wind);
    const bool rests = is_calm && character == before && !turn.must_stay_awake();
    stamp = rests ? stamp_of(scene.cells, naps.changes, near) : 0;
  }
  return crowd.outcome();
}

void place(const Scene& scene, Character& character) {
  Crowd crowd(scene, {});
  Turn(scene, crowd, character).place();
}

}  // namespace pixelcore::characters
