#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/plan/step.h"

namespace shapewright {

// SplitMix64's output function: a bijection in which each bit stirs all the others.
constexpr uint64_t Scramble(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

// A 128-bit hash of how a constant is computed, by which binds recognise what they can share.
class Fingerprint {
 public:
  Fingerprint& Add(uint64_t word);
  Fingerprint& Add(const Fingerprint& other) { return Add(other.low_).Add(other.high_); }
  Fingerprint& Add(std::span<const std::byte> bytes);
  Fingerprint& Add(std::span<const int64_t> words);
  // Which elements of its buffer it is, but not which buffer.
  Fingerprint& Add(const Operand& view);
  Fingerprint& Add(const Primitive& computation);

  uint64_t word() const { return low_; }
  friend auto operator<=>(const Fingerprint&, const Fingerprint&) = default;

 private:
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

}  // namespace shapewright
