#pragma once

#include <vector>

#include "bodies/body_arrays.hpp"
#include "grid/grain.hpp"

namespace pixelcore::bodies {

constexpr int kResistedColumns = 4;

struct Trodden {
  // For each body that powder resists: its row, the summed densities of the grains that it pushes
  // and of those that it dug out, and whether it rolls on powder.
  std::vector<std::int64_t> resisted;
  std::vector<Grain> thrown;
};

// Lets resting powder give way to the moves that bodies are about to make.
Trodden tread_powder(const Cells& cells, const BodyArrays& arrays, std::int64_t tick);

}  // namespace pixelcore::bodies
