// What each material does in a circuit, as core/materials/circuitry.py compiles it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "grid/rules.hpp"

namespace pixelcore::machines {

enum Role : std::uint8_t {
  kConducts = 1,
  kBattery = 2,
  kRelay = 4,
  kNormallyOpen = 8,  // a relay that conducts only while something closes it
  kControl = 16,      // it closes or opens some relay
};

enum Signal : std::uint8_t { kCloses = 1, kOpens = 2 };

// The values of the charge plane. They tell enough of what a cell was for a change to be seen.
enum Charge : std::uint8_t {
  kUncharged,
  kChargedWire,
  kChargedBattery,
  kChargedFitting,  // a relay or a body's cell, whose links can change while it looks the same
};

struct Roles {
  std::array<std::uint8_t, kMaxMaterials> of{};
  std::vector<std::uint8_t> signals;  // [relay][control], with rows of kMaxMaterials

  int signal(int relay, int control) const { return signals[relay * kMaxMaterials + control]; }

  // Whether one is a relay and the other its control. No charge passes between those.
  bool apart(int a, int b) const {
    return (of[a] | of[b]) & kRelay && (signal(a, b) || signal(b, a));
  }

  Charge charge_of(int material, bool in_body) const {
    if (!(of[material] & kConducts)) return kUncharged;
    if (in_body || of[material] & kRelay) return kChargedFitting;
    return of[material] & kBattery ? kChargedBattery : kChargedWire;
  }
};

// By body id, the places in its own grid of the controls that are charged, in order. The plane
// cannot say, since it does not move with a body, and a turned body does not show every pixel.
using ChargedControls = std::map<std::int64_t, std::vector<std::int32_t>>;

}  // namespace pixelcore::machines
