// All sideways motion, as swaps within a row. Every cell decides from the grid as it was before the
// pass. The work is cut into blocks: a band's share of one of the strips that the fall sweep uses,
// so that cells stay with one core. A block is swept from the top down, so the rows below are still
// unchanged, and the cells that can see another block decide before any block starts. So threads
// cannot change the result.
#pragma once

namespace pixelcore::automaton::PIXELCORE_BUILD {

// Where two blocks of a band meet, with the intents of the tile on each side.
struct Seam {
  int column;  // of the tile on the right
  Intent sides[2][kTile];
};

// Rows of intents are indexed by column, and have an empty one at each end.
struct FlowBlock {
  int band = 0, first = 0, end = 0;
  bool leads = false;  // it is swept before the blocks beside it
  Seam *left = nullptr, *right = nullptr;
  std::vector<int> columns, with_neighbours;
  std::vector<std::uint16_t> contents_nearby, marks;
  std::vector<Intent> intents;  // the last two rows, and the one in hand
  bool moving[2] = {};
  std::vector<Runners> runners;

  Intent* row(int n) { return intents.data() + n * (intents.size() / 3) + 1; }
};

class FlowSweep {
 public:
  FlowSweep(const Cells& cells, std::int64_t tick)
      : cells_(cells), planes_(cells), decider_(cells, tick) {}

  void prepare(FlowBlock& work, const Selection& selection) const {
    const int count = cells_.tiles.width, top = work.band * kTile;
    const std::uint16_t* tiles = cells_.tiles.row(work.band);
    work.contents_nearby.resize(count);
    work.marks.resize(count);
    work.intents.resize(3 * (count + 2));
    work.columns.reserve(work.end - work.first);
    for (int column = work.first; column < work.end; ++column) {
      if (!selection.has(column, work.band)) continue;
      work.columns.push_back(column);
      work.contents_nearby[column] = kContents & (tiles[std::max(column - 1, 0)] | tiles[column] |
                                                  tiles[std::min(column + 1, count - 1)]);
    }
    if (work.left || work.right) {
      work.with_neighbours = work.columns;
      if (work.left) work.with_neighbours.insert(work.with_neighbours.begin(), work.first - 1);
      if (work.right) work.with_neighbours.push_back(work.end);
    }
    for (int y = top; y < std::min(top + kTile, cells_.height); ++y) {
      const auto decide = [&](int c) { return decider_.decide(c * kTile, y, work.marks[c]); };
      if (work.left) work.left->sides[1][y - top] = decide(work.first);
      if (work.right) work.right->sides[0][y - top] = decide(work.end - 1);
      if (const int n = y - top - (kTile - 2); n >= 0) work.moving[n] = decide_row(work, y, n);
    }
  }

  void run(FlowBlock& work) const {
    const int top = work.band * kTile;
    for (int y = top; y < std::min(top + kTile, cells_.height); ++y) {
      const int late = y - top - (kTile - 2), n = late < 0 ? 2 : late;
      bool moving = late < 0 ? decide_row(work, y, n) : work.moving[n];
      Intent* const at = work.row(n);
      for (const Seam* seam : {work.left, work.right}) {
        for (int side = 0; seam && side < 2; ++side) {
          const Intent intent = at[seam->column - 1 + side] = seam->sides[side][y - top];
          moving |= (intent.left | intent.right) != 0;
        }
      }
      if (moving) move_row(work, y, at);
    }
    for (const int column : work.columns) cells_.tiles.at(column, work.band) |= work.marks[column];
  }

 private:
  // All but the tiles at seams.
  bool decide_row(FlowBlock& work, int y, int n) const {
    Intent* const intents = work.row(n);
    const int* const end = work.columns.data() + work.columns.size() - (work.right != nullptr);
    std::uint32_t moving = 0;
    for (const int* c = work.columns.data() + (work.left != nullptr); c < end; ++c) {
      intents[*c] = decider_.decide(*c * kTile, y, work.marks[*c]);
      moving |= intents[*c].left | intents[*c].right;
    }
    return moving != 0;
  }

  void move_row(FlowBlock& work, int y, Intent* at) const {
    const bool right_first = decider_.right_goes_first(y);
    settle_conflicts(work.left || work.right ? work.with_neighbours : work.columns, at,
                     right_first);

    // A tile's row is stored only after the next one is loaded, since they overlap by a cell.
    Shifted held{};
    std::ptrdiff_t held_at = -1;
    const int first = work.first, last = work.end - 1;
    for (const int c : work.columns) {
      std::uint32_t from_right = at[c].right | at[c].left >> 1 | at[c + 1].left << 31;
      std::uint32_t from_left = at[c].left | at[c].right << 1 | at[c - 1].right >> 31;
      if (!(from_left | from_right)) continue;
      const std::ptrdiff_t i = planes_.index(c * kTile, y);
      if (c == first && (from_left & 1)) {
        from_left ^= 1;
        if (work.leads) swap_across_seam(i);
      }
      if (c == last && from_right >> 31) {
        from_right ^= 1u << 31;
        if (work.leads) swap_across_seam(i + kTile);
      }
      const Shifted next =
          shifted(i, mask_of(from_left), mask_of(from_right), work.contents_nearby[c] & kWarm);
      if (held_at >= 0) put(held_at, held);
      held = next;
      held_at = i;
      if (const std::uint32_t lanes = at[c].runners) {
        work.runners.push_back(
            {{c * kTile, y}, lanes & at[c].left, lanes & at[c].right, right_first});
      }
      work.marks[c] |= kMoved | work.contents_nearby[c];
    }
    if (held_at >= 0) put(held_at, held);
  }

  void swap_across_seam(std::ptrdiff_t i) const {
    const auto swap = [i](auto* plane) { std::swap(plane[i - 1], plane[i]); };
    swap(planes_.material);
    swap(planes_.look);
    swap(planes_.rank);
    swap(planes_.motion);
    swap(planes_.heat);
    for (const auto moved : {i - 1, i}) planes_.motion[moved] &= 0xFF ^ kResting;
  }

  struct Shifted {
    Bytes material, look, rank, motion;
    Words heat;
    bool with_heat;
  };

  template <class Values, class T>
  static Values gather(const T* row, Values from_left, Values from_right) {
    return choose(from_left, load(row - 1), choose(from_right, load(row + 1), load(row)));
  }

  Shifted shifted(std::ptrdiff_t i, Bytes from_left, Bytes from_right, bool with_heat) const {
    return {gather(planes_.material + i, from_left, from_right),
            gather(planes_.look + i, from_left, from_right),
            gather(planes_.rank + i, from_left, from_right),
            unless(gather(planes_.motion + i, from_left, from_right),
                   (from_left | from_right) & bytes(kResting)),
            with_heat ? gather(planes_.heat + i, widen(from_left), widen(from_right)) : words(0),
            with_heat};
  }

  void put(std::ptrdiff_t i, const Shifted& row) const {
    store(planes_.material + i, row.material);
    store(planes_.look + i, row.look);
    store(planes_.rank + i, row.rank);
    store(planes_.motion + i, row.motion);
    if (row.with_heat) store(planes_.heat + i, row.heat);
  }

  const Cells& cells_;
  PlaneCopy planes_;
  Decider decider_;
};

// The blocks, strip by strip. Those that lead lie like the black squares of a chessboard.
inline std::vector<FlowBlock> cut_into_blocks(const Selection& selection, int threads,
                                              std::vector<Seam>& seams) {
  constexpr int kNarrowestStrip = 6;
  const int bands = static_cast<int>(selection.bands().size());
  const std::vector<int> borders =
      selection.strip_borders(std::min(threads, selection.size() / bands / kNarrowestStrip));
  std::vector<FlowBlock> blocks((borders.size() - 1) * bands);
  seams.reserve(blocks.size() - bands);
  for (int n = 0; n < std::ssize(blocks); ++n) {
    FlowBlock& block = blocks[n];
    const int strip = n / bands;
    block.band = selection.bands()[n % bands];
    block.first = borders[strip];
    block.end = borders[strip + 1];
    block.leads = borders.size() == 2 || (strip + n % bands) % 2 == 0;
    if (strip && selection.has(block.first - 1, block.band) &&
        selection.has(block.first, block.band)) {
      seams.push_back({block.first, {}});
      block.left = blocks[n - bands].right = &seams.back();
    }
  }
  return blocks;
}

inline void flow(const Cells& cells, std::int64_t tick) {
  const Selection selection(cells, kWakeFlow);
  if (!selection.size()) return;
  const FlowSweep sweep(cells, tick);
  const int bands = static_cast<int>(selection.bands().size()), threads = selection.threads(cells);
  std::vector<Seam> seams;
  std::vector<FlowBlock> blocks = cut_into_blocks(selection, threads, seams);
  const int count = static_cast<int>(blocks.size());
  parallel_for(threads, count, [&](int n) { sweep.prepare(blocks[n], selection); });

  // Runners cross seams, so whichever thread finishes a band moves them.
  std::vector<std::atomic<int>> finished(bands);
  std::vector<std::vector<Roller>> rollers(bands);
  const auto finish = [&](int band) {
    if (++finished[band] < count / bands) return;
    std::vector<Runners>& all = blocks[band].runners;
    for (int n = band + bands; n < count; n += bands) {
      all.insert(all.end(), blocks[n].runners.begin(), blocks[n].runners.end());
    }
    if (count > bands) std::ranges::sort(all, reads_before, &Runners::at);
    rollers[band] = run_on(cells, all);
  };
  std::vector<int> turn;
  for (const bool leading : {true, false}) {
    turn.clear();
    for (int n = 0; n < count; ++n) {
      if (blocks[n].leads == leading) turn.push_back(n);
    }
    parallel_for(threads, static_cast<int>(turn.size()), [&](int n) PIXELCORE_INLINE_ALL {
      FlowSweep(sweep).run(blocks[turn[n]]);
      finish(turn[n] % bands);
    });
  }
  // Rolling crosses rows, so it is done here, on one thread, lowest grain first.
  const Dice dice = cells.dice(tick, Purpose::kRoll);
  for (auto band = rollers.rbegin(); band != rollers.rend(); ++band) {
    for (auto roller = band->rbegin(); roller != band->rend(); ++roller) {
      roll_on(cells, dice, *roller);
    }
  }
}

}  // namespace pixelcore::automaton::PIXELCORE_BUILD
