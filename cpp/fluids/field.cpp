// Each pass writes one array and reads only others, or the same place in its own. So threads that
// share out the rows cannot change the result. Nor can the width of vectors: nothing is summed
// across a row, and the build fuses no operations.
//
// Pressure is not solved for. It travels as sound, about 25 cells a tick, and is kept between
// ticks.
#include "fluids/field.hpp"

#include <algorithm>
#include <cmath>

#include "grid/threads.hpp"
#include "grid/widest.hpp"

namespace pixelcore::fluids {
namespace {

constexpr int kAdvectionSteps = 2;
// The share of a block that a velocity of 1 crosses in one of those steps.
constexpr float kCrossing = 1.0f / (kPace * kBlock * kAdvectionSteps);
// The share of each neighbour's difference that a face takes on in such a step.
constexpr float kBlending = 1.0f / 128;
// Sound is stable while kStiffness * (1 + 2 * kDamping) stays below 2.
constexpr float kStiffness = 1.125f, kDamping = 0.3125f;
constexpr float kMostPressure = 1 << 20;
constexpr std::ptrdiff_t kBlocksWorthSharing = 8192;

// Calls `pass(first, end)` for every span.
template <class Pass>
void sweep(const Field& field, int threads, Pass pass) {
  const auto share = [&](int job) {
    const std::size_t count = field.spans.size();
    with_widest_vectors(field.vectors, [&] {
      for (std::size_t n = count * job / threads; n < count * (job + 1) / threads; ++n) {
        pass(field.spans[n].first, field.spans[n].end);
      }
    });
  };
  threads > 1 ? parallel_for(threads, threads, share) : share(0);
}

int threads_for(const Field& field) {
  std::ptrdiff_t blocks = 0;
  for (const Span span : field.spans) blocks += span.end - span.first;
  return static_cast<int>(
      std::clamp<std::ptrdiff_t>(blocks / (kBlocksWorthSharing / 2), 1, field.threads));
}

// Whether fluid can pass from face `i` to the parallel face on that side of it, which is -1 or 1.
inline bool is_joined(const std::uint8_t* crossing, std::ptrdiff_t i, std::ptrdiff_t along,
                      std::ptrdiff_t across, int side) {
  const std::ptrdiff_t between = side > 0 ? i + across : i;
  return (crossing[between] | crossing[between - along]) != 0;
}

// 1 or 0. A comparison here would become a branch, and keep its loop from being vectorised.
inline float if_any(std::uint16_t value) { return static_cast<float>((value + 0xFFFF) >> 16); }

inline float positive_part(float value) { return (value + std::abs(value)) * 0.5f; }

// Each face takes on a share of the faces upstream of it, and never looks through a wall.
// A closed face beside it counts half: fluid from there is slow, which makes a jet contract.
void advect_span(const Faces& own, const Faces& other, float* __restrict out, Span span) {
  const float *velocity = own.velocity.data(), *cross = other.velocity.data();
  const std::uint8_t *lanes = own.lanes.data(), *crossing = other.lanes.data();
  const std::uint16_t* mobility = own.mobility.data();
  const std::ptrdiff_t along = own.along, across = own.across;
  for (std::ptrdiff_t i = span.first; i < span.end; ++i) {
    const float here = velocity[i], forward = here * kCrossing;
    const float sideways =
        ((cross[i] + cross[i - along]) + (cross[i + across] + cross[i + across - along])) *
        (kCrossing / 4);
    const float behind = positive_part(forward) + kBlending;
    const float ahead = positive_part(-forward) + kBlending;
    const auto share = [&](int side) {
      const int halves =
          is_joined(crossing, i, along, across, side) * (1 + (lanes[i + side * across] != 0));
      return static_cast<float>(halves) * 0.5f;
    };
    const float before = (positive_part(sideways) + kBlending) * share(-1);
    const float after = (positive_part(-sideways) + kBlending) * share(1);
    const float change =
        (behind * (velocity[i - along] - here) + ahead * (velocity[i + along] - here)) +
        (before * (velocity[i - across] - here) + after * (velocity[i + across] - here));
    const float total = 1 + positive_part((behind + ahead) + (before + after) - 1);
    out[i] = here + change / total * if_any(mobility[i]);
  }
}

// A block that gives way easily is softer, so sound is as fast as it can be everywhere.
void stiffen_span(const Field& field, float* __restrict stiffness, Span span) {
  const Faces &u = field.faces[0], &v = field.faces[1];
  const auto give_of = [](const Faces& faces) {
    return [lanes = faces.lanes.data(), mobility = faces.mobility.data(),
            along = faces.along](std::ptrdiff_t i) {
      return lanes[i] * mobility[i] + lanes[i + along] * mobility[i + along];
    };
  };
  const auto across = give_of(u), down = give_of(v);
  const std::uint8_t* distance = field.distance.data();
  for (std::ptrdiff_t i = span.first; i < span.end; ++i) {
    const int give = across(i) + down(i);
    stiffness[i] = kStiffness * kMobilityUnit / static_cast<float>(give + (give == 0)) *
                   if_any((give != 0) & (distance[i] == 0));
  }
}

// Liquid that crowds into a block raises its pressure. `felt` runs a little ahead, which damps
// sound. `inflow[0]` is that of the span's first block.
void compress_span(const Field& field, const float* stiffness, const std::int16_t* inflow,
                   float* __restrict pressure, float* __restrict felt, Span span) {
  const float *u = field.faces[0].velocity.data(), *v = field.faces[1].velocity.data();
  const std::uint8_t *u_lanes = field.faces[0].lanes.data(), *v_lanes = field.faces[1].lanes.data();
  const std::ptrdiff_t pitch = field.pitch;
  for (std::ptrdiff_t i = span.first; i < span.end; ++i) {
    const float crowding = (u[i] * u_lanes[i] - u[i + 1] * u_lanes[i + 1]) +
                           (v[i] * v_lanes[i] - v[i + pitch] * v_lanes[i + pitch]) +
                           static_cast<float>(inflow[i - span.first] * Field::kInflowUnit);
    const float rise = stiffness[i] * crowding;
    pressure[i] += rise;
    felt[i] = pressure[i] + kDamping * rise;
  }
}

void accelerate_span(const Field& field, const float* felt, float gravity, float* __restrict u,
                     float* __restrict v, Span span) {
  const std::uint16_t* u_mobility = field.faces[0].mobility.data();
  const std::uint16_t* v_mobility = field.faces[1].mobility.data();
  const std::ptrdiff_t pitch = field.pitch;
  constexpr float kScale = 1.0f / kMobilityUnit;
  for (std::ptrdiff_t i = span.first; i < span.end; ++i) {
    u[i] += (felt[i - 1] - felt[i]) * (u_mobility[i] * kScale);
    v[i] +=
        (felt[i - pitch] - felt[i]) * (v_mobility[i] * kScale) + gravity * if_any(v_mobility[i]);
  }
}

}  // namespace

Field::Field(int columns, int rows) : pitch(columns) {
  const std::size_t size = static_cast<std::size_t>(columns) * rows;
  faces[0].along = faces[1].across = 1;
  faces[0].across = faces[1].along = pitch;
  for (Faces& axis : faces) {
    axis.velocity.resize(size);
    axis.lanes.resize(size);
    axis.mobility.resize(size);
  }
  pressure.resize(size);
  distance.resize(size, kBeyond);
}

void Field::advect() {
  const int sharing = threads_for(*this);
  for (int step = 0; step < kAdvectionSteps; ++step) {
    for (const int axis : {0, 1}) {
      std::vector<float> carried = faces[axis].velocity;
      sweep(*this, sharing, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        advect_span(faces[axis], faces[1 - axis], carried.data(), {first, end});
      });
      faces[axis].velocity.swap(carried);
    }
  }
}

void Field::press(float gravity) {
  const int sharing = threads_for(*this);
  std::vector<float> stiffness(pressure.size()), felt(pressure.size());
  const std::vector<std::int16_t> none(pitch);
  sweep(*this, sharing, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
    stiffen_span(*this, stiffness.data(), {first, end});
  });
  for (int step = 0; step < kSubsteps; ++step) {
    sweep(*this, sharing, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
      compress_span(*this, stiffness.data(), inflow.empty() ? none.data() : &inflow[first],
                    pressure.data(), felt.data(), {first, end});
    });
    sweep(*this, sharing, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
      accelerate_span(*this, felt.data(), gravity, faces[0].velocity.data(),
                      faces[1].velocity.data(), {first, end});
    });
  }
  // Rounding toward zero is a slight friction, which brings the slowest flows to a full stop.
  sweep(*this, sharing, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
    for (Faces& axis : faces) {
      for (float *speed = &axis.velocity[first], *last = speed + (end - first); speed < last;
           ++speed) {
        *speed = static_cast<float>(std::clamp(static_cast<int>(*speed), -kTopSpeed, kTopSpeed));
      }
    }
    for (std::ptrdiff_t i = first; i < end; ++i) {
      pressure[i] = std::clamp(pressure[i], -kMostPressure, kMostPressure);
    }
  });
}

void Field::extend() {
  for (const int axis : {0, 1}) {
    Faces& own = faces[axis];
    const std::ptrdiff_t along = own.along, across = own.across;
    const std::uint8_t *lanes = own.lanes.data(), *crossing = faces[1 - axis].lanes.data();
    float* const __restrict velocity = own.velocity.data();
    const std::uint16_t* const mobility = own.mobility.data();
    for (std::size_t i = 0, size = own.velocity.size(); i < size; ++i) {
      velocity[i] *= if_any(mobility[i] | (lanes[i] == 0));
    }
    const auto ring = [&](std::ptrdiff_t i) { return std::min(distance[i], distance[i - along]); };
    for (const std::ptrdiff_t block : outside) {
      for (const std::ptrdiff_t i : {block, block + along}) {
        if (!lanes[i] || ring(i) != distance[block]) continue;
        int sum = 0, count = 0;
        const auto take = [&](std::ptrdiff_t from, bool joined) {
          if (!joined || ring(from) >= distance[block]) return;
          sum += static_cast<int>(velocity[from]);
          ++count;
        };
        for (const int side : {-1, 1}) {
          take(i + side * along, lanes[i + side * along]);
          take(i + side * across,
               lanes[i + side * across] && is_joined(crossing, i, along, across, side));
        }
        velocity[i] = static_cast<float>(count ? sum / count : 0);
      }
    }
  }
}

}  // namespace pixelcore::fluids
