#include "call.hpp"

#include <stdexcept>

namespace pixelcore::driver {
namespace {

bool read_number(std::FILE* input, std::int64_t& number) {
  return std::fread(&number, sizeof number, 1, input) == 1;
}

template <class Bytes>
bool read_bytes(std::FILE* input, Bytes& bytes) {
  std::int64_t size = 0;
  if (!read_number(input, size)) return false;
  bytes.resize(size);
  return std::fread(bytes.data(), 1, size, input) == bytes.size();
}

void write_number(std::FILE* output, std::int64_t number) {
  std::fwrite(&number, sizeof number, 1, output);
}

template <class Bytes>
void write_bytes(std::FILE* output, const Bytes& bytes) {
  write_number(output, std::ssize(bytes));
  std::fwrite(bytes.data(), 1, bytes.size(), output);
}

}  // namespace

bool Call::read(std::FILE* input) {
  *this = {};
  std::int64_t count = 0;
  if (!read_bytes(input, kernel_) || !read_number(input, count)) return false;
  for (std::string name; count > 0; --count) {
    if (!read_bytes(input, name) || !read_number(input, arrays_[name].rows) ||
        !read_bytes(input, arrays_[name].bytes)) {
      throw std::runtime_error("the recording ends inside a call of " + kernel_);
    }
  }
  return true;
}

void Call::write(std::FILE* output) const {
  std::int64_t count = 0;
  for (const auto& [name, array] : arrays_) count += array.writable;
  write_number(output, count);
  for (const auto& [name, array] : arrays_) {
    if (!array.writable) continue;
    write_bytes(output, name);
    write_bytes(output, array.bytes);
  }
}

const Call::Array& Call::find(const std::string& name, bool writable) {
  if (!has(name)) throw std::runtime_error(kernel_ + " was recorded with no " + name);
  Array& array = arrays_[name];
  array.writable |= writable;
  return array;
}

void Call::keep_bytes(const void* first, std::size_t size) {
  const auto* bytes = static_cast<const char*>(first);
  arrays_["result." + std::to_string(results_++)] = {0, {bytes, bytes + size}, true};
}

}  // namespace pixelcore::driver
