// One recorded call of a kernel, as recording.py writes it: a name, and arrays that have names.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "grid/view.hpp"

namespace pixelcore::driver {

class Call {
 public:
  // Says whether the input held another call.
  bool read(std::FILE* input);
  // Writes the arrays that the kernel could change, and what it gave back.
  void write(std::FILE* output) const;

  const std::string& kernel() const { return kernel_; }
  bool has(const std::string& name) const { return arrays_.contains(name); }
  std::int64_t number(const std::string& name) { return flat<const std::int64_t>(name)[0]; }
  int integer(const std::string& name) { return static_cast<int>(number(name)); }

  // An argument that was None gives an empty view.
  template <class T>
  std::span<T> flat(const std::string& name) {
    const Array& array = find(name, !std::is_const_v<T>);
    return {reinterpret_cast<T*>(const_cast<char*>(array.bytes.data())),
            array.bytes.size() / sizeof(T)};
  }

  // Its rows are the array's first axis.
  template <class T>
  View2D<T> view(const std::string& name) {
    const std::span<T> all = flat<T>(name);
    if (all.empty()) return {};
    const int height = static_cast<int>(arrays_[name].rows);
    const int width = static_cast<int>(all.size()) / height;
    return {all.data(), width, height, width};
  }

  // Adds lists of plain records to the call's results.
  template <class... Lists>
  void keep(const Lists&... lists) {
    (keep_bytes(lists.data(), lists.size() * sizeof lists[0]), ...);
  }

 private:
  struct Array {
    std::int64_t rows = 0;
    std::vector<char> bytes;
    bool writable = false;
  };

  const Array& find(const std::string& name, bool writable);
  void keep_bytes(const void* first, std::size_t size);

  std::string kernel_;
  std::map<std::string, Array> arrays_;
  int results_ = 0;
};

// Calls a kernel between two system calls, at which counter.cpp reads off its counts.
template <class Kernel, class... Arguments>
auto counted(Kernel kernel, Arguments&&... arguments) {
  struct Marks {
    Marks() { getppid(); }
    ~Marks() { getppid(); }
  } const marks;
  return kernel(arguments...);
}

}  // namespace pixelcore::driver
