// Replays recorded calls of the vectorised kernels, with no Python, so that it can be built for
// another processor. Usage: driver avx2|baseline|portable < calls > results
//
// Each entry of `kKernels` hands on the arguments as the kernel's binding does, less the checks.
#include <cstring>
#include <sstream>

#include "air/kernels.hpp"
#include "artwork/kernels.hpp"
#include "automaton/chemistry.hpp"
#include "automaton/motion.hpp"
#include "bodies/kernels.hpp"
#include "bodies/powder.hpp"
#include "call.hpp"
#include "diorama/signs.hpp"
#include "fluids/kernels.hpp"
#include "geometry/components.hpp"
#include "machines/tiles.hpp"
#include "recipes/kernels.hpp"
#include "rendering/compose.hpp"
#include "rendering/draw.hpp"
#include "rendering/shine.hpp"

namespace pixelcore::driver {
namespace {

using rendering::Level;
using rendering::Rgba;
using std::int32_t, std::uint8_t, std::uint16_t, std::uint32_t;

template <class T>
View2D<T> without_border(View2D<T> plane, const Cells& cells) {
  return {&plane.at(kBorderColumns, kBorderRows), cells.width, cells.height, plane.stride};
}

template <class T>
std::vector<T> copy_of(Call& call, const char* name) {
  const auto values = call.flat<const T>(name);
  return {values.begin(), values.end()};
}

Rules rules_of(Call& call) {
  Rules rules;
  std::istringstream names(Rule::kColumnNames);
  std::string name;
  for (int column = 0; std::getline(names >> std::ws, name, ','); ++column) {
    rules.count = 0;
    for (const int32_t value : call.flat<const int32_t>("rules." + name)) {
      char* rule = reinterpret_cast<char*>(&rules.of[rules.count++]);
      std::memcpy(rule + column * sizeof value, &value, sizeof value);
    }
  }
  rules.chances = copy_of<uint32_t>(call, "rules.chances");
  rules.products = copy_of<uint8_t>(call, "rules.products");
  rules.textures = copy_of<uint8_t>(call, "rules.textures");
  rules.blast_flame = call.integer("rules.blast_flame");
  rules.air_rank = rules[kAir].rank;
  rules.top_gas_rank = call.integer("rules.top_gas_rank");
  return rules;
}

Cells cells_of(Call& call, Vectors vectors) {
  Cells cells;
  if (!call.has("cells.width")) return cells;
  cells.width = call.integer("cells.width");
  cells.height = call.integer("cells.height");
  const auto plane = [&]<class T>(T*& corner, const char* name) {
    const View2D<T> whole = call.view<T>(name);
    corner = without_border(whole, cells).data;
    cells.stride = whole.stride;
  };
  plane(cells.material, "cells.material");
  plane(cells.look, "cells.look");
  plane(cells.rank, "cells.rank");
  plane(cells.motion, "cells.motion");
  plane(cells.heat, "cells.heat");
  if (call.has("cells.charge")) plane(cells.charge, "cells.charge");
  cells.tiles = call.view<uint16_t>("cells.tiles");
  cells.rules = rules_of(call);
  cells.seed = call.number("cells.seed");
  cells.left = call.number("cells.left");
  cells.top = call.number("cells.top");
  cells.vectors = vectors;
  return cells;
}

template <class T>
View2D<T> owners_of(Call& call, const char* name, const Cells& cells) {
  View2D<T> owners = call.view<T>(name);
  owners.width = std::min(owners.width, cells.width);
  return owners;
}

// No recorded world has an inert body.
BodyCells body_cells_of(Call& call) { return {call.view<const uint32_t>("bodies.owner"), {}}; }

bodies::BodyArrays bodies_of(Call& call, const Cells& cells) {
  return {call.flat<bodies::Body>("arrays.rows").first(call.number("arrays.count")),
          call.flat<bodies::Pixel>("arrays.pixels"),
          owners_of<uint32_t>(call, "arrays.owner", cells), call.flat<uint8_t>("arrays.surveyed")};
}

Spot corner_of(Call& call) { return {call.integer("x"), call.integer("y")}; }

rendering::Palette palette_of(Call& call) {
  const auto table = [&](const char* name) { return call.flat<const Rgba>(name).data(); };
  return {table("palette.0"), table("palette.1"), table("palette.2"),
          call.flat<const rendering::Finish>("palette.3").data(), table("palette.4")};
}

rendering::Medium medium_of(Call& call, const Cells& cells) {
  const int width = cells.tiles.width * rendering::kTileBlocks;
  const int height = cells.tiles.height * rendering::kTileBlocks;
  const auto sheet = [&](int n) {
    return rendering::Sheet{call.view<Level>("medium").row(n), width, height, width};
  };
  return {
      {sheet(0), sheet(1), sheet(2)}, {sheet(3), sheet(4), sheet(5)}, sheet(6), sheet(7), sheet(8)};
}

rendering::LightField field_of(Call& call) {
  if (!call.has("field.0")) return {};
  return {call.view<Rgba>("field.0"), {call.integer("field.1"), call.integer("field.2")}};
}

const rendering::Optics* optics_of(Call& call) {
  return call.flat<const rendering::Optics>("optics").data();
}

void blow(Call& call, const Cells& cells) {
  const auto traits = call.flat<const air::Airborne>("traits");
  const air::Wind wind{call.flat<float>("layers").data(), call.view<uint16_t>("pieces"),
                       call.view<uint8_t>("timers")};
  const air::Bodies bodies{call.flat<const air::Mover>("movers"),
                           owners_of<const uint32_t>(call, "owners", cells)};
  const auto changed = call.flat<const Spot>("changed");
  const auto grains = call.flat<Grain>("grains");
  const std::int64_t tick = call.number("tick");
  call.keep(counted([&] {
    const auto tiles = air::blow(cells, traits, wind, changed, bodies);
    return air::carry(cells, traits, wind, tick, tiles, grains);
  }));
}

// Searches the whole window, as a world does when it is opened.
void find_pockets(Call& call, const Cells& cells) {
  const int columns = cells.tiles.width, size = columns * cells.height;
  std::vector<uint32_t> words(4 * size);
  const auto mask = [&](int n) {
    return air::Bits{{&words[n * size], columns, cells.height, columns}};
  };
  std::vector<Spot> tiles;
  for (int n = 0; n < columns * cells.tiles.height; ++n)
    tiles.push_back({n % columns, n / columns});
  const auto found = counted(air::find_pockets, cells, call.flat<const air::Airborne>("traits"),
                             air::Masks{mask(0), mask(1), mask(2), mask(3)}, tiles,
                             std::span<air::Pocket>{}, std::span<air::Run>{}, false, false);
  call.keep(words);
  if (found) call.keep(found->pockets, found->runs);
}

// Looks through the whole window for each material in turn.
void machine_tiles(Call& call, const Cells& cells) {
  const std::span marks(cells.tiles.data, cells.tiles.width * cells.tiles.height);
  const std::vector<uint16_t> before(marks.begin(), marks.end());
  std::vector<uint8_t> held;
  counted([&] {
    for (int material = 0; material < cells.rules.count; ++material) {
      std::ranges::fill(marks, kForMachines | kWarm);
      machines::MachineTiles tiles;
      tiles.look_for(machines::kCircuits, material);
      for (const int tile : tiles.take_changes(cells, machines::kCircuits)) {
        held.push_back(tiles.holds(tile, machines::kCircuits));
      }
    }
  });
  std::ranges::copy(before, marks.begin());
  call.keep(held);
}

void draw(Call& call, const Cells& cells) {
  const rendering::Scenery scenery{call.view<const Rgba>("scenery"), call.number("scenery_top")};
  const rendering::Layers layers{corner_of(call), call.view<Rgba>("picture"),
                                 call.view<const Rgba>("props"), call.view<const Rgba>("own")};
  rendering::Lighting lighting{field_of(call)};
  if (lighting.field.blocks.data) lighting.ambient = call.integer("ambient");
  counted(rendering::draw, cells, palette_of(call), scenery, call.flat<const Grain>("grains"),
          call.view<const bool>("wanted"), layers, lighting);
}

void shine(Call& call, const Cells& cells) {
  const rendering::Area area{{call.integer("area.0"), call.integer("area.2")},
                             {call.integer("area.1"), call.integer("area.3")}};
  counted(rendering::shine, cells, palette_of(call), optics_of(call), medium_of(call, cells),
          call.flat<const Grain>("grains"), call.flat<const rendering::PointLight>("lights"),
          call.integer("strength"), area, call.flat<Level>("workspace"), field_of(call),
          call.view<bool>("changed"));
}

void compose(Call& call, const Cells& cells) {
  const auto picture = call.view<Rgba>("picture");
  const auto behind = call.view<const uint8_t>("background");
  rendering::Background background;
  if (behind.data) {
    const bool is_plain = behind.height == 1 && behind.width <= 4;
    background = {behind.data, is_plain ? behind.width : behind.width / picture.width, is_plain};
  }
  counted(rendering::compose, cells, call.view<const Rgba>("drawn"), corner_of(call),
          call.integer("scale"), background, picture);
}

const std::map<std::string, void (*)(Call&, const Cells&)> kKernels = {
    {"automaton.move",
     [](Call& call, const Cells& cells) {
       call.keep(
           counted(automaton::move, cells, call.number("tick"), call.view<uint8_t>("depths")));
     }},
    {"automaton.burn",
     [](Call& call, const Cells& cells) {
       const auto found = counted(automaton::burn, cells, body_cells_of(call), call.number("tick"));
       call.keep(found.cuts, found.fuses);
     }},
    {"automaton.react",
     [](Call& call, const Cells& cells) {
       const auto done = counted(automaton::react, cells, body_cells_of(call), call.number("tick"));
       call.keep(done.cuts, done.traded);
     }},
    {"fluids.step",
     [](Call& call, const Cells& cells) {
       const fluids::Stirrers stirrers{call.flat<const fluids::Mover>("movers"),
                                       owners_of<const uint32_t>(call, "owners", cells),
                                       call.flat<const Grain>("grains")};
       const auto done =
           counted(fluids::step, cells, call.number("tick"), call.flat<fluids::FieldTile>("tiles"),
                   call.flat<const fluids::Fraction>("fractions"), stirrers);
       call.keep(done.activity, done.fractions, done.thrown, done.skin, done.currents);
     }},
    {"air.blow", blow},
    {"air.find_pockets", find_pockets},
    {"machines.tiles", machine_tiles},
    {"rendering.draw", draw},
    {"rendering.survey",
     [](Call& call, const Cells& cells) {
       counted(rendering::survey, cells, palette_of(call), optics_of(call),
               call.view<const bool>("wanted"), medium_of(call, cells));
     }},
    {"rendering.shine", shine},
    {"rendering.compose", compose},
    {"artwork.prune",
     [](Call& call, const Cells& cells) {
       counted(artwork::prune, cells, without_border(call.view<uint32_t>("plane"), cells),
               call.view<bool>("tiles"), call.number("adopt"));
     }},
    {"artwork.show",
     [](Call& call, const Cells& cells) {
       counted(artwork::show, cells, without_border(call.view<const uint32_t>("plane"), cells),
               call.view<const bool>("tiles"), corner_of(call),
               call.view<std::array<uint8_t, 4>>("image"));
     }},
    {"recipes.forget",
     [](Call& call, const Cells& cells) {
       counted(recipes::forget, cells, without_border(call.view<uint16_t>("memory"), cells).data,
               call.view<bool>("tiles"), call.number("adopt"));
     }},
    {"bodies.blit",
     [](Call& call, const Cells& cells) {
       bodies::Spill spill{copy_of<Grain>(call, "reserve"), copy_of<Grain>(call, "flying")};
       counted(bodies::blit, cells, bodies_of(call, cells), call.number("tick"), spill,
               call.integer("exact"));
       call.keep(spill.held, spill.thrown);
     }},
    {"bodies.tread_powder",
     [](Call& call, const Cells& cells) {
       const auto done =
           counted(bodies::tread_powder, cells, bodies_of(call, cells), call.number("tick"));
       call.keep(done.resisted, done.thrown);
     }},
    {"bodies.watch_ground",
     [](Call& call, const Cells& cells) {
       const auto found = counted(bodies::watch_ground, cells, bodies_of(call, cells),
                                  call.flat<uint8_t>("watched").data(),
                                  call.flat<const uint8_t>("surface_of").data(),
                                  call.flat<uint8_t>("surfaces").data(), call.number("moved"));
       call.keep(found.changed, found.dropped, found.disturbed);
     }},
    {"geometry.components",
     [](Call& call, const Cells&) {
       const auto mask = call.view<const uint8_t>("mask");
       std::vector<int32_t> labels(mask.width * mask.height);
       const auto found =
           counted(geometry::components, mask,
                   View2D<int32_t>{labels.data(), mask.width, mask.height, mask.width});
       call.keep(labels, found.boxes, found.counts);
     }},
    {"diorama.pack_signs",
     [](Call& call, const Cells&) {
       const auto values = call.flat<const float>("values");
       std::vector<uint8_t> signs((values.size() + 7) / 8);
       counted(diorama::pack_signs, values.data(), values.data(), values.size(), signs.data());
       call.keep(signs);
     }},
};

}  // namespace
}  // namespace pixelcore::driver

int main(int count, char** arguments) {
  using namespace pixelcore;
  const std::map<std::string, Vectors> builds = {
      {"avx2", Vectors::kAvx2}, {"baseline", Vectors::kBaseline}, {"portable", Vectors::kPortable}};
  const Vectors vectors = builds.at(count == 2 ? arguments[1] : "");
  for (driver::Call call; call.read(stdin); call.write(stdout)) {
    driver::kKernels.at(call.kernel())(call, driver::cells_of(call, vectors));
  }
}
