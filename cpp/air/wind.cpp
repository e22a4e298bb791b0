// Each pass writes some planes and reads only others, or the same place in its own. So threads that
// share out the tiles cannot change the result. Nor can the width of vectors: nothing is summed
// across a row, and the build fuses no operations.
//
// Pressure is not solved for. It travels as sound, about ten cells a tick.
#include <cmath>

#include "air/survey.hpp"
#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::air {
namespace {

// A tile is lively while it has a fan, rising gas or fast wind. Its timer is then kept full, and
// those of the tiles round it just below that.
constexpr std::uint8_t kLively = 48, kMargin = kLively - 2;
constexpr int kLivelySpeed = kPace / 5;
constexpr int kStirringSpeed = kPace / 2;  // of a body
constexpr int kBeamTicks = 80;             // a fan's beam is as long as its wind goes in this time
constexpr int kSubsteps = 4;
// Sound is stable while kStiffness * (1 + 2 * kDamping) stays below a half.
constexpr float kStiffness = 0.3125f, kDamping = 0.25f;
constexpr float kCrossing = 1.0f / (kPace * kBlock), kFastestCarried = 1.75f * kPace;
// A face blends with those round it, and more so when it is fast.
constexpr float kBlending = 1.0f / 256, kSpeedBlending = 0.125f;
constexpr float kLiftGain = 1.0f / 16;
// What is left after a tick. Quiet tiles let pressure out, as the open air beyond them would.
constexpr float kSpeedKept = 1 - 1.0f / 128, kSwellKept = 0.875f;
constexpr float kPressureKept = 1 - 1.0f / 256, kQuietPressureKept = 0.75f;
constexpr std::size_t kTilesWorthSharing = 64;

struct Span {
  std::ptrdiff_t first, end;
};

std::vector<Spot> awake_tiles(const Wind& wind) {
  std::vector<Spot> tiles;
  const int columns = wind.timers.width;
  for (int row = 0; row < wind.timers.height; ++row) {
    const std::uint8_t* const timers = wind.timers.row(row);
    std::uint8_t any = 0;
    for (int n = 0; n < columns; ++n) any |= timers[n];
    for (int n = 0; any && n < columns; ++n) {
      if (timers[n]) tiles.push_back({n, row});
    }
  }
  return tiles;
}

std::vector<Span> spans_of(const Wind& wind, std::span<const Spot> tiles) {
  std::vector<Span> spans;
  for (std::size_t first = 0, end = 0; first < tiles.size(); first = end) {
    const Spot tile = tiles[first];
    while (end < tiles.size() && tiles[end].y == tile.y &&
           tiles[end].x - tile.x == static_cast<int>(end - first)) {
      ++end;
    }
    for (int y = tile.y * kTile; y < (tile.y + 1) * kTile; y += kBlock) {
      const std::ptrdiff_t block = wind.block_at(tile.x * kTile, y);
      spans.push_back({block, block + static_cast<std::ptrdiff_t>(end - first) * kBlocks});
    }
  }
  return spans;
}

// Calls `visit(cell, velocity)` for the gas beside each fast part of a body.
template <class Visit>
void for_each_stirred(const Cells& cells, const Bodies& bodies, Visit visit) {
  for (const Mover& mover : bodies.movers) {
    if (!(mover.vx | mover.vy | mover.spin)) continue;
    const auto is_fast = [](Velocity v) { return std::abs(v.x) + std::abs(v.y) >= kStirringSpeed; };
    bool any = false;
    for (const int x : {mover.left - 1, mover.right}) {
      for (const int y : {mover.top - 1, mover.bottom}) {
        any |= is_fast(air::velocity_of(mover, {x, y}));
      }
    }
    if (!any) continue;
    fluids::for_each_edge(mover, bodies.owner, [&](Spot at, Spot) {
      const Velocity velocity = air::velocity_of(mover, at);
      if (cells.is_gas(cells.index(at.x, at.y)) && is_fast(velocity)) visit(at, velocity);
    });
  }
}

// Compilers do not vectorise a choice between floats, so these go by way of `abs` and of ints.
inline float at_least(float value, float least) {
  return ((value + least) + std::abs(value - least)) * 0.5f;
}
inline float within(float value, float most) {
  return (std::abs(value + most) - std::abs(value - most)) * 0.5f;
}

inline float flag(bool value) { return static_cast<float>(int{value}); }

void open_faces(const Wind& wind, Span span, float* __restrict lanes_u, float* __restrict lanes_v,
                float* __restrict u, float* __restrict v) {
  const std::uint16_t* const pieces = wind.pieces.data;
  const std::ptrdiff_t pitch = wind.pitch();
  for (auto i = span.first; i < span.end; ++i) {
    const int rows = pieces[i] & pieces[i - 1] >> 3, columns = pieces[i] & pieces[i - pitch] >> 12;
    const int across = (rows & 1) + (rows >> 4 & 1) + (rows >> 8 & 1) + (rows >> 12 & 1);
    const int down = (columns & 1) + (columns >> 1 & 1) + (columns >> 2 & 1) + (columns >> 3 & 1);
    lanes_u[i] = static_cast<float>(across) * 0.25f;
    lanes_v[i] = static_cast<float>(down) * 0.25f;
    u[i] *= static_cast<float>((across + 3) >> 2);
    v[i] *= static_cast<float>((down + 3) >> 2);
  }
}

// A field this coarse turns a fan's jet into an eddy at its tip. So each block of a fan also draws
// the air along in a straight line before it, up to the first wall, and half as fast at the end.
void throw_beams(const Wind& wind, std::span<const Span> spans) {
  struct Fan {
    std::ptrdiff_t block;
    Velocity blows;
  };
  std::vector<Fan> fans;
  for (const Span span : spans) {
    for (auto i = span.first; i < span.end; ++i) {
      if (const int grip = static_cast<int>(wind[kGrip][i])) {
        fans.push_back({i,
                        {static_cast<int>(wind[kDriveU][i]) / grip,
                         static_cast<int>(wind[kDriveV][i]) / grip}});
      }
    }
  }
  for (auto [i, blows] : fans) {
    const int across = std::abs(blows.x), down = std::abs(blows.y);
    const int length = (across + down) * kBeamTicks / (kPace * kBlock);
    for (int a = 0, d = 0; a + d < length;) {
      const bool sideways = (2 * a + 1) * down < (2 * d + 1) * across;
      const std::ptrdiff_t step =
          sideways ? (blows.x < 0 ? -1 : 1) : (blows.y < 0 ? -1 : 1) * wind.pitch();
      if (wind[sideways ? kLanesU : kLanesV][std::max(i, i + step)] == 0) break;
      i += step;
      if (std::ranges::binary_search(fans, i, {}, &Fan::block)) break;
      ++(sideways ? a : d);
      wind[kDriveU][i] += static_cast<float>(blows.x * (2 * length - a - d) / (2 * length));
      wind[kDriveV][i] += static_cast<float>(blows.y * (2 * length - a - d) / (2 * length));
      wind[kGrip][i] += 1;
    }
  }
}

// Carries the velocity along itself by the Lax-Wendroff scheme, which lets eddies live, and never
// looks through a wall. Then gas lifts the face, and fans and bodies drive it. They act only
// along their own way: a fan that also stilled the air across it would make no jet.
void advance(const Wind& wind, int axis, Span span, float* __restrict next,
             float* __restrict opens) {
  const std::ptrdiff_t along = axis ? wind.pitch() : 1, across = axis ? 1 : wind.pitch();
  const float *own = wind[kU + axis], *other = wind[kV - axis];
  const float *lanes = wind[kLanesU + axis], *crossing = wind[kLanesV - axis];
  const float *lift = wind[kLift], *drive = wind[kDriveU + axis], *slant = wind[kDriveV - axis];
  const float* grips = wind[kGrip];
  const float lift_gain = axis ? kLiftGain : 0;
  const auto pull = [](float velocity, float before, float after) {
    const float share = within(velocity, kFastestCarried) * kCrossing;
    const float blend = (share * share * 0.5f + std::abs(share) * kSpeedBlending) + kBlending;
    return blend * (before + after) + share * 0.5f * (before - after);
  };
  for (auto i = span.first; i < span.end; ++i) {
    const float here = own[i];
    const float sideways =
        ((other[i] + other[i - along]) + (other[i + across] + other[i + across - along])) * 0.25f;
    const float before = (own[i - across] - here) * flag(crossing[i] + crossing[i - along] > 0);
    const float after =
        (own[i + across] - here) * flag(crossing[i + across] + crossing[i + across - along] > 0);
    const float change =
        pull(here, own[i - along] - here, own[i + along] - here) + pull(sideways, before, after);
    const float carried = (here + change) * kSpeedKept - (lift[i] + lift[i - along]) * lift_gain;
    const float grip = grips[i] + grips[i - along], open = flag(lanes[i] > 0);
    const float ahead = drive[i] + drive[i - along], aside = slant[i] + slant[i - along];
    const float reached =
        (ahead * carried + aside * sideways) * grip / ((ahead * ahead + aside * aside) + 1);
    next[i] = (carried + ahead * (1 - reached) / at_least(grip, kFullGrip)) * open;
    opens[i] = open;
  }
}

// Air that crowds into a block raises its pressure. `felt` runs a little ahead, which damps sound.
void compress(const Wind& wind, Span span, float* __restrict pressure, float* __restrict felt) {
  const float *u = wind[kNextU], *v = wind[kNextV], *swell = wind[kSwell];
  const float *lanes_u = wind[kLanesU], *lanes_v = wind[kLanesV];
  const std::ptrdiff_t pitch = wind.pitch();
  for (auto i = span.first; i < span.end; ++i) {
    const float crowding = (u[i] * lanes_u[i] - u[i + 1] * lanes_u[i + 1]) +
                           (v[i] * lanes_v[i] - v[i + pitch] * lanes_v[i + pitch]);
    const float rise = kStiffness * crowding + swell[i];
    pressure[i] += rise;
    felt[i] = pressure[i] + kDamping * rise;
  }
}

void accelerate(const Wind& wind, Span span, float* __restrict u, float* __restrict v) {
  const float *felt = wind[kFelt], *open_u = wind[kOpenU], *open_v = wind[kOpenV];
  const std::ptrdiff_t pitch = wind.pitch();
  for (auto i = span.first; i < span.end; ++i) {
    u[i] += (felt[i - 1] - felt[i]) * open_u[i];
    v[i] += (felt[i - pitch] - felt[i]) * open_v[i];
  }
}

// Rounding toward zero brings the slowest air to a stop.
inline float whole(float value, int most, std::uint16_t piece) {
  return static_cast<float>(std::min(std::max(static_cast<int>(value), -most), most) &
                            -int{piece != 0});
}

void round_off(const Wind& wind, Span span, float* __restrict u, float* __restrict v,
               float* __restrict pressure, float* __restrict swell) {
  const float *next_u = wind[kNextU], *next_v = wind[kNextV];
  const std::uint16_t* const pieces = wind.pieces.data;
  for (auto i = span.first; i < span.end; ++i) {
    u[i] = whole(next_u[i], kTopSpeed, pieces[i]);
    v[i] = whole(next_v[i], kTopSpeed, pieces[i]);
    pressure[i] = whole(pressure[i] * kPressureKept, kMostPressure, pieces[i]);
    swell[i] = whole(swell[i] * kSwellKept, kMostPressure, pieces[i]);
  }
}

void vent(const Wind& wind, Spot tile) {
  for (int y = tile.y * kTile; y < (tile.y + 1) * kTile; y += kBlock) {
    float* const pressure = wind[kPressure] + wind.block_at(tile.x * kTile, y);
    for (int n = 0; n < kBlocks; ++n) pressure[n] *= kQuietPressureKept;
  }
}

bool is_fast(const Wind& wind, Spot tile) {
  for (int y = tile.y * kTile; y < (tile.y + 1) * kTile; y += kBlock) {
    const std::ptrdiff_t first = wind.block_at(tile.x * kTile, y);
    for (auto i = first; i < first + kBlocks; ++i) {
      if (std::abs(wind[kU][i]) >= kLivelySpeed || std::abs(wind[kV][i]) >= kLivelySpeed)
        return true;
    }
  }
  return false;
}

}  // namespace

void wake(const Wind& wind, Spot tile) {
  for (int row = tile.y - 1; row <= tile.y + 1; ++row) {
    for (int column = tile.x - 1; column <= tile.x + 1; ++column) {
      if (!wind.timers.contains(column, row)) continue;
      wind.timers.at(column, row) = std::max(wind.timers.at(column, row), kMargin);
    }
  }
  wind.timers.at(tile.x, tile.y) = kLively;
}

void put_to_sleep(const Wind& wind, Spot tile) {
  for (int y = tile.y * kTile; y < (tile.y + 1) * kTile; y += kBlock) {
    const std::ptrdiff_t first = wind.block_at(tile.x * kTile, y);
    for (int layer = 0; layer < kLayers; ++layer) std::fill_n(wind[layer] + first, kBlocks, 0.f);
    std::fill_n(wind.pieces.data + first, kBlocks, std::uint16_t{0});
  }
}

std::vector<Spot> blow(const Cells& cells, Traits traits, const Wind& wind,
                       std::span<const Spot> changed, const Bodies& bodies) {
  const Survey survey(cells, traits);
  with_widest_vectors(cells.vectors, [&] {
    for (const Spot tile : changed) {
      if (wind.timers.at(tile.x, tile.y) != kLively && survey.drives(tile)) wake(wind, tile);
    }
  });
  for_each_stirred(cells, bodies, [&](Spot at, Velocity) {
    const Spot tile{at.x / kTile, at.y / kTile};
    if (wind.timers.at(tile.x, tile.y) != kLively) wake(wind, tile);
  });
  const std::vector<Spot> tiles = awake_tiles(wind);
  const std::vector<Span> spans = spans_of(wind, tiles);
  const int threads = static_cast<int>(
      std::clamp<std::size_t>(tiles.size() / kTilesWorthSharing, 1, cells.threads));
  const auto share_out = [&](std::size_t count, auto work) {
    const auto share = [&](int job) {
      with_widest_vectors(cells.vectors, [&] {
        for (std::size_t n = count * job / threads; n < count * (job + 1) / threads; ++n) work(n);
      });
    };
    threads > 1 ? parallel_for(threads, threads, share) : share(0);
  };
  const auto sweep = [&](auto pass) {
    share_out(spans.size(), [&](std::size_t n) { pass(spans[n]); });
  };

  std::vector<std::uint8_t> lively(tiles.size());
  share_out(tiles.size(), [&](std::size_t n) { lively[n] = survey.write(tiles[n], wind); });
  sweep([&](Span s) { open_faces(wind, s, wind[kLanesU], wind[kLanesV], wind[kU], wind[kV]); });
  if (survey.knows_fans()) throw_beams(wind, spans);
  for_each_stirred(cells, bodies, [&](Spot at, Velocity velocity) {
    if (!wind.reaches(at.x, at.y)) return;
    const std::ptrdiff_t block = wind.block_at(at.x, at.y);
    wind[kDriveU][block] += static_cast<float>(velocity.x);
    wind[kDriveV][block] += static_cast<float>(velocity.y);
    wind[kGrip][block] += 1;
  });
  sweep([&](Span s) {
    for (const int axis : {0, 1}) advance(wind, axis, s, wind[kNextU + axis], wind[kOpenU + axis]);
  });
  for (int step = 0; step < kSubsteps; ++step) {
    sweep([&](Span s) { compress(wind, s, wind[kPressure], wind[kFelt]); });
    sweep([&](Span s) { accelerate(wind, s, wind[kNextU], wind[kNextV]); });
  }
  for (const Spot tile : tiles) {
    if (wind.timers.at(tile.x, tile.y) != kLively) vent(wind, tile);
  }
  sweep([&](Span s) { round_off(wind, s, wind[kU], wind[kV], wind[kPressure], wind[kSwell]); });

  for (const Spot tile : tiles) --wind.timers.at(tile.x, tile.y);
  for (std::size_t n = 0; n < tiles.size(); ++n) {
    if (lively[n] || is_fast(wind, tiles[n])) wake(wind, tiles[n]);
  }
  std::vector<Spot> awake;
  for (const Spot tile : tiles) {
    wind.timers.at(tile.x, tile.y) ? awake.push_back(tile) : put_to_sleep(wind, tile);
  }
  return awake;
}

}  // namespace pixelcore::air
