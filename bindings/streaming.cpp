#include "arrays.hpp"
#include "module.hpp"
#include "streaming/landscape.hpp"

namespace pixelcore::bindings {
namespace {

Array<std::uint8_t> landscape(std::uint64_t seed, std::int32_t left, std::int32_t top, int width,
                              int height) {
  require(width >= 0 && height >= 0 && width <= 16384 && height <= 16384, "impossible size");
  Array<std::uint8_t> cells({py::ssize_t{height}, py::ssize_t{width}});
  without_gil(streaming::landscape, seed, left, top, writable_view(cells));
  return cells;
}

const Submodule submodule("streaming", [](py::module_& module) {
  using py::arg;
  module.def("landscape", landscape, arg("seed"), arg("left"), arg("top"), arg("width"),
             arg("height"));
});

}  // namespace
}  // namespace pixelcore::bindings
