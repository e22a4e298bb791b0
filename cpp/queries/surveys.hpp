// Questions about many cells at once. None changes anything.
#pragma once

#include <span>
#include <vector>

#include "bodies/body_arrays.hpp"
#include "queries/rays.hpp"

namespace pixelcore::queries {

// Adds the cells of each material in one tile to `counts`. Those that show a body are left to it.
void count_tile(const Cells& cells, int column, int row, std::uint16_t* counts);

// Adds the cells of each material that show in a mask to `counts`.
void count_shown(const Cells& cells, Spot at, View2D<const bool> mask, std::int64_t* counts);

// The cells that burn, each as y × width + x, in rising order and without those that are `known`.
std::vector<std::int32_t> find_alight(const Cells& cells, std::span<const std::int32_t> known);

// The material of a body's pixel that is nearest to a point or, with no body, of the ground there.
// The window's wall gives -1.
int struck_material(const Cells& cells, const bodies::BodyArrays& arrays, const bodies::Body* body,
                    Point point);

}  // namespace pixelcore::queries
