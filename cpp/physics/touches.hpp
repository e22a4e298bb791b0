#pragma once

#include <vector>

#include "physics/body.hpp"

namespace pixelcore::physics {

struct Touch {
  Body* other;    // null for the terrain
  b2Vec2 normal;  // towards the other
};

// What a body touched, or all but touched, when the last step began.
inline std::vector<Touch> touches_of(const Body& body) {
  std::vector<b2ContactData> contacts(b2Body_GetContactCapacity(body.handle()));
  contacts.resize(
      b2Body_GetContactData(body.handle(), contacts.data(), static_cast<int>(contacts.size())));
  std::vector<Touch> touches;
  for (const b2ContactData& contact : contacts) {
    Body *a = Body::of(contact.shapeIdA), *b = Body::of(contact.shapeIdB);
    const b2Vec2 normal = contact.manifold.normal;
    touches.push_back(a == &body ? Touch{b, normal} : Touch{a, -normal});
  }
  return touches;
}

}  // namespace pixelcore::physics
