// Checks NumPy arguments and turns them into the plain views that the kernels take.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "grid/view.hpp"

namespace pixelcore::bindings {

namespace py = pybind11;

// Declare writable arguments `.noconvert()`: a converted copy would swallow the writes.
template <class T>
using Array = py::array_t<T, py::array::c_style>;

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

template <class T>
View2D<const T> view(const Array<T>& array) {
  require(array.ndim() == 2, "expected a two-dimensional array");
  return {array.data(), static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0)),
          array.shape(1)};
}

template <class T>
View2D<T> writable_view(Array<T>& array) {
  const View2D<const T> shape = view(array);
  return {array.mutable_data(), shape.width, shape.height, shape.stride};
}

template <class T>
std::span<const T> flat(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::span<T> writable_flat(Array<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

template <class Kernel, class... Arguments>
auto without_gil(Kernel kernel, Arguments&&... arguments) {
  const py::gil_scoped_release released;
  return kernel(arguments...);
}

// A copy of `values`: flat, or in rows of `columns`.
template <class T>
Array<T> to_array(const std::vector<T>& values, py::ssize_t columns = 0) {
  const auto size = static_cast<py::ssize_t>(values.size());
  Array<T> array = columns ? Array<T>({size / columns, columns}) : Array<T>(size);
  std::copy(values.begin(), values.end(), array.mutable_data());
  return array;
}

}  // namespace pixelcore::bindings
