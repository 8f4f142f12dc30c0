#pragma once

#include <cstdint>

#include "kernels/scalar/host_device.h"

namespace shapewright::scalar {

struct PhiloxBlock {
  uint32_t words[4];
};

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011): random bits as a pure function of a
// counter and a key, so that any back end can draw any element, in any order, and agree.
SHAPEWRIGHT_HOST_DEVICE inline PhiloxBlock Philox(PhiloxBlock counter, uint64_t key) {
  auto low_key = static_cast<uint32_t>(key);
  auto high_key = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * counter.words[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * counter.words[2];
    counter = {{static_cast<uint32_t>(second >> 32) ^ counter.words[1] ^ low_key,
                static_cast<uint32_t>(second),
                static_cast<uint32_t>(first >> 32) ^ counter.words[3] ^ high_key,
                static_cast<uint32_t>(first)}};
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return counter;
}

// The bits that belong to one element, or one block of them, of a random primitive in a forward.
class ElementBits {
 public:
  SHAPEWRIGHT_HOST_DEVICE ElementBits(uint64_t seed, uint32_t round, uint32_t stream,
                                      uint64_t element)
      : key_(seed),
        counter_{{static_cast<uint32_t>(element), static_cast<uint32_t>(element >> 32) << kDrawBits,
                  stream, round}} {}

  SHAPEWRIGHT_HOST_DEVICE uint64_t Next() {
    has_spare_ = !has_spare_;
    if (has_spare_) {
      block_ = Philox(counter_, key_);
      ++counter_.words[1];
    }
    const uint32_t* const half = block_.words + (has_spare_ ? 0 : 2);
    return (uint64_t{half[1]} << 32) | half[0];
  }

 private:
  static constexpr int kDrawBits = 16;  // Of the counter, for samplers that reject and try again.

  uint64_t key_;
  PhiloxBlock counter_;
  PhiloxBlock block_{};
  bool has_spare_ = false;
};

}  // namespace shapewright::scalar
