// Box2D's side of a world is copied as bytes. Ours is copied as values, and its pointers are then
// turned to the copy. So a new member that points to a body or a joint needs a line here.
#include "physics/snapshot.hpp"

#include <algorithm>

namespace pixelcore::physics {

Snapshot::Snapshot(const Slot& slot, const World& world)
    : image_(slot.image()), world_(world.copy()), counted_(image_.total, world.bytes()) {}

std::unique_ptr<World> Snapshot::restore(Slot& slot) const {
  std::unique_ptr<World> world = world_->copy();
  slot.restore(image_);
  world->introduce_bodies();
  return world;
}

std::unique_ptr<World> World::copy() const {
  std::unique_ptr<World> copy(new World(*this));
  copy->joints_.point_into(copy->bodies_);
  return copy;
}

void World::introduce_bodies() {
  for (auto& [id, body] : bodies_) body.introduce();
}

std::size_t World::bytes() const {
  std::size_t total = sizeof(World) + joints_.size() * sizeof(Joint) + tiles_.size() * sizeof(Tile);
  for (const auto& [id, body] : bodies_) total += body.bytes();
  return total;
}

void Body::introduce() {
  b2Body_SetUserData(handle_, this);
  for (const Piece& piece : pieces_) {
    if (B2_IS_NON_NULL(piece.shape)) b2Shape_SetUserData(piece.shape, this);
  }
}

void Joints::point_into(std::map<Id, Body>& bodies) {
  bodies_ = &bodies;
  const auto turn = [this](Joint*& joint) { joint = &all_.at(joint->entry().id); };
  for (auto& [id, joint] : all_) joint.point_into(bodies);
  for (auto& [id, body] : bodies) std::ranges::for_each(body.joints, turn);
  for (auto& [id, joints] : by_body_) std::ranges::for_each(joints, turn);
  for (auto& [id, joint] : running_) turn(joint);
  for (auto& [id, joint] : breakable_) turn(joint);
}

void Joint::point_into(std::map<Id, Body>& bodies) {
  if (a_) a_ = &bodies.at(a_->id());
  if (b_) b_ = &bodies.at(b_->id());
}

}  // namespace pixelcore::physics
