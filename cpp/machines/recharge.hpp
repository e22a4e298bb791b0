// Works charge out again for the circuits that a change touches.
//
// First it takes the charge from all that was joined to a doubtful cell. Then it spreads charge
// from the batteries among that, and from what is still charged beside the change. Neither step
// walks through uncharged matter that stays so. The plane keeps the last tick's charge, which the
// relays go by, until `commit`.
#pragma once

#include "machines/graph.hpp"
#include "machines/roles.hpp"

namespace pixelcore::machines {

class Recharge {
 public:
  Recharge(const Cells& cells, const bodies::BodyArrays& arrays, const Roles& roles,
           const ChargedControls& controls, std::uint8_t* flags)
      : cells_(cells), roles_(roles), controls_(controls), graph_(cells, arrays, flags) {}

  // Looks for what may have changed among some cells. With `all`, it trusts no charge there.
  void doubt_cells(bodies::Box box, bool all);
  void doubt_body(int row) { discharge_body(graph_.visit(row)); }

  // Writes the new charge, and marks the tiles in which it differs. It sets the flag in `charged`
  // of each tile that gains some. Gives the bodies whose charged controls are no longer the same.
  ChargedControls commit(std::vector<std::uint8_t>& charged);

 private:
  enum Flag : std::uint8_t { kDischarged = 1, kReached = 2, kJudged = 4, kClosed = 8 };

  int role(Node node) const { return roles_.of[graph_.material(node)]; }

  void discharge_cell(std::int32_t cell);
  void discharge_body(VisitedBody& body);
  void discharge_all();
  std::vector<Node> judge_patch(Node relay);
  bool was_charged(Node control) const;
  bool is_still_charged(Node node) const;
  void reach(Node node);
  void spread();
  template <class Visit>
  void for_each_link(Node node, Visit each);
  std::vector<std::int32_t> controls_of(const VisitedBody& body) const;
  const std::vector<std::int32_t>& controls_before(const VisitedBody& body) const;

  const Cells& cells_;
  const Roles& roles_;
  const ChargedControls& controls_;
  Graph graph_;
  std::vector<std::int32_t> draining_;  // discharged cells whose neighbours are yet to follow
  std::vector<Node> relays_;            // whose patches may have closed or opened
  std::vector<Node> candidates_;        // where charge may start to spread
  std::vector<Node> front_;             // reached nodes whose neighbours are yet to follow
};

}  // namespace pixelcore::machines
