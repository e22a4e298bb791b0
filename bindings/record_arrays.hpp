#pragma once

#include <utility>

#include "arrays.hpp"

namespace pixelcore::bindings {

// An argument as an array of records. Comparing the fields of two types of record takes longer than
// a small kernel does, so the last type that passed is remembered. Call it with the GIL held.
template <class Record>
Array<Record> records(const py::array& given) {
  static py::handle passed;  // It keeps a reference, so that no other type can get its address.
  if (given.dtype().is(passed) && (given.flags() & py::array::c_style)) {
    return py::reinterpret_borrow<Array<Record>>(given);
  }
  if (!Array<Record>::check_(given)) {
    if (auto converted = Array<Record>::ensure(given)) return converted;
    throw py::type_error("an array has the wrong type of record");
  }
  std::exchange(passed, given.dtype().release()).dec_ref();
  return py::reinterpret_borrow<Array<Record>>(given);
}

}  // namespace pixelcore::bindings
