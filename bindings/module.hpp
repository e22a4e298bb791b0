#pragma once

#include <pybind11/pybind11.h>

namespace pixelcore::bindings {

// Each bindings file defines one of these, which adds its submodule to the extension.
struct Submodule {
  Submodule(const char* name, void (*define)(pybind11::module_&));
};

}  // namespace pixelcore::bindings
