// Room for vectors in a block that somebody else owns. What does not fit goes to the heap.
//
// A tick of a small world makes dozens of short lists, and would spend a fifth of its time in the
// heap. An arena serves one thread, and never uses its room twice.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace pixelcore {

class Arena {
 public:
  // The alignment must suit every type that is put here.
  Arena(std::byte* first, std::size_t size, std::size_t alignment)
      : first_(first), end_(first + size), next_(first), left_(size), alignment_(alignment) {}
  Arena(const Arena&) = delete;

  // Null if there is too little left.
  void* take(std::size_t bytes) {
    if (!bytes || !std::align(alignment_, bytes, next_, left_)) return nullptr;
    void* const taken = next_;
    next_ = static_cast<std::byte*>(next_) + bytes;
    left_ -= bytes;
    return taken;
  }

  bool holds(const void* place) const {
    return !std::less<>{}(place, first_) && std::less<>{}(place, end_);
  }

 private:
  const void *first_, *end_;
  void* next_;
  std::size_t left_, alignment_;
};

// The sanitizer sees an overrun only on the heap, so under it these arenas have no room.
template <std::size_t kBytes>
class LocalArena : public Arena {
 public:
#ifdef __SANITIZE_ADDRESS__
  LocalArena() : Arena(room_, 0, 1) {}
#else
  LocalArena() : Arena(room_, kBytes, alignof(std::max_align_t)) {}
#endif

 private:
  std::byte room_[kBytes];
};

// With no arena it uses the heap, and so does a copy of a vector, which may outlive the arena.
template <class T>
struct InArena {
  using value_type = T;

  InArena() = default;
  InArena(Arena& given) : arena(&given) {}
  template <class Other>
  InArena(const InArena<Other>& other) : arena(other.arena) {}

  T* allocate(std::size_t count) {
    void* const taken = arena ? arena->take(count * sizeof(T)) : nullptr;
    return taken ? static_cast<T*>(taken) : std::allocator<T>().allocate(count);
  }
  void deallocate(T* values, std::size_t count) {
    if (!arena || !arena->holds(values)) std::allocator<T>().deallocate(values, count);
  }
  InArena select_on_container_copy_construction() const { return {}; }
  bool operator==(const InArena&) const = default;

  Arena* arena = nullptr;
};

template <class T>
using ArenaVector = std::vector<T, InArena<T>>;

}  // namespace pixelcore
