// From cells to blocks.
#include "air/survey.hpp"

#include "automaton/running.hpp"
#include "fluids/pieces.hpp"
#include "grid/widest.hpp"

namespace pixelcore::air {
namespace {

// Wind passes gas, and goes round what falls through it.
inline bool lets_wind_by(std::int8_t rank, std::uint8_t motion, std::int8_t top_gas) {
  return (rank <= top_gas) | ((rank < kTerrain) & !(motion & kResting) & !(motion & kFluid) &
                              ((motion & kSpeed) > automaton::kSinkingSpeed));
}

bool is_fan(const Airborne& traits) { return traits.blows_x || traits.blows_y; }

// A wall may cut a block in pieces. Only the largest is part of the field, so no wind crosses it.
// This table has that piece for each set of open cells.
const std::uint16_t* largest_pieces() {
  static const auto table = [] {
    std::vector<std::uint16_t> pieces(1 << kBlock * kBlock);
    for (unsigned open = 0; open < pieces.size(); ++open)
      pieces[open] = static_cast<std::uint16_t>(fluids::largest_piece_of(open));
    return pieces;
  }();
  return table.data();
}

// The side of a wall that a block belongs to is chosen by `room`, in which liquid counts as open.
// Otherwise a wave could move the block, and its pressure with it, to the other side.
inline unsigned piece_of(const std::uint16_t* largest, unsigned open, unsigned room) {
  return largest[open & largest[room]];
}

}  // namespace

unsigned piece_at(const Cells& cells, Traits traits, int x, int y) {
  unsigned open = 0, room = 0;
  for (int n = 0; n < kBlock * kBlock; ++n) {
    if (!cells.contains(x + n % kBlock, y + n / kBlock)) continue;
    const auto i = cells.index(x + n % kBlock, y + n / kBlock);
    const bool passes = lets_wind_by(cells.rank[i], cells.motion[i], cells.rules.top_gas_rank);
    const bool fan = is_fan(traits[cells.material[i]]);
    open |= unsigned{passes || fan} << n;
    room |= unsigned{!cells.is_fixed(i) || fan} << n;
  }
  return piece_of(largest_pieces(), open, room);
}

Survey::Survey(const Cells& cells, Traits traits) : cells_(cells), traits_(traits) {
  for (int id = 1; id < cells.rules.count; ++id) {
    if (traits[id].lift) gases_.push_back(static_cast<std::uint8_t>(id));
    if (is_fan(traits[id])) fans_.push_back(static_cast<std::uint8_t>(id));
  }
}

// A lasting gas counts only while it has air to move into, or a layer of it would never rest. It
// looks no further than its tile, so that only a change in a tile can wake it.
void Survey::add_lift(int x, int y, std::int16_t* __restrict lifts) const {
  const std::uint8_t* const ids = cells_.material + cells_.index(x, y);
  const std::int8_t* const ranks = cells_.rank + cells_.index(x, y);
  const std::int8_t air = cells_.rules.air_rank, top_gas = cells_.rules.top_gas_rank;
  std::uint8_t any = 0;
  for (int n = 0; n < kTile; ++n) any |= (ranks[n] <= top_gas) & (ranks[n] != air);
  if (!any) return;
  std::int8_t row[kTile] = {};
  for (const std::uint8_t id : gases_) {
    const int way = cells_.rules[id].slope;
    if ((y + way) >> 5 != y >> 5) continue;
    const auto lift = static_cast<std::int8_t>(traits_[id].lift);
    const std::int8_t* const ahead = ranks + way * cells_.stride;
    const std::int8_t blocked = way ? 0 : lift;
    for (int n = 0; n < kTile; ++n) {
      const std::int8_t own = ahead[n] == air ? lift : blocked;
      row[n] = ids[n] == id ? own : row[n];
    }
  }
  for (int n = 0; n < kTile; ++n) lifts[n] += row[n];
}

std::uint32_t Survey::fans_in(int x, int y) const {
  if (fans_.empty()) return 0;
  const std::uint8_t* const ids = cells_.material + cells_.index(x, y);
  std::uint8_t flags[kTile] = {};
  for (const std::uint8_t id : fans_) {
    for (int n = 0; n < kTile; ++n) flags[n] |= ids[n] == id;
  }
  return packed(flags);
}

bool Survey::drives(Spot tile) const {
  for (int top = tile.y * kTile; top < (tile.y + 1) * kTile; top += kBlock) {
    std::int16_t lifts[kTile] = {}, any = 0;
    for (int y = top; y < std::min(top + kBlock, cells_.height); ++y) {
      if (fans_in(tile.x * kTile, y)) return true;
      add_lift(tile.x * kTile, y, lifts);
    }
    for (const std::int16_t lift : lifts) any |= lift;
    if (any) return true;
  }
  return false;
}

bool Survey::write(Spot tile, const Wind& wind) const {
  return with_widest_vectors(cells_.vectors, [&] { return write_blocks(tile, wind); });
}

bool Survey::write_blocks(Spot tile, const Wind& wind) const {
  const std::uint16_t* const largest = largest_pieces();
  const int left = tile.x * kTile;
  const std::int8_t top_gas = cells_.rules.top_gas_rank;
  bool driven = false;
  for (int top = tile.y * kTile; top < std::min((tile.y + 1) * kTile, cells_.height);
       top += kBlock) {
    const std::ptrdiff_t first = wind.block_at(left, top);
    for (const int layer : {kDriveU, kDriveV, kGrip})
      std::fill_n(wind[layer] + first, kBlocks, 0.f);
    std::int16_t lifts[kTile] = {}, any = 0;
    std::uint32_t open[kBlock] = {}, room[kBlock] = {};
    for (int y = top; y < std::min(top + kBlock, cells_.height); ++y) {
      const auto i = cells_.index(left, y);
      const std::int8_t* const ranks = cells_.rank + i;
      const std::uint8_t* const motions = cells_.motion + i;
      std::uint8_t flags[kTile];
      for (int n = 0; n < kTile; ++n) flags[n] = lets_wind_by(ranks[n], motions[n], top_gas);
      const std::uint32_t fans = fans_in(left, y);
      open[y - top] = packed(flags) | fans;
      for (int n = 0; n < kTile; ++n) flags[n] = ranks[n] < kTerrain;
      room[y - top] = packed(flags) | fans;
      add_lift(left, y, lifts);
      for (std::uint32_t rest = fans; rest; rest &= rest - 1) {
        const int n = std::countr_zero(rest);
        const Airborne& fan = traits_[cells_.material[i + n]];
        wind[kDriveU][first + n / kBlock] += static_cast<float>(kFullGrip * fan.blows_x);
        wind[kDriveV][first + n / kBlock] += static_cast<float>(kFullGrip * fan.blows_y);
        wind[kGrip][first + n / kBlock] += kFullGrip;
        driven = true;
      }
    }
    for (const std::int16_t lift : lifts) any |= lift;
    driven |= any != 0;
    for (int block = 0; block < kBlocks; ++block) {
      const auto in_block = [block](const std::uint32_t* rows) {
        unsigned bits = 0;
        for (int row = 0; row < kBlock; ++row) bits |= (rows[row] >> 4 * block & 15) << 4 * row;
        return bits;
      };
      const unsigned cells = in_block(open), piece = piece_of(largest, cells, in_block(room));
      const std::int16_t* const own = lifts + kBlock * block;
      wind.pieces.data[first + block] = static_cast<std::uint16_t>(piece);
      // Gas behind a wall in the block must not stir this side of it.
      wind[kLift][first + block] =
          static_cast<float>(piece == cells ? own[0] + own[1] + own[2] + own[3] : 0);
    }
  }
  return driven;
}

}  // namespace pixelcore::air
