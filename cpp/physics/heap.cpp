#include "physics/heap.hpp"

#include <box2d/base.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace pixelcore::physics {
namespace {

// Box2D asks for 32. This much lies before each block, and names the heap that tracks it.
constexpr std::size_t kAlignment = 32;
constexpr std::size_t kPageBytes = 4096;

thread_local Heap* entered = nullptr;
std::atomic<bool> block_went_astray = false;

Heap*& tracker_of(void* memory) { return static_cast<Heap**>(memory)[-1]; }

void give_back(void* memory) {
  ::operator delete(static_cast<std::byte*>(memory) - kAlignment, std::align_val_t{kAlignment});
}

}  // namespace

struct Heap::Page {
  Page(const Counted::Total& total, std::span<const std::byte> source)
      : bytes(source.begin(), source.end()), counted(total, source.size() + sizeof(Page)) {}

  const std::vector<std::byte> bytes;
  const Counted counted;
};

struct Heap::Block {
  explicit Block(std::span<std::byte> memory) : bytes(memory) {}
  Block(const Block&) = delete;
  ~Block() { give_back(bytes.data()); }

  std::span<std::byte> page(std::size_t n) const {
    return bytes.subspan(n * kPageBytes, std::min(kPageBytes, bytes.size() - n * kPageBytes));
  }

  const std::span<std::byte> bytes;
  std::vector<std::weak_ptr<Page>> latest;  // from the last image that was made or restored
};

Heap::Heap(bool tracked) : tracked_(tracked) {
  static std::once_flag installed;
  std::call_once(installed, [] { b2SetAllocator(allocate, release); });
}

void Heap::enter() { entered = this; }

bool Heap::knows_all_blocks() const { return tracked_ && !block_went_astray; }

Heap::Image Heap::image() const {
  Image image;
  image.reserve(blocks_.size());
  for (const auto& [address, block] : blocks_) {
    block->latest.resize((block->bytes.size() + kPageBytes - 1) / kPageBytes);
    std::vector<std::shared_ptr<Page>> pages(block->latest.size());
    for (std::size_t n = 0; n < pages.size(); ++n) {
      const std::span<const std::byte> live = block->page(n);
      pages[n] = block->latest[n].lock();
      if (!pages[n] || std::memcmp(pages[n]->bytes.data(), live.data(), live.size()) != 0) {
        block->latest[n] = pages[n] = std::make_shared<Page>(total_, live);
      }
    }
    image.emplace_back(block, std::move(pages));
  }
  return image;
}

void Heap::restore(const Image& image) {
  decltype(blocks_) blocks(image.size());
  for (const auto& [block, pages] : image) blocks.emplace(block->bytes.data(), block);
  blocks_.swap(blocks);
  for (const auto& [block, pages] : image) {
    for (std::size_t n = 0; n < pages.size(); ++n) {
      std::ranges::copy(pages[n]->bytes, block->page(n).begin());
      block->latest[n] = pages[n];
    }
  }
}

void* Heap::allocate(unsigned size, int) noexcept {
  auto* start = ::operator new(kAlignment + size, std::align_val_t{kAlignment});
  std::byte* memory = static_cast<std::byte*>(start) + kAlignment;
  if (!entered) block_went_astray = true;
  Heap* heap = tracker_of(memory) = entered && entered->tracked_ ? entered : nullptr;
  if (heap) {
    const std::lock_guard lock(heap->mutex_);
    heap->blocks_.emplace(memory, std::make_shared<Block>(std::span(memory, size)));
  }
  return memory;
}

void Heap::release(void* memory) noexcept {
  if (Heap* heap = tracker_of(memory)) {
    const std::lock_guard lock(heap->mutex_);
    heap->blocks_.erase(memory);
  } else {
    give_back(memory);
  }
}

}  // namespace pixelcore::physics
