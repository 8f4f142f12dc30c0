#include "tests/support/formula.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace shapewright {

Formula::Formula(std::mt19937& random, int variable_count, int depth) {
  if (depth == 0 || random() % 6 == 0) {
    kind_ = random() % 3 == 0 ? Kind::kNumber : Kind::kVariable;
    number_ =
        static_cast<int64_t>(kind_ == Kind::kNumber ? 1 + random() % 8 : random() % variable_count);
    return;
  }
  constexpr std::array kKinds = {Kind::kAdd, Kind::kAdd, Kind::kSub, Kind::kSub,
                                 Kind::kMul, Kind::kMul, Kind::kDiv, Kind::kDiv,
                                 Kind::kDiv, Kind::kMod, Kind::kMin, Kind::kMax};
  kind_ = kKinds[random() % kKinds.size()];
  const bool divides = kind_ == Kind::kDiv || kind_ == Kind::kMod;
  left_ = std::make_unique<Formula>(random, variable_count, depth - 1);
  // A leaf is at least 1, and so a safe divisor.
  right_ = std::make_unique<Formula>(random, variable_count, divides ? 0 : depth - 1);
  if (divides && random() % 4 != 0) {
    right_->kind_ = Kind::kNumber;
    right_->number_ = static_cast<int64_t>(2 + random() % 4);
  }
}

int64_t Formula::On(std::span<const int64_t> values) const {
  if (!left_) return kind_ == Kind::kNumber ? number_ : values[number_];
  const int64_t a = left_->On(values);
  const int64_t b = right_->On(values);
  const auto quotient = [&] {
    return static_cast<int64_t>(std::floor(static_cast<double>(a) / static_cast<double>(b)));
  };
  switch (kind_) {
    case Kind::kAdd:
      return a + b;
    case Kind::kSub:
      return a - b;
    case Kind::kMul:
      return a * b;
    case Kind::kDiv:
      return quotient();
    case Kind::kMod:
      return a - b * quotient();
    case Kind::kMin:
      return std::min(a, b);
    default:
      return std::max(a, b);
  }
}

Dim Formula::On(std::span<const Dim> values) const {
  if (!left_) return kind_ == Kind::kNumber ? Dim(number_) : values[number_];
  const Dim a = left_->On(values);
  const Dim b = right_->On(values);
  switch (kind_) {
    case Kind::kAdd:
      return a + b;
    case Kind::kSub:
      return a - b;
    case Kind::kMul:
      return a * b;
    case Kind::kDiv:
      return FloorDiv(a, b);
    case Kind::kMod:
      return Mod(a, b);
    case Kind::kMin:
      return Min(a, b);
    default:
      return Max(a, b);
  }
}

}  // namespace shapewright
