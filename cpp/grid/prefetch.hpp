#pragma once

namespace pixelcore {

template <class... T>
void prefetch([[maybe_unused]] const T*... addresses) {
#ifdef __GNUC__
  (__builtin_prefetch(addresses, 1), ...);
#endif
}

}  // namespace pixelcore
