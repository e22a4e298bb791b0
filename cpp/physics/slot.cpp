#include "physics/slot.hpp"

#include <mutex>

namespace pixelcore::physics {
namespace {

// With softer contacts, a stack falls when the body under it is replaced.
constexpr float kContactHertz = 60;

// Worlds share nothing while they step, but making and destroying them uses one table.
std::mutex table_of_worlds;

}  // namespace

Slot::Slot(const Settings& settings) : settings_(settings) {
  const std::lock_guard lock(table_of_worlds);
  create();
}

Slot::~Slot() {
  const std::lock_guard lock(table_of_worlds);
  b2DestroyWorld(world_);
}

void Slot::renew() {
  const std::lock_guard lock(table_of_worlds);
  b2DestroyWorld(world_);
  create();
}

void Slot::create() {
  b2WorldDef definition = b2DefaultWorldDef();
  definition.gravity = metres(0, settings_.gravity);
  definition.contactHertz = kContactHertz;
  definition.hitEventThreshold = metres(settings_.impact_speed);
  definition.maximumLinearSpeed = metres(settings_.max_speed);
  definition.enableSleep = settings_.sleeping;
  world_ = b2CreateWorld(&definition);
  if (B2_IS_NULL(world_)) throw NoSlotLeft();
}

}  // namespace pixelcore::physics
