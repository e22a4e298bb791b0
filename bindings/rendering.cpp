#include <pybind11/stl.h>

#include <optional>

#include "cells.hpp"
#include "module.hpp"
#include "planes.hpp"
#include "rendering/compose.hpp"
#include "rendering/draw.hpp"
#include "rendering/shine.hpp"

namespace pixelcore::bindings {
namespace {

using rendering::Level;
using rendering::Rgba;
using Bytes = Array<std::uint8_t>;
// Its rows may lie apart, as those of a part of a picture do.
using Picture = py::array_t<std::uint8_t, 0>;
using Tables = std::tuple<Bytes, Bytes, Bytes, Array<std::int32_t>, Bytes>;
// A light field, and the block at its corner.
using Field = std::tuple<Picture, int, int>;

template <class Pixels>
View2D<const Rgba> pixels(const Pixels& array) {
  require(array.ndim() == 3 && array.shape(2) == 4, "expected RGBA pixels");
  require(array.size() == 0 || (array.strides(2) == 1 && array.strides(0) % 4 == 0 &&
                                (array.strides(1) == 4 || array.shape(1) == 1)),
          "the pixels of a row must lie together");
  return {reinterpret_cast<const Rgba*>(array.data()), static_cast<int>(array.shape(1)),
          static_cast<int>(array.shape(0)), array.strides(0) / 4};
}

View2D<const Rgba> pixels(const Bytes& array, int width, int height) {
  const auto image = pixels(array);
  require(image.width == width && image.height == height, "pixels have the wrong shape");
  return image;
}

View2D<Rgba> writable_pixels(Picture array) {
  const auto [data, width, height, stride] = pixels(array);
  require(array.size() > 0, "the picture is empty");
  return {reinterpret_cast<Rgba*>(array.mutable_data()), width, height, stride};
}

rendering::Palette palette_of(const Tables& tables) {
  const auto& [colours, lights, plumes, finishes, embers] = tables;
  require(finishes.size() * sizeof(std::int32_t) == kMaxMaterials * sizeof(rendering::Finish),
          "expected a finish for each id");
  require(
      std::ranges::all_of(flat(finishes), [](int value) { return value >= 0 && value < 32768; }),
      "a finish is out of range");
  return {pixels(colours, 256, kMaxMaterials).data,
          pixels(lights, rendering::kAges, kMaxMaterials).data,
          pixels(plumes, rendering::kAges, kMaxMaterials).data,
          reinterpret_cast<const rendering::Finish*>(finishes.data()),
          pixels(embers, rendering::kEmbers, 1).data};
}

rendering::LightField field_of(const Field& field) {
  const auto& [blocks, x, y] = field;
  require(x >= 0 && y >= 0 && std::max(x, y) < 1 << 24, "the field is outside the window");
  return {writable_pixels(blocks), {x, y}};
}

const rendering::Optics* optics_of(const Array<std::uint16_t>& table) {
  const auto rows = view(table);
  require(rows.width == 4 && rows.height == kMaxMaterials, "expected optics for each id");
  require(std::ranges::all_of(flat(table), [](int value) { return value < 4096; }),
          "the optics are out of range");
  return reinterpret_cast<const rendering::Optics*>(rows.data);
}

rendering::Medium medium_of(const Cells& cells, Array<Level>& sheets) {
  const int width = cells.tiles.width * rendering::kTileBlocks;
  const int height = cells.tiles.height * rendering::kTileBlocks;
  require(sheets.ndim() == 3 && sheets.shape(0) == rendering::kMediumSheets &&
              sheets.shape(1) == height && sheets.shape(2) == width,
          "the medium does not fit the window");
  const auto sheet = [&](int n) {
    return rendering::Sheet{sheets.mutable_data(n), width, height, width};
  };
  return {
      {sheet(0), sheet(1), sheet(2)}, {sheet(3), sheet(4), sheet(5)}, sheet(6), sheet(7), sheet(8)};
}

void draw(const CellsHandle& handle, const Tables& tables, const std::optional<Bytes>& scenery,
          std::int32_t scenery_top, const Array<Grain>& grains, const Array<bool>& wanted, int x,
          int y, Picture& picture, const std::optional<Bytes>& props,
          const std::optional<Bytes>& own, const std::optional<Field>& field,
          std::uint8_t ambient) {
  const Cells& cells = handle.cells;
  View2D<const Rgba> sheet;
  if (scenery) {
    sheet = pixels(*scenery);
    require(
        sheet.width > 0 && sheet.width % kTile == 0 && sheet.height >= rendering::kSceneryRepeat,
        "bad scenery");
  }
  rendering::Layers layers = {{x, y}, writable_pixels(picture), {}, {}};
  const int width = layers.picture.width, height = layers.picture.height;
  require(x >= 0 && y >= 0 && width <= cells.width - x && height <= cells.height - y,
          "the picture reaches outside the window");
  if (props) layers.props = pixels(*props, width, height);
  if (own) layers.own = pixels(*own, width, height);
  rendering::Lighting lighting;
  if (field) lighting = {field_of(*field), ambient};
  without_gil(rendering::draw, cells, palette_of(tables), rendering::Scenery{sheet, scenery_top},
              checked_grains(cells, grains), checked_tiles(cells, view(wanted)), layers, lighting);
}

void survey(const CellsHandle& handle, const Tables& tables, const Array<std::uint16_t>& optics,
            const Array<bool>& wanted, Array<Level>& medium) {
  const Cells& cells = handle.cells;
  without_gil(rendering::survey, cells, palette_of(tables), optics_of(optics),
              checked_tiles(cells, view(wanted)), medium_of(cells, medium));
}

void shine(const CellsHandle& handle, const Tables& tables, const Array<std::uint16_t>& optics,
           Array<Level>& sheets, const Array<Grain>& grains, const Array<std::int32_t>& light_rows,
           std::uint8_t strength, std::array<int, 4> box, Array<Level>& workspace,
           const Field& field_parts, Array<bool>& changed) {
  const Cells& cells = handle.cells;
  const auto medium = medium_of(cells, sheets);
  const auto [left, top, right, bottom] = box;
  const auto field = field_of(field_parts);
  require(0 <= left && left <= field.corner.x && field.corner.x + field.blocks.width <= right &&
              right <= medium.open_x.width && 0 <= top && top <= field.corner.y &&
              field.corner.y + field.blocks.height <= bottom && bottom <= medium.open_x.height,
          "the area must hold the field, and lie in the window");
  require(flat(workspace).size() >= rendering::workspace_size(right - left, bottom - top),
          "the workspace is too small");
  require(view(light_rows).width == 6, "expected rows of x, y, radius, red, green and blue");
  const std::span lights(reinterpret_cast<const rendering::PointLight*>(light_rows.data()),
                         static_cast<std::size_t>(light_rows.shape(0)));
  constexpr int kFarthest = 1 << 20;
  for (const auto& [x, y, radius, colour] : lights) {
    require(std::min(x, y) > -kFarthest && std::max({x, y, radius}) < kFarthest && radius > 0 &&
                (colour[0] | colour[1] | colour[2]) >> 8 == 0,
            "a light is out of range");
  }
  without_gil(rendering::shine, cells, palette_of(tables), optics_of(optics), medium,
              checked_grains(cells, grains), lights, strength,
              rendering::Area{{left, right}, {top, bottom}}, writable_flat(workspace), field,
              checked_tiles(cells, writable_view(changed)));
}

void compose(const CellsHandle& handle, const Picture& drawn_array, int x, int y, int scale,
             const std::optional<Bytes>& behind, Picture& picture_array) {
  const auto drawn = pixels(drawn_array);
  const auto picture = writable_pixels(picture_array);
  require(scale > 0 && picture.width % scale == 0 && picture.height % scale == 0 && x >= 0 &&
              y >= 0 && drawn.width <= picture.width / scale - x &&
              drawn.height <= picture.height / scale - y,
          "what was drawn does not fit the picture");
  rendering::Background background;
  if (behind) {
    require(behind->ndim() == 3 && (behind->shape(2) == 3 || behind->shape(2) == 4),
            "expected an RGB or RGBA background");
    background = {behind->data(), static_cast<int>(behind->shape(2)),
                  behind->shape(0) == 1 && behind->shape(1) == 1};
    require(background.is_plain ||
                (behind->shape(0) == picture.height && behind->shape(1) == picture.width),
            "the background does not fit the picture");
  }
  without_gil(rendering::compose, handle.cells, drawn, Spot{x, y}, scale, background, picture);
}

const Submodule submodule("rendering", [](py::module_& module) {
  using py::arg;
  module.def("draw", draw, arg("cells"), arg("palette"), arg("scenery"), arg("scenery_top"),
             arg("grains"), arg("wanted"), arg("x"), arg("y"), arg("picture").noconvert(),
             arg("props"), arg("own"), arg("field"), arg("ambient"));
  module.def("survey", survey, arg("cells"), arg("palette"), arg("optics"), arg("wanted"),
             arg("medium").noconvert());
  module.def("workspace_size", rendering::workspace_size, arg("columns"), arg("rows"));
  module.def("shine", shine, arg("cells"), arg("palette"), arg("optics"), arg("medium").noconvert(),
             arg("grains"), arg("lights"), arg("strength"), arg("area"),
             arg("workspace").noconvert(), arg("field").noconvert(), arg("changed").noconvert());
  module.def("compose", compose, arg("cells"), arg("drawn"), arg("x"), arg("y"), arg("scale"),
             arg("background"), arg("picture").noconvert());
});

}  // namespace
}  // namespace pixelcore::bindings
