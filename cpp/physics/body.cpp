#include "physics/body.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace pixelcore::physics {
namespace {

// Two cells a step: any faster, and a small body could cross a thin one.
constexpr double kBulletSpeed = 120;
// Far more than reaches the caps in one step, and too little to overflow a float.
constexpr double kGreatestAcceleration = 1e12;
// No hit leaves a body this many times over the cap on speed, nor a point one cell from its centre.
constexpr double kWild = 4;

b2Hull hull_of(std::span<const float> coordinates, const Pair& origin) {
  std::array<b2Vec2, B2_MAX_POLYGON_VERTICES> points;
  const auto count = coordinates.size() / 2;
  if (count < 3 || count > points.size()) return {};
  for (std::size_t n = 0; n < count; ++n) {
    points[n] = metres(coordinates[2 * n] - origin[0], coordinates[2 * n + 1] - origin[1]);
  }
  return b2ComputeHull(points.data(), static_cast<int>(count));
}

auto surface_and_filter(const Entry& entry) {
  return std::tie(entry.friction, entry.restitution, entry.group, entry.imposed_group, entry.kind);
}

Pair turned(const Pair& point, double cos, double sin) {
  return {point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos};
}

}  // namespace

bool is_polygon(std::span<const float> coordinates) { return hull_of(coordinates, {}).count >= 3; }

bool Body::Piece::operator<(const Piece& other) const {
  return std::tie(coordinates, count) < std::tie(other.coordinates, other.count);
}

void Body::set(b2WorldId world, const Entry& entry, const Motion& motion, const Outlines& pieces) {
  const bool alike = surface_and_filter(entry) == surface_and_filter(entry_);
  const bool braced = inert_mass_ > entry_.mass;
  entry_ = entry;
  if (B2_IS_NULL(handle_)) {
    b2BodyDef definition = b2DefaultBodyDef();
    definition.type = dynamic() ? b2_dynamicBody : b2_kinematicBody;
    definition.userData = this;
    handle_ = b2CreateBody(world, &definition);
    origin_ = entry.center;
  }
  set_pose(motion);
  set_pieces(pieces, alike);
  find_core();
  // Only this measures the body's extent, which continuous collision and sleep depend on.
  b2Body_ApplyMassFromShapes(handle_);
  set_inert_mass(braced ? std::max(inert_mass_, entry.mass) : entry.mass);
  set_velocity(motion);
}

void Body::set_inert_mass(double mass) {
  inert_mass_ = mass;
  b2MassData data{0, local(entry_.center), 0};
  if (dynamic()) {
    data.mass = static_cast<float>(mass);
    // Setting the mass would undo Box2D's own fixed rotation, but no inertia means no turning.
    data.rotationalInertia =
        entry_.upright ? 0 : square_metres(entry_.inertia * (mass / entry_.mass));
    b2Body_SetGravityScale(handle_, static_cast<float>(entry_.mass / mass));
  }
  b2Body_SetMassData(handle_, data);
}

// The middle of its largest piece.
void Body::find_core() {
  double largest = 0;
  core_ = entry_.center;
  for (const Piece& piece : pieces_) {
    double area = 0;
    Pair sum{};
    for (int n = 0, before = piece.count - 1; n < piece.count; before = n++) {
      const double x = piece.coordinates[2 * n], y = piece.coordinates[2 * n + 1];
      area += piece.coordinates[2 * before] * y - piece.coordinates[2 * before + 1] * x;
      sum = {sum[0] + x, sum[1] + y};
    }
    if (area <= largest) continue;
    largest = area;
    core_ = {sum[0] / piece.count, sum[1] / piece.count};
  }
}

void Body::set_pieces(const Outlines& outlines, bool keep_unchanged) {
  std::vector<Piece> pieces;
  pieces.reserve(outlines.starts.size());
  for (std::size_t n = 1; n < outlines.starts.size(); ++n) {
    const int count = outlines.starts[n] - outlines.starts[n - 1];
    if (count > B2_MAX_POLYGON_VERTICES) continue;
    Piece& piece = pieces.emplace_back();
    piece.count = count;
    const auto first = outlines.coordinates.begin() + 2 * std::ptrdiff_t{outlines.starts[n - 1]};
    std::copy_n(first, 2 * count, piece.coordinates.begin());
  }
  std::sort(pieces.begin(), pieces.end());
  auto next = pieces.begin();
  for (const Piece& old : pieces_) {
    while (next != pieces.end() && *next < old) ++next;
    if (keep_unchanged && next != pieces.end() && !(old < *next)) {
      next++->shape = old.shape;
    } else if (B2_IS_NON_NULL(old.shape)) {
      b2DestroyShape(old.shape, false);
    }
  }
  pieces_ = std::move(pieces);
  for (Piece& piece : pieces_) {
    if (B2_IS_NULL(piece.shape)) add_shape(piece);
  }
  if (b2Body_GetShapeCount(handle_) == 0) {
    const auto x = static_cast<float>(entry_.center[0]), y = static_cast<float>(entry_.center[1]);
    const float left = x - 0.5f, right = x + 0.5f, top = y - 0.5f, bottom = y + 0.5f;
    pieces_ = {{{left, top, right, top, right, bottom, left, bottom}, 4}};
    add_shape(pieces_[0]);
  }
}

void Body::add_shape(Piece& piece) {
  const b2Hull hull = hull_of(std::span(piece.coordinates).first(2 * piece.count), origin_);
  if (hull.count < 3) return;  // It would silently become a box a metre wide.
  b2ShapeDef definition = b2DefaultShapeDef();
  definition.userData = this;
  definition.material.friction = static_cast<float>(entry_.friction);
  definition.material.restitution = static_cast<float>(entry_.restitution);
  definition.filter.categoryBits = kBodyCategory;
  definition.filter.maskBits = kQueryCategory;
  if (entry_.kind != kGhost) definition.filter.maskBits |= kBodyCategory | kTerrainCategory;
  definition.enableHitEvents = true;
  definition.updateBodyMass = false;
  const b2Polygon polygon = b2MakePolygon(&hull, 0);
  piece.shape = b2CreatePolygonShape(handle_, &definition, &polygon);
}

Motion Body::motion() const {
  if (pinned_) return *pinned_;
  const b2Vec2 center = b2Body_GetWorldCenterOfMass(handle_);
  const b2Vec2 velocity = b2Body_GetLinearVelocity(handle_);
  const b2Rot rotation = b2Body_GetRotation(handle_);
  const Pair arm = turned(entry_.center, rotation.c, rotation.s);
  return {cells(center.x) - arm[0],
          cells(center.y) - arm[1],
          rotation.c,
          rotation.s,
          cells(velocity.x),
          cells(velocity.y),
          b2Body_GetAngularVelocity(handle_)};
}

void Body::set_motion(const Motion& motion) {
  set_pose(motion);
  set_velocity(motion);
}

void Body::change_velocity(double vx, double vy, double spin) {
  b2Body_SetLinearVelocity(handle_, metres(vx, vy));
  b2Body_SetAngularVelocity(handle_, static_cast<float>(spin));
}

void Body::set_pose(const Motion& motion) {
  const Pair arm = turned(origin_, motion.cos, motion.sin);
  put({metres(motion.x + arm[0], motion.y + arm[1]),
       {static_cast<float>(motion.cos), static_cast<float>(motion.sin)}});
}

void Body::put(b2Transform pose) {
  accepted_pose_ = pose;
  b2Body_SetTransform(handle_, pose.p, pose.q);
}

void Body::set_velocity(const Motion& given) {
  Motion motion = given;
  if (entry_.upright) motion.spin = 0;
  b2Body_SetLinearVelocity(handle_, given_velocity_ = metres(motion.vx, motion.vy));
  b2Body_SetAngularVelocity(handle_, given_spin_ = static_cast<float>(motion.spin));
  note_speed(motion);
  remember(motion);
  if (dynamic()) return;
  pinned_ = motion.still() ? std::optional(motion) : std::nullopt;
  // Box2D would put a slow one to sleep, and so stop it.
  b2Body_EnableSleep(handle_, motion.still());
}

bool Body::is_bullet_at(const Motion& motion) const {
  return dynamic() && motion.speed_squared() > kBulletSpeed * kBulletSpeed;
}

void Body::note_speed(const Motion& motion) {
  if (!has_noted(motion)) b2Body_SetBullet(handle_, bullet_ = !bullet_);
}

void Body::push(double x, double y, double torque) {
  const auto limited = [](double force, double mass) {
    return std::clamp(force, -mass * kGreatestAcceleration, mass * kGreatestAcceleration);
  };
  b2Body_ApplyForceToCenter(handle_, metres(limited(x, entry_.mass), limited(y, entry_.mass)),
                            false);
  b2Body_ApplyTorque(handle_, square_metres(limited(torque, entry_.inertia)), false);
}

bool Body::ran_wild(const Settings& settings) {
  const b2Transform pose = b2Body_GetTransform(handle_);
  const float fastest = metres(kWild * settings.max_speed);
  // Each test fails for NaN.
  const bool tame = b2Distance(pose.p, accepted_pose_.p) < fastest * settings.time_step &&
                    b2IsNormalizedRot(pose.q) &&
                    b2Length(b2Body_GetLinearVelocity(handle_)) < fastest &&
                    std::abs(b2Body_GetAngularVelocity(handle_)) < kWild * settings.max_speed;
  if (tame) accepted_pose_ = pose;
  return !tame;
}

void Body::drop_shapes() {
  for (Piece& piece : pieces_) {
    if (B2_IS_NON_NULL(piece.shape)) b2DestroyShape(std::exchange(piece.shape, {}), false);
  }
}

void Body::go_back() {
  put(accepted_pose_);
  b2Body_SetLinearVelocity(handle_, dynamic() ? b2Vec2_zero : given_velocity_);
  b2Body_SetAngularVelocity(handle_, dynamic() ? 0 : given_spin_);
  for (Piece& piece : pieces_) add_shape(piece);
}

bool Body::passes_through(const Body& other) const {
  return (entry_.group && entry_.group == other.entry_.group) ||
         (entry_.imposed_group && entry_.imposed_group == other.entry_.imposed_group);
}

b2Vec2 Body::local(const Pair& point) const {
  return metres(point[0] - origin_[0], point[1] - origin_[1]);
}

}  // namespace pixelcore::physics
