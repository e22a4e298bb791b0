#include <pybind11/stl.h>

#include <memory>

#include "arrays.hpp"
#include "module.hpp"
#include "physics/snapshot.hpp"
#include "record_arrays.hpp"

namespace pixelcore::bindings {
namespace {

using physics::Entry;
using physics::Id;
using physics::JointEntry;
using physics::World;
using Floats = Array<float>;
using Starts = Array<std::int32_t>;

// Every call holds the GIL but for the long ones, and those shut out other threads with `busy`.
class WorldHandle {
 public:
  WorldHandle(const physics::Settings& settings, bool snapshots)
      : slot_(std::make_unique<physics::Slot>(settings, snapshots)),
        world_(std::make_unique<World>(*slot_)) {}

  World& world() {
    require(!busy_, "physics is in use by another thread");
    require(world_ != nullptr, "physics is closed");
    slot_->enter();
    return *world_;
  }

  template <class Work>
  auto released(Work work) {
    World& open = world();
    const Busy busy(busy_);
    return without_gil(work, open);
  }

  void clear() {
    world();
    slot_->renew();
    world_ = std::make_unique<World>(*slot_);
  }

  bool has_snapshots() const { return slot_ && slot_->has_images(); }
  std::size_t snapshot_bytes() const { return slot_ ? slot_->image_bytes() : 0; }

  std::unique_ptr<physics::Snapshot> snapshot() {
    require(has_snapshots(), "this physics has no snapshots");
    return std::make_unique<physics::Snapshot>(*slot_, world());
  }

  void restore(const physics::Snapshot& snapshot) {
    world();
    world_ = snapshot.restore(*slot_);
  }

  void close() {
    world();
    world_.reset();
    slot_.reset();
  }

 private:
  struct Busy {
    bool& flag;
    explicit Busy(bool& busy) : flag(busy) { flag = true; }
    ~Busy() { flag = false; }
  };

  std::unique_ptr<physics::Slot> slot_;
  std::unique_ptr<World> world_;
  bool busy_ = false;
};

std::unique_ptr<WorldHandle> make_world(double gravity, double time_step, double max_speed,
                                        double max_spin, double impact_speed, int substeps,
                                        int threads, bool sleeping, bool snapshots) {
  for (const double value : {gravity, time_step, max_speed, max_spin, impact_speed}) {
    require(value > 1e-6 && value < 1e6, "a setting is out of range");
  }
  require(substeps >= 1 && substeps <= 64 && threads >= 1, "a setting is out of range");
  return std::make_unique<WorldHandle>(physics::Settings{gravity, time_step, max_speed, max_spin,
                                                         impact_speed, substeps, threads, sleeping},
                                       snapshots);
}

// A rebuild gives thousands of arrays, and converting even one that needs no change is slow.
template <class T>
std::span<const T> borrowed(py::handle given, std::vector<py::object>& kept) {
  const auto array =
      Array<T>::check_(given) ? py::reinterpret_borrow<Array<T>>(given) : given.cast<Array<T>>();
  kept.push_back(array);
  return flat(array);
}

void set_bodies(WorldHandle& handle, const py::array& entries,
                const std::vector<std::pair<py::object, py::object>>& colliders) {
  std::vector<physics::Outlines> outlines;
  std::vector<py::object> kept;
  for (const auto& [vertices, starts] : colliders) {
    outlines.push_back({borrowed<float>(vertices, kept), borrowed<std::int32_t>(starts, kept)});
  }
  handle.world().set_bodies(flat(records<Entry>(entries)), outlines);
}

py::object loads_or_none(const std::vector<physics::Load>& loads) {
  if (loads.empty()) return py::none();
  const auto column = [&loads]<class T>(T physics::Load::* field) {
    Array<T> values(std::ssize(loads));
    std::ranges::transform(loads, values.mutable_data(), field);
    return values;
  };
  return py::make_tuple(column(&physics::Load::id), column(&physics::Load::force),
                        column(&physics::Load::torque));
}

py::tuple step(WorldHandle& handle) {
  const physics::Step step = handle.released([](World& world) { return world.step(); });
  Array<bool> awake(std::ssize(step.awake));
  std::ranges::copy(step.awake, awake.mutable_data());
  py::list impacts;
  for (const auto& [body, other, speed, x, y] : step.impacts) {
    const auto second = other == physics::kNoBody ? std::nullopt : std::optional(other);
    impacts.append(py::make_tuple(body, second, py::make_tuple(x, y), speed));
  }
  return py::make_tuple(to_array(step.ids), to_array(step.motions, 7), awake, impacts,
                        loads_or_none(step.loads));
}

void translate_refusal(std::exception_ptr error) {
  try {
    if (error) std::rethrow_exception(error);
  } catch (const physics::Refusal& refusal) {
    py::set_error(py::module_::import("pixelcore.errors").attr("BadValueError"), refusal.what());
  }
}

const Submodule submodule("physics", [](py::module_& module) {
  using py::arg;
  PYBIND11_NUMPY_DTYPE(Entry, id, motion, center, mass, inertia, friction, restitution, group,
                       imposed_group, kind, awake, upright);
  PYBIND11_NUMPY_DTYPE(JointEntry, id, a, b, anchor_a, anchor_b, axis, angle, limits, length, hertz,
                       damping, motor_speed, motor_force, kind, limited, collide, breakable);
  py::register_local_exception<physics::NoSlotLeft>(module, "NoSlotLeftError");
  py::register_local_exception_translator(translate_refusal);

  module.def(
      "is_polygon", [](const Floats& vertices) { return physics::is_polygon(flat(vertices)); },
      arg("vertices"));
  module.def("always_share", physics::always_share, arg("always"));
  py::class_<physics::Snapshot>(module, "Snapshot");
  py::class_<WorldHandle>(module, "World")
      .def(py::init(&make_world), py::kw_only(), arg("gravity"), arg("time_step"), arg("max_speed"),
           arg("max_spin"), arg("impact_speed"), arg("substeps"), arg("threads"), arg("sleeping"),
           arg("snapshots") = false)
      .def("clear", &WorldHandle::clear)
      .def("close", &WorldHandle::close)
      .def("has_snapshots", &WorldHandle::has_snapshots)
      .def("snapshot_bytes", &WorldHandle::snapshot_bytes)
      .def("snapshot", &WorldHandle::snapshot)
      .def("restore", &WorldHandle::restore)
      .def("set_bodies", set_bodies)
      .def("remove_body", [](WorldHandle& handle, Id body) { handle.world().remove_body(body); })
      .def("set_motion",
           [](WorldHandle& handle, Id body, const std::array<double, 7>& motion) {
             handle.world().set_motion(body, motion);
           })
      .def("wake",
           [](WorldHandle& handle, const Array<Id>& ids) { handle.world().wake(flat(ids)); })
      .def("apply_forces",
           [](WorldHandle& handle, const Array<Id>& ids, const Array<double>& forces,
              const Array<double>& torques) {
             handle.world().apply_forces(flat(ids), flat(forces), flat(torques));
           })
      .def("set_joints",
           [](WorldHandle& handle, const Array<JointEntry>& joints) {
             handle.world().set_joints(flat(joints));
           })
      .def("remove_joints", [](WorldHandle& handle,
                               const Array<Id>& ids) { handle.world().remove_joints(flat(ids)); })
      .def("set_motors",
           [](WorldHandle& handle, const Array<Id>& ids, const Array<double>& speeds,
              const Array<double>& forces) {
             handle.world().set_motors(flat(ids), flat(speeds), flat(forces));
           })
      .def("set_terrain",
           [](WorldHandle& handle, Id key, const Floats& vertices, const Starts& starts,
              const physics::Pair& corner, const Floats& surfaces) {
             handle.world().set_terrain(key, {flat(vertices), flat(starts)}, corner,
                                        flat(surfaces));
           })
      .def("remove_terrain",
           [](WorldHandle& handle, Id key) { handle.world().remove_terrain(key); })
      .def("query", [](WorldHandle& handle,
                       const std::array<double, 4>& box) { return handle.world().query(box); })
      .def("step", step)
      .def("bare_step",
           [](WorldHandle& handle) { handle.released([](World& world) { world.bare_step(); }); });
});

}  // namespace
}  // namespace pixelcore::bindings
