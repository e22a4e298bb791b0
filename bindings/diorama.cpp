#include <pybind11/stl.h>

#include <tuple>

#include "arrays.hpp"
#include "diorama/geology.hpp"
#include "diorama/mesher.hpp"
#include "diorama/noise.hpp"
#include "diorama/shading.hpp"
#include "module.hpp"

namespace pixelcore::bindings {
namespace {

using namespace diorama;
using Floats = Array<float>;
using Ints = Array<int>;
using Bytes = Array<std::uint8_t>;
using PatchArrays = std::tuple<Floats, Bytes, Ints, Bytes>;

constexpr int kMaxSide = 1024, kMaxPictureSide = 16384;

template <class T>
std::span<const std::array<T, 3>> triples(const Array<T>& array) {
  require(array.ndim() >= 2 && array.shape(array.ndim() - 1) == 3, "expected rows of three");
  return {reinterpret_cast<const std::array<T, 3>*>(array.data()), std::size_t(array.size() / 3)};
}

template <class T>
std::span<std::array<T, 3>> writable_triples(Array<T>& array) {
  return {reinterpret_cast<std::array<T, 3>*>(array.mutable_data()), std::size_t(array.size() / 3)};
}

template <class T>
Array<T> new_triples(std::size_t count) {
  return Array<T>({py::ssize_t(count), py::ssize_t{3}});
}

template <class T>
Array<T> to_triples(const Buffer<std::array<T, 3>>& values) {
  return Array<T>({py::ssize_t(values.size()), py::ssize_t{3}},
                  reinterpret_cast<const T*>(values.span().data()));
}

Bytes to_bytes(const Buffer<std::uint8_t>& values) {
  return Bytes(py::ssize_t(values.size()), values.span().data());
}

// The shape of an array with one value for each triple.
std::vector<py::ssize_t> one_for_each(const Floats& points) {
  return {points.shape(), points.shape() + points.ndim() - 1};
}

std::span<const Face> faces_of(const Ints& faces, std::size_t vertex_count) {
  require(indices_within(flat(faces), vertex_count), "a face names a vertex that does not exist");
  return triples(faces);
}

std::vector<PatchArrays> bind_mesh_pillars(const Floats& samples, const Bytes& levels,
                                           const std::vector<std::pair<int, int>>& pillars) {
  require(samples.ndim() == 3, "expected three-dimensional samples");
  for (int axis = 0; axis < 3; ++axis) {
    require(samples.shape(axis) > 1 && samples.shape(axis) <= kMaxSide + 1,
            "bad number of samples");
  }
  const Lattice lattice{samples.data(), int(samples.shape(1)) - 1, int(samples.shape(2)) - 1,
                        int(samples.shape(0)) - 1};
  const auto grid = view(levels);
  require(grid.width == pillar_count(lattice.size_x) && grid.height == pillar_count(lattice.size_z),
          "expected a level for each pillar");
  require(std::ranges::max(flat(levels)) <= kCoarsestLevel, "no such level");

  RegularMesher mesher(lattice);
  Patch patch;
  std::vector<PatchArrays> patches;
  for (const auto& [z, x] : pillars) {
    require(grid.contains(x, z), "no such pillar");
    {
      py::gil_scoped_release release;
      const Pillar pillar(lattice, grid, x, z);
      patch.clear();
      add_transition_cells(lattice, pillar, patch);
      mesher.add_cells(pillar, patch);
    }
    patches.emplace_back(to_triples(patch.vertices), to_bytes(patch.shared),
                         to_triples(patch.faces), to_bytes(patch.roles));
  }
  return patches;
}

py::tuple bind_weld(const std::vector<PatchArrays>& patches) {
  std::vector<PatchView> views;
  std::size_t vertex_count = 0, face_count = 0;
  for (const auto& [vertices, shared, faces, roles] : patches) {
    const std::size_t count = triples(vertices).size();
    require(flat(shared).size() == count, "expected a flag for each vertex");
    views.push_back({triples(vertices), flat(shared), faces_of(faces, count)});
    vertex_count += count;
    face_count += views.back().faces.size();
  }
  require(vertex_count <= INT32_MAX, "too many vertices");
  Floats vertices = new_triples<float>(vertex_count);
  Ints faces = new_triples<int>(face_count);
  {
    py::gil_scoped_release release;
    vertex_count = weld(views, writable_triples(vertices), writable_triples(faces));
  }
  return py::make_tuple(vertices[py::slice(0, py::ssize_t(vertex_count), 1)], faces);
}

Floats bind_top_normals(const Floats& vertices, const Ints& faces, const Bytes& roles) {
  const auto points = triples(vertices);
  const auto corners = faces_of(faces, points.size());
  require(flat(roles).size() == corners.size(), "expected a role for each face");
  Floats normals = new_triples<float>(points.size());
  {
    py::gil_scoped_release release;
    top_normals(points, corners, flat(roles), writable_triples(normals));
  }
  return normals;
}

Floats bind_fractal_noise(const Floats& points, std::uint32_t seed, int octaves, float gain) {
  const auto places = triples(points);
  Floats values(one_for_each(points));
  {
    py::gil_scoped_release release;
    fractal_noise(places, seed, octaves, gain, writable_flat(values));
  }
  return values;
}

Projection projection_of(const Floats& matrix) {
  const auto rows = view(matrix);
  require(rows.width == 4 && rows.height == 3, "expected a 3 by 4 projection");
  Projection projection;
  for (int row = 0; row < 3; ++row) std::copy_n(rows.row(row), 4, projection.rows[row].begin());
  return projection;
}

py::tuple bind_rasterize(const Floats& vertices, const Ints& faces, const Floats& matrix, int width,
                         int height) {
  require(std::min(width, height) > 0 && std::max(width, height) <= kMaxPictureSide,
          "bad picture size");
  const auto points = triples(vertices);
  const auto corners = faces_of(faces, points.size());
  const Projection projection = projection_of(matrix);
  Ints seen({height, width});
  Floats depths({height, width}), weights({height, width, 3});
  {
    py::gil_scoped_release release;
    rasterize(points, corners, projection,
              {width, height, seen.mutable_data(), depths.mutable_data(),
               writable_triples(weights).data()});
  }
  return py::make_tuple(seen, depths, weights);
}

py::tuple bind_interpolate(const Floats& vertices, const Floats& normals, const Ints& faces,
                           const Bytes& roles, const Ints& seen, const Floats& weights) {
  const auto points = triples(vertices), smooth = triples(normals), shares = triples(weights);
  const auto corners = faces_of(faces, points.size());
  const auto picture = view(seen);
  require(smooth.size() == points.size(), "expected a normal for each vertex");
  require(flat(roles).size() == corners.size(), "expected a role for each face");
  require(shares.size() == flat(seen).size(), "expected weights for each pixel");
  require(seen.size() > 0 && std::ranges::max(flat(seen)) < std::ssize(corners), "no such face");
  Floats out_points({picture.height, picture.width, 3});
  Floats out_normals({picture.height, picture.width, 3});
  {
    py::gil_scoped_release release;
    interpolate(points, smooth, corners, flat(roles), flat(seen), shares,
                writable_triples(out_points), writable_triples(out_normals));
  }
  return py::make_tuple(out_points, out_normals);
}

py::tuple bind_classify(const Floats& points, const Floats& normals, const Floats& columns,
                        const Bytes& strata, std::array<float, 3> lines, std::uint32_t seed) {
  const auto places = triples(points), directions = triples(normals);
  require(places.size() == directions.size(), "expected a normal for each point");
  require(columns.ndim() == 3 && columns.shape(0) > 1 && columns.shape(1) > 1 &&
              columns.shape(2) == 4 && strata.size() > 0,
          "expected four values for each column, and some strata");
  const View2D<const GeologyColumn> grid{reinterpret_cast<const GeologyColumn*>(columns.data()),
                                         int(columns.shape(1)), int(columns.shape(0)),
                                         columns.shape(1)};
  Bytes deposits(one_for_each(points));
  Array<std::int8_t> shades(one_for_each(points));
  {
    py::gil_scoped_release release;
    classify({grid, flat(strata), lines[0], lines[1], lines[2], seed}, places, directions,
             writable_flat(deposits), writable_flat(shades));
  }
  return py::make_tuple(deposits, shades);
}

Bytes bind_light(const Floats& points, const Floats& normals, const Array<std::int8_t>& shades,
                 Vec3 direction, const Floats& matrix, const Floats& shadows, float clearance) {
  const auto places = triples(points), directions = triples(normals);
  require(places.size() == directions.size() && places.size() == flat(shades).size(),
          "expected a normal and a shade for each point");
  require(shadows.size() > 0, "expected a shadow map");
  const Sun sun{direction, projection_of(matrix), view(shadows), clearance};
  Bytes tones(one_for_each(points));
  {
    py::gil_scoped_release release;
    light(sun, places, directions, flat(shades), writable_flat(tones));
  }
  return tones;
}

Bytes bind_paint(const Bytes& ramp_ids, const Bytes& tones, const Floats& depths,
                 const Bytes& ramps, float gap) {
  const auto size = view(depths);
  for (const auto plane : {view(ramp_ids), view(tones)}) {
    require(plane.width == size.width && plane.height == size.height, "expected equal shapes");
  }
  require(ramps.ndim() == 3 && ramps.shape(1) == kTones && ramps.shape(2) == 4, "bad ramps");
  require(ramp_ids.size() > 0 && std::ranges::max(flat(ramp_ids)) < ramps.shape(0), "no such ramp");
  Bytes rgba({size.height, size.width, 4});
  {
    py::gil_scoped_release release;
    paint(view(ramp_ids), view(tones), size,
          {reinterpret_cast<const Ramp*>(ramps.data()), std::size_t(ramps.shape(0))}, gap,
          {reinterpret_cast<Rgba*>(rgba.mutable_data()), size.width, size.height, size.width});
  }
  return rgba;
}

const Submodule submodule("diorama", [](py::module_& module) {
  using namespace py::literals;
  module.def("mesh_pillars", bind_mesh_pillars, "samples"_a, "levels"_a, "pillars"_a);
  module.def("weld", bind_weld, "patches"_a);
  module.def("top_normals", bind_top_normals, "vertices"_a, "faces"_a, "roles"_a);
  module.def("fractal_noise", bind_fractal_noise, "points"_a, "seed"_a, "octaves"_a, "gain"_a);
  module.def("rasterize", bind_rasterize, "vertices"_a, "faces"_a, "projection"_a, "width"_a,
             "height"_a);
  module.def("interpolate", bind_interpolate, "vertices"_a, "normals"_a, "faces"_a, "roles"_a,
             "seen"_a, "weights"_a);
  module.def("classify", bind_classify, "points"_a, "normals"_a, "columns"_a, "strata"_a, "lines"_a,
             "seed"_a);
  module.def("light", bind_light, "points"_a, "normals"_a, "shades"_a, "sun"_a, "projection"_a,
             "shadows"_a, "clearance"_a);
  module.def("paint", bind_paint, "ramp_ids"_a, "tones"_a, "depths"_a, "ramps"_a, "gap"_a);
});

}  // namespace
}  // namespace pixelcore::bindings
