// The rules of liquids take all gas to have one pressure. So where a pool joins a pocket to other
// gas, they are shown a wall in place of the pocket, and the liquid there is moved by this instead.
#include <map>

#include "air/kernels.hpp"

namespace pixelcore::air {
namespace {

// With more liquid than this over it, or beside it, gas is not trapped but on its way out.
constexpr int kWidestHole = 8, kTallestFace = 24;
constexpr int kLeastBubbleSides = 6;
constexpr int kLeastHeadroom = 3;  // less gas than this over a pool, and in no pocket, is a bubble
constexpr int kLongestLook = 64;   // for air, over a cell of other gas that liquid needs

struct Contact {
  Spot liquid, gas;
};

// Where a pool meets one pocket, or the outside.
struct Shore {
  std::vector<Contact> contacts;  // in the reading order of their liquid, and then of their gas
  int tops = 0, holes = 0;        // the contacts with the gas over the liquid, and under it
  std::int64_t rows = 0;          // the sum of the rows of the tops

  // A free bubble has about as much liquid over it as under it. So has a plug of gas in a pipe, but
  // only the bubble has liquid at its sides too.
  bool is_trapped() const {
    const auto sides = std::ssize(contacts) - tops - holes;
    const bool bubble = holes > tops / 2 && sides >= kLeastBubbleSides;
    return !bubble && holes <= kWidestHole && sides <= kTallestFace;
  }
};

class Balance {
 public:
  Balance(const Cells& cells, const Masks& masks, std::span<Pocket> pockets,
          std::span<const Run> runs)
      : cells_(cells), masks_(masks), pockets_(pockets), runs_(runs) {
    for (const Pocket& pocket : pockets) volumes_.push_back(pocket.volume);
  }

  Balanced run(bool moving) {
    for (const Run& run : runs_) {
      for (const int y : {run.y - 1, run.y, run.y + 1}) {
        const int reach = y == run.y, end = run.right + reach;
        for (int x = run.left - reach; (x = masks_.liquid.next_set(x, y, end)) < end;) {
          if (!masks_.seen.has(x, y)) flood(x, y);
          x = masks_.liquid.run_end(x, y);
        }
      }
    }
    for (const auto& pool : pools_) {
      for (const Run& run : pool) masks_.seen.flip(run.y, run.left, run.right);
    }
    std::ranges::sort(pools_, reads_before,
                      [](const auto& pool) { return Spot{pool[0].left, pool[0].y}; });
    std::vector<std::map<int, Shore>> shores;
    for (const auto& pool : pools_) shores.push_back(shores_of(pool));
    for (auto& each : shores) settle(each, moving);
    return std::move(result_);
  }

 private:
  void flood(int start, int start_row) {
    std::vector<Run>& pool = pools_.emplace_back();
    const auto add = [&](int x, int y) {
      pool.push_back({y, masks_.liquid.run_start(x, y), masks_.liquid.run_end(x, y), 0});
      masks_.seen.flip(y, pool.back().left, pool.back().right);
    };
    add(start, start_row);
    for (std::size_t n = 0; n < pool.size(); ++n) {
      const Run run = pool[n];
      for (const int y : {run.y - 1, run.y + 1}) {
        for (int x = run.left; (x = masks_.liquid.next_set(x, y, run.right)) < run.right;) {
          if (!masks_.seen.has(x, y)) add(x, y);
          x = masks_.liquid.run_end(x, y);
        }
      }
    }
    std::ranges::sort(pool, reads_before, [](const Run& run) { return Spot{run.left, run.y}; });
    int left = cells_.width, right = 0;
    for (const Run& run : pool) left = std::min(left, run.left), right = std::max(right, run.right);
    const auto note_and_go_on = [&](int column, int row) {
      result_.watched.push_back({column, row});
      return false;
    };
    any_tile_near(cells_, left, pool[0].y - kLongestLook, right, pool.back().y + 1, note_and_go_on);
  }

  bool has_headroom(Spot gas) const {
    for (int n = 0; n < kLeastHeadroom; ++n) {
      if (gas.y - n >= 0 && !masks_.gas.has(gas.x, gas.y - n)) return false;
    }
    return true;
  }

  std::map<int, Shore> shores_of(std::span<const Run> pool) const {
    std::vector<Contact> contacts;
    for (const Run& run : pool) {
      for (const int y : {run.y - 1, run.y + 1}) {
        for (int x = run.left; (x = masks_.gas.next_set(x, y, run.right)) < run.right; ++x) {
          contacts.push_back({{x, run.y}, {x, y}});
        }
      }
      for (const auto& [x, gas] : {std::pair{run.left, run.left - 1}, {run.right - 1, run.right}}) {
        if (masks_.gas.has(gas, run.y)) contacts.push_back({{x, run.y}, {gas, run.y}});
      }
    }
    std::ranges::sort(contacts, [](const Contact& a, const Contact& b) {
      return reads_before(a.liquid, b.liquid) ||
             (!reads_before(b.liquid, a.liquid) && reads_before(a.gas, b.gas));
    });
    std::map<int, Shore> shores;
    for (const Contact& contact : contacts) {
      const int pocket = pocket_at(runs_, contact.gas);
      const bool top = contact.gas.y < contact.liquid.y;
      if (pocket == kOutside && !(top && has_headroom(contact.gas))) continue;
      Shore& shore = shores[pocket];
      shore.contacts.push_back(contact);
      shore.tops += top;
      shore.rows += top * contact.liquid.y;
      shore.holes += contact.gas.y > contact.liquid.y;
    }
    return shores;
  }

  // The outside, or else the largest pocket over the pool, is left to the rules of liquids.
  void settle(const std::map<int, Shore>& shores, bool moving) {
    std::optional<int> main;
    for (const auto& [pocket, shore] : shores) {
      if (!shore.tops || main == kOutside) continue;
      if (!main || pockets_[pocket].volume > pockets_[*main].volume) main = pocket;
    }
    if (!main) return;
    for (const auto& [pocket, shore] : shores) {
      if (pocket == *main) continue;
      if (shore.is_trapped()) {
        hold(shore);
        if (!moving) continue;
        exchange(pocket, shore, *main, shores.at(*main));
        leak(pocket, shore);
      } else if (moving) {
        // Gas that is on its way out has the pressure of the open air.
        pockets_[pocket].air = std::int64_t{pockets_[pocket].lasting} * kCellOfGas;
        pockets_[pocket].vapour =
            std::int64_t{pockets_[pocket].volume - pockets_[pocket].lasting} * kCellOfGas;
      }
    }
  }

  // A drop or a grain on its way into the pool is let through.
  void hold(const Shore& shore) {
    for (const auto& [liquid, gas] : shore.contacts) {
      const auto above = cells_.index(gas.x, gas.y - 1);
      if (liquid.y < gas.y || cells_.is_gas(above) || cells_.is_fixed(above)) {
        result_.film.push_back(gas);
      }
    }
  }

  std::int64_t pressure(int pocket, int growth) const {
    return pocket == kOutside ? 0 : pressure_of(pockets_[pocket], volumes_[pocket] + growth);
  }

  bool is_liquid(Spot at) const { return cells_.is_liquid(cells_.index(at.x, at.y)); }
  bool is_gas(Spot at) const { return cells_.is_gas(cells_.index(at.x, at.y)); }

  void swap(Spot a, Spot b) {
    swap_cells(cells_, a, b);
    result_.moved = true;
  }

  // Other gas must stay on its own side, so it first trades places with air above it.
  bool make_room(Spot gas) {
    for (Spot at = gas; gas.y - at.y < kLongestLook && is_gas(at); --at.y) {
      if (!cells_.is_air(cells_.index(at.x, at.y))) continue;
      if (at.y != gas.y) swap(at, gas);
      return true;
    }
    return false;
  }

  // Pairs the highest givers with the lowest takers, for as long as `worth` holds.
  template <class Worth>
  void pour(int from, std::span<const Spot> givers, int to, std::span<const Spot> takers,
            Worth worth) {
    auto giver = givers.begin();
    for (const Spot taker : takers) {
      while (giver != givers.end() && !is_liquid(*giver)) ++giver;
      if (giver == givers.end() || !worth(*giver, taker)) return;
      if (!make_room(taker)) continue;
      swap(*giver++, taker);
      if (from != kOutside) ++volumes_[from];
      if (to != kOutside) --volumes_[to];
    }
  }

  struct Sites {
    std::vector<Spot> givers, takers;
  };

  static Sites sites_of(const Shore& shore, bool tops_only) {
    Sites sites;
    for (const auto& [liquid, gas] : shore.contacts) {
      if (gas.y > liquid.y || (tops_only && gas.y == liquid.y)) continue;
      sites.givers.push_back(liquid);
      sites.takers.push_back(gas);
    }
    std::ranges::stable_sort(sites.takers, std::greater{}, &Spot::y);
    return sites;
  }

  // Waves come and go, so the pocket is weighed against the mean level of the main shore.
  void exchange(int pocket, const Shore& shore, int main, const Shore& main_shore) {
    const Sites own = sites_of(shore, false), other = sites_of(main_shore, true);
    const Spot first = shore.contacts.back().liquid;
    const std::int64_t density =
        cells_.rules[cells_.material[cells_.index(first.x, first.y)]].density;
    const std::int64_t level = main_shore.rows * density / main_shore.tops;
    pour(pocket, own.givers, main, other.takers, [&](Spot giver, Spot) {
      return pressure(pocket, 1) - pressure(main, -1) > (giver.y + 2) * density - level;
    });
    pour(main, other.givers, pocket, own.takers, [&](Spot, Spot taker) {
      return pressure(pocket, -1) - pressure(main, 1) < (taker.y - 1) * density - level;
    });
    pour(pocket, own.givers, pocket, own.takers,
         [](Spot giver, Spot taker) { return giver.y < taker.y; });
  }

  // Through each hole a bubble leaves, and liquid takes the place of the lowest gas under the hole.
  void leak(int pocket, const Shore& shore) {
    Pocket& gas = pockets_[pocket];
    for (const auto& [hole, under] : shore.contacts) {
      if (under.y <= hole.y || !is_liquid(hole) || !is_gas(under)) continue;
      const Spot over{hole.x, hole.y - 1}, bubble = is_liquid(over) ? over : hole;
      Spot lowest = under;
      while (is_gas({lowest.x, lowest.y + 1})) ++lowest.y;
      swap(bubble, lowest);
      const int volume = std::max(volumes_[pocket]--, 1);
      gas.air -= gas.air / volume;
      // Other gas takes its share of the vapour along by itself, when the pocket is next counted.
      if (cells_.is_air(cells_.index(bubble.x, bubble.y))) gas.vapour -= gas.vapour / volume;
    }
  }

  const Cells& cells_;
  const Masks& masks_;
  std::span<Pocket> pockets_;
  std::span<const Run> runs_;
  std::vector<int> volumes_;
  std::vector<std::vector<Run>> pools_;
  Balanced result_;
};

}  // namespace

Balanced balance(const Cells& cells, const Masks& masks, std::span<Pocket> pockets,
                 std::span<const Run> runs, bool moving) {
  return Balance(cells, masks, pockets, runs).run(moving);
}

}  // namespace pixelcore::air
