#include "physics/slot.hpp"

#include <algorithm>
#include <mutex>

#include "physics/checks.hpp"

#ifdef PIXELCORE_STATIC_BOX2D
// Box2D does not export this, so only its static library has it.
extern "C" std::byte* b2GetWorld(int index);
#endif

namespace pixelcore::physics {
namespace {

// With softer contacts, a stack falls when the body under it is replaced.
constexpr float kContactHertz = 60;

// Worlds share nothing while they step, but making and destroying them uses one table.
std::mutex table_of_worlds;

// Empty where it cannot be reached.
std::span<std::byte> row_of([[maybe_unused]] b2WorldId world) {
#ifdef PIXELCORE_STATIC_BOX2D
  return {b2GetWorld(world.index1 - 1), b2GetWorld(world.index1)};
#else
  return {};
#endif
}

}  // namespace

Slot::Slot(const Settings& settings, bool with_images)
    : settings_(settings), heap_(with_images), tasks_(settings.threads, heap_) {
  const std::lock_guard lock(table_of_worlds);
  create();
  if (with_images && !row_of(world_).empty()) empty_ = image();
}

Slot::~Slot() {
  const std::lock_guard lock(table_of_worlds);
  b2DestroyWorld(world_);
}

void Slot::renew() {
  // A new world might get another row of the table, in which no image would be any good.
  if (empty_) return restore(*empty_);
  const std::lock_guard lock(table_of_worlds);
  b2DestroyWorld(world_);
  create();
}

Slot::Image Slot::image() const {
  const std::span<const std::byte> row = row_of(world_);
  return {{row.begin(), row.end()}, heap_.image(), heap_.total()};
}

void Slot::restore(const Image& image) {
  require(image.total == heap_.total(), "the snapshot is of another world's physics");
  heap_.restore(image.blocks);
  const std::lock_guard lock(table_of_worlds);
  std::ranges::copy(image.row, row_of(world_).begin());
}

void Slot::create() {
  enter();
  b2WorldDef definition = b2DefaultWorldDef();
  definition.gravity = metres(0, settings_.gravity);
  definition.contactHertz = kContactHertz;
  definition.hitEventThreshold = metres(settings_.impact_speed);
  definition.maximumLinearSpeed = metres(settings_.max_speed);
  definition.enableSleep = settings_.sleeping;
  tasks_.attach(definition);
  world_ = b2CreateWorld(&definition);
  if (B2_IS_NULL(world_)) throw NoSlotLeft();
}

}  // namespace pixelcore::physics
