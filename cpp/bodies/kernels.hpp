// The stages of the body cycle. Each takes all bodies at once, and names them by their rows.
#pragma once

#include <vector>

#include "bodies/body_arrays.hpp"
#include "geometry/point.hpp"
#include "grid/grain.hpp"
#include "physics/records.hpp"

namespace pixelcore::bodies {

// All matter that is outside the grid: the reserve, and the particles in flight.
struct Spill {
  std::vector<Grain> held, thrown;
};

// Moves each body's cells to its pose, then shows every hidden pixel whose cell has come free.
// Bodies push the grains of `spill` along, and what they find no cell for is added to it.
// The cells of an awake, dynamic body wait until it has moved some way, unless its row is `exact`.
void blit(const Cells& cells, const BodyArrays& arrays, std::int64_t tick, Spill& spill, int exact);

// Shows new bodies, and leaves all others alone. It adds the matter that they cover to `spill`, for
// `let_out_covered_grains` to move.
void show_new(const Cells& cells, const BodyArrays& arrays, Rows rows, Spill& spill);

// Writes a body's pixels to the cells that it owns, and gives up those whose pixel is gone.
void refresh(const Cells& cells, const BodyArrays& arrays, const Body& body);

// Gives up all of a body's cells.
void unblit(const Cells& cells, const BodyArrays& arrays, const Body& body);

// Puts a cell at a spot if that is free, and otherwise holds it as near as may be.
void drop(const Cells& cells, Cell cell, Spot spot, std::vector<Grain>& held);

struct Changes {
  std::vector<std::int32_t> rows;
  std::vector<Grain> held;
};

// Copies changes of the bodies' cells into their pixels. Gives those that lost or changed matter.
// `traded` are the cells that have just changed in a reaction that changed their partners too.
Changes read_back(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> traded);

// Turns small parts into loose cells. Gives the number of parts left, for each of `rows`.
Changes crumble(const Cells& cells, const BodyArrays& arrays, Rows rows, bool spare_largest);

// The rows of the bodies that have a pixel in a mask, shown or not.
std::vector<std::int32_t> find_in(const Cells& cells, const BodyArrays& arrays, Spot at,
                                  View2D<const bool> mask);

enum class Edit { kErase, kHeat, kIgnite, kShatter };

// Acts on the pixels in a mask, shown or not. Gives the bodies that have any. Shattering turns
// those pixels loose that are no harder than the cell that hides them.
Changes edit(const Cells& cells, const BodyArrays& arrays, Spot at, View2D<const bool> mask,
             Edit action, int heat);

// Removes the pixels in a mask whose material is `chosen`, and gives them as `held`. The pixels of
// an inert body are no matter, and stay.
Changes take(const Cells& cells, const BodyArrays& arrays, Spot at, View2D<const bool> mask,
             std::span<const bool> chosen);

struct Weight {
  double mass;
  std::array<double, 2> center;  // from the centre of the body's grid
  double inertia;
  std::uint8_t commonest;
};

Weight weigh(const Cells& cells, const BodyArrays& arrays, const Body& body);

// Brings these rows up to date with their pixels, each of which keeps the velocity that it had.
void reweigh(const Cells& cells, const BodyArrays& arrays, Rows rows);

struct Roll {
  std::vector<physics::Entry> entries;  // with no groups, and not upright
  std::vector<std::int32_t> far;        // rows
  std::vector<std::int32_t> lids;       // places in `entries`
};

// The bodies as physics takes them, with the friction and bounce that `surfaces` has for each
// material. One whose centre is `reach` outside the window is put to sleep, and gets no entry.
Roll call_roll(const Cells& cells, const BodyArrays& arrays, Rows rows,
               std::span<const std::array<double, 2>> surfaces, double reach);

// Writes what a step of physics gave into the rows. `ids` are in order, with seven numbers for each
// in `motions`. An id that has no row is passed over.
void take_motions(const BodyArrays& arrays, std::span<const std::int64_t> ids,
                  std::span<const double> motions, std::span<const bool> awake);

// The convex pieces that cover a body's pixels and its narrowest gaps, from the centre of its grid.
geometry::Paths collider(const BodyArrays& arrays, const Body& body);

// Gives the cells of `image`, whose corner is at `at`, the colours of the pixels that have any.
void paint_colors(const BodyArrays& arrays, Spot at, View2D<std::array<std::uint8_t, 4>> image);

// For each body that liquid lifts, and each sleeper whose lift has changed: its row, then sums of
// displaced density times 256, x and y in 256ths, squared distance and viscosity; the
// displaced density that sinking one cell would add; and 256ths of a cell to add to the level.
constexpr int kLiftColumns = 8;
std::vector<std::int64_t> measure_lift(const Cells& cells, const BodyArrays& arrays);

constexpr int kGroundMargin = 2;
constexpr int kGroundSide = kTile + 2 * kGroundMargin;

struct GroundChanges {
  std::vector<std::int32_t> changed, dropped;  // tiles, counted row by row
  std::vector<std::int32_t> disturbed;         // sleepers beside a change
};

// Keeps, for each tile near a body, a byte for each of its cells and those of its margin: 0, or
// for ground the number that `surface_of` has for its material, in the second of its two rows if
// the cell is terrain.
// `moved` may be false only if no body has changed since the last call.
GroundChanges watch_ground(const Cells& cells, const BodyArrays& arrays, std::uint8_t* watched,
                           const std::uint8_t* surface_of, std::uint8_t* surfaces, bool moved);

// For each awake body that is or was deep in the ground: its row, whether it is stuck there, and
// the x and y of the shortest move that frees it.
std::vector<std::int32_t> find_buried(const Cells& cells, const BodyArrays& arrays);

struct Pieces {
  std::vector<Spot> spots;
  std::vector<std::int32_t> starts;
  std::vector<std::int32_t> grown;  // the rows of the bodies that took a piece in
};

// The terrain beside `cuts` that nothing holds up. Pieces too small for a body become loose cells.
// A cut that is terrain itself has just set. Its piece comes loose only if it lies inside a body,
// and becomes part of that body if they touch.
Pieces find_unsupported(const Cells& cells, const BodyArrays& arrays, std::span<const Spot> cuts);

}  // namespace pixelcore::bodies
