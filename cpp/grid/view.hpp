#pragma once

#include <cstddef>

namespace pixelcore {

// A two-dimensional array that somebody else owns. `stride` counts elements, not bytes.
template <class T>
struct View2D {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;

  T* row(int y) const { return data + y * stride; }
  T& at(int x, int y) const { return row(y)[x]; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
};

}  // namespace pixelcore
