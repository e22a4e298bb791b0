#include "module.hpp"

#include <map>
#include <string>

namespace pixelcore::bindings {
namespace {

auto& submodules() {
  static std::map<std::string, void (*)(pybind11::module_&)> by_name;
  return by_name;
}

}  // namespace

Submodule::Submodule(const char* name, void (*define)(pybind11::module_&)) {
  submodules()[name] = define;
}

PYBIND11_MODULE(_native, module) {
  for (const auto& [name, define] : submodules()) {
    auto submodule = module.def_submodule(name.c_str());
    define(submodule);
  }
}

}  // namespace pixelcore::bindings
