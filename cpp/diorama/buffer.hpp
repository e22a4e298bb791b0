#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace pixelcore::diorama {

// A list that an inner loop can fill through a bare pointer, with one check for room beforehand.
template <class T>
class Buffer {
 public:
  // Where to write at most `count` more items. Call `keep` with the end of what was written.
  T* room(std::size_t count) {
    if (size_ + count > items_.size()) items_.resize(2 * (size_ + count));
    return items_.data() + size_;
  }
  void keep(const T* end) { size_ = std::size_t(end - items_.data()); }

  void push(T item) { pad(size_ + 1, item); }
  void pad(std::size_t size, T item) { keep(std::fill_n(room(size - size_), size - size_, item)); }
  void clear() { size_ = 0; }

  std::size_t size() const { return size_; }
  const T& operator[](std::size_t at) const { return items_[at]; }
  std::span<const T> span() const { return {items_.data(), size_}; }

 private:
  std::vector<T> items_;
  std::size_t size_ = 0;
};

}  // namespace pixelcore::diorama
