#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <span>

#include "core/dims/dim.h"

namespace shapewright {

// A random expression tree over some variables, which can be worked out on plain integers, with no
// help from the code under test, and on dims.
class Formula {
 public:
  Formula(std::mt19937& random, int variable_count, int depth);

  int64_t On(std::span<const int64_t> values) const;
  Dim On(std::span<const Dim> values) const;

 private:
  enum class Kind : uint8_t { kNumber, kVariable, kAdd, kSub, kMul, kDiv, kMod, kMin, kMax };

  Kind kind_ = Kind::kNumber;
  int64_t number_ = 0;  // Or the variable's index.
  std::unique_ptr<Formula> left_;
  std::unique_ptr<Formula> right_;
};

}  // namespace shapewright
