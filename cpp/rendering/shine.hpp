// Finds the light that falls on some blocks, from glowing matter and from the user's lights.
#pragma once

#include "rendering/sweeps.hpp"

namespace pixelcore::rendering {

// Its place and radius are in 16ths of a cell, from the window's corner.
struct PointLight {
  std::int32_t x, y, radius, colour[3];
};

// How many values the workspace of `shine` must hold.
std::size_t workspace_size(int columns, int rows);

// Only the medium in `area` is read. It must hold the field and three blocks round it, all that
// can light those, and two blocks round each light, as far as these lie in the window.
// `strength` scales the light of matter, out of 255. Each tile whose light changes is flagged.
void shine(const Cells& cells, const Palette& palette, const Optics* optics, const Medium& medium,
           std::span<const Grain> grains, std::span<const PointLight> lights, int strength,
           Area area, std::span<Level> workspace, const LightField& field, View2D<bool> changed);

}  // namespace pixelcore::rendering
