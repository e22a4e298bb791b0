// The memory that Box2D has allocated for one world, and copies of it.
//
// Box2D's structures point at each other, so a copy is only good at the addresses that it came
// from. A copy therefore keeps its blocks from being freed, and is written back into them.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace pixelcore::physics {

// Some bytes that count towards a total for as long as this lives.
class Counted {
 public:
  using Total = std::shared_ptr<std::atomic<std::size_t>>;

  Counted(Total total, std::size_t bytes) : total_(std::move(total)), bytes_(bytes) {
    *total_ += bytes_;
  }
  Counted(const Counted&) = delete;
  ~Counted() { *total_ -= bytes_; }

 private:
  Total total_;
  std::size_t bytes_;
};

class Heap {
  struct Block;
  struct Page;

 public:
  // Images share the pages in which they do not differ.
  using Image = std::vector<std::pair<std::shared_ptr<Block>, std::vector<std::shared_ptr<Page>>>>;

  // One that is not `tracked` keeps no list of its blocks, and has no images.
  explicit Heap(bool tracked);
  Heap(const Heap&) = delete;

  // What Box2D allocates on this thread belongs to this heap, until another is entered. Every
  // thread must call this before it does Box2D's work.
  void enter();

  // False for good once Box2D has allocated on a thread that entered no heap.
  bool knows_all_blocks() const;
  Image image() const;
  // The blocks of the image become the only ones.
  void restore(const Image& image);

  // Of the pages of all images.
  const Counted::Total& total() const { return total_; }

 private:
  static void* allocate(unsigned size, int alignment) noexcept;
  static void release(void* memory) noexcept;

  const bool tracked_;
  const Counted::Total total_ = std::make_shared<std::atomic<std::size_t>>(0);
  std::mutex mutex_;  // for the threads of one step
  std::unordered_map<void*, std::shared_ptr<Block>> blocks_;
};

}  // namespace pixelcore::physics
