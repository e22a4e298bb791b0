#include <pybind11/stl.h>

#include <cstdlib>

#include "cells.hpp"
#include "hand/kernels.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using Pair = std::pair<int, int>;

constexpr int kLongestRadius = 1 << 14, kFarthest = 1 << 24, kWidestMask = 1 << 10, kOne = 1 << 16;

void check_radius(int radius) { require(radius >= 0 && radius <= kLongestRadius, "bad radius"); }

Spot checked_pair(Pair pair, int limit) {
  require(
      pair.first >= -limit && pair.first <= limit && pair.second >= -limit && pair.second <= limit,
      "a place or a rotation is out of range");
  return {pair.first, pair.second};
}

Array<Grain> suck(const CellsHandle& handle, int x, int y, int radius, const Array<bool>& wanted,
                  int count) {
  check_radius(radius);
  require(wanted.size() == kMaxMaterials, "expected a flag for each of 256 materials");
  const auto taken = without_gil(hand::suck, handle.cells, Spot{x, y}, radius, flat(wanted), count);
  return Array<Grain>(std::ssize(taken), taken.data());
}

int pour(const CellsHandle& handle, std::int64_t tick, int x, int y, int radius,
         std::uint8_t material, int count) {
  check_radius(radius);
  require(material < handle.cells.rules.count, "unknown material id");
  return without_gil(hand::pour, handle.cells, tick, Spot{x, y}, radius, material, count);
}

hand::Placed checked_shape(const Array<bool>& array, Pair rotation, Pair at) {
  const auto mask = view(array);
  require(mask.width <= kWidestMask && mask.height <= kWidestMask, "the mask is too large");
  const Spot turn = checked_pair(rotation, kOne);
  return {mask, turn.x, turn.y, checked_pair(at, kFarthest)};
}

std::pair<std::optional<Pair>, std::vector<int>> slide(
    const CellsHandle& handle, const Array<bool>& mask, Pair rotation, Pair start, Pair goal,
    const std::vector<std::tuple<Array<bool>, Pair, Pair>>& given) {
  std::vector<hand::Placed> obstacles;
  for (const auto& obstacle : given) obstacles.push_back(std::apply(checked_shape, obstacle));
  const auto [end, met] =
      without_gil(hand::slide, handle.cells, checked_shape(mask, rotation, start),
                  checked_pair(goal, kFarthest), obstacles);
  return {end ? std::optional(Pair{end->x, end->y}) : std::nullopt, met};
}

const Submodule submodule("hand", [](py::module_& module) {
  using py::arg;
  module.def("suck", suck, arg("cells"), arg("x"), arg("y"), arg("radius"), arg("wanted"),
             arg("count"));
  module.def("pour", pour, arg("cells"), arg("tick"), arg("x"), arg("y"), arg("radius"),
             arg("material"), arg("count"));
  module.def("slide", slide, arg("cells"), arg("mask"), arg("rotation"), arg("start"), arg("goal"),
             arg("obstacles"));
});

}  // namespace
}  // namespace pixelcore::bindings
