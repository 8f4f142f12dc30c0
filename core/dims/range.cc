#include "core/dims/range.h"

#include <optional>
#include <vector>

#include "core/dims/expression.h"
#include "core/dims/pool.h"

namespace shapewright {
namespace {

constexpr int64_t kNoLow = Range::kNoLow;
constexpr int64_t kNoHigh = Range::kNoHigh;

bool IsUnbounded(int64_t bound) { return bound == kNoLow || bound == kNoHigh; }
Range Point(int64_t value) { return {value, value}; }

// A low bound that overflowed upwards is still a bound, and must not read as "none".
Range Tidy(int64_t low, int64_t high) {
  return {std::min(low, kNoHigh - 1), std::max(high, kNoLow + 1)};
}

int64_t AddBounds(int64_t a, int64_t b, int64_t none) {
  if (a == none || b == none) return none;
  int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return a < 0 ? kNoLow : kNoHigh;
}

int64_t MultiplyBounds(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  int64_t product = 0;
  if (!IsUnbounded(a) && !IsUnbounded(b) && !__builtin_mul_overflow(a, b, &product)) return product;
  return (a < 0) != (b < 0) ? kNoLow : kNoHigh;
}

// `divisor` is positive.
int64_t DivideBounds(int64_t a, int64_t divisor) {
  if (IsUnbounded(a)) return a;
  return divisor == kNoHigh ? (a < 0 ? -1 : 0) : CheckedFloorDiv(a, divisor);
}

class Estimate {
 public:
  Estimate() = default;
  Estimate(SymbolId symbol, Range range) : supposed_symbol_(symbol), supposed_range_(range) {}

  Range Of(Dim dim) const {
    if (dim.is_constant()) return Point(dim.value());
    const Sum& sum = *dim.sum();
    if (supposed_symbol_) return Of(sum) + Point(dim.offset());
    if (sum.range_epoch != sum.pool->epoch()) {
      sum.range = Of(sum);
      sum.range_epoch = sum.pool->epoch();
    }
    return sum.range + Point(dim.offset());
  }

 private:
  Range Of(const Atom& atom) const {
    if (atom.kind == AtomKind::kSymbol) {
      return atom.symbol == supposed_symbol_ ? supposed_range_
                                             : atom.alone->pool->RangeOf(atom.symbol);
    }
    if (atom.kind == AtomKind::kProduct) {
      Range product = Point(1);
      for (const Atom* factor : atom.factors) product = Of(*factor) * product;
      return product;
    }
    const Range a = Of(atom.left);
    const Range b = Of(atom.right);
    if (atom.kind == AtomKind::kFloorDiv) return FloorDiv(a, b);
    if (atom.kind == AtomKind::kMin) return {std::min(a.low, b.low), std::min(a.high, b.high)};
    return {std::max(a.low, b.low), std::max(a.high, b.high)};
  }

  Range Of(const Sum& sum) const {
    Range total = Point(0);
    bool has_negative = false;
    for (const Term& term : sum.terms) {
      total = total + Of(*term.atom) * Point(term.coefficient);
      has_negative = has_negative || term.coefficient < 0;
    }
    if (!has_negative || sum.terms.size() == 1 || !HasProduct({&sum, 0})) return total;
    return Intersect(total, Shifted(sum).value_or(Range()));
  }

  // Term by term, H*W - 2*H - 2*W has no bounds. Written in each atom's excess over its least
  // value, a product of sizes has no negative coefficient, and its bounds come out exact.
  std::optional<Range> Shifted(const Sum& sum) const {
    constexpr size_t kMostFactors = 6;
    struct Monomial {
      Factors factors;
      Range coefficient;
      Range value;
    };
    std::vector<Monomial> expanded;
    for (const Term& term : sum.terms) {
      const Factors factors = FactorsOf(term.atom);
      SmallVector<Range, kMostFactors> ranges;
      for (const Atom* factor : factors) ranges.push_back(Of(*factor));
      const auto lacks_low = [](Range range) { return range.low == kNoLow; };
      if (factors.size() > kMostFactors || std::ranges::any_of(ranges, lacks_low)) return {};
      for (unsigned chosen = 0; chosen < 1U << factors.size(); ++chosen) {
        Monomial part = {{}, Point(term.coefficient), Point(1)};
        for (size_t i = 0; i < factors.size(); ++i) {
          if ((chosen >> i & 1) == 0) {
            part.coefficient = part.coefficient * Point(ranges[i].low);
          } else {
            part.factors.push_back(factors[i]);
            part.value = part.value * (ranges[i] + Point(-ranges[i].low));
          }
        }
        const auto like = std::ranges::find(expanded, part.factors, &Monomial::factors);
        if (like == expanded.end()) {
          expanded.push_back(part);
        } else {
          like->coefficient = like->coefficient + part.coefficient;
        }
      }
    }
    Range total = Point(0);
    for (const Monomial& part : expanded) total = total + part.coefficient * part.value;
    return total;
  }

  std::optional<SymbolId> supposed_symbol_;
  Range supposed_range_;
};

}  // namespace

Range operator+(Range a, Range b) {
  return Tidy(AddBounds(a.low, b.low, kNoLow), AddBounds(a.high, b.high, kNoHigh));
}

Range operator*(Range a, Range b) {
  if (b.low == 1 && b.high == 1) return a;
  const auto [low, high] =
      std::minmax({MultiplyBounds(a.low, b.low), MultiplyBounds(a.low, b.high),
                   MultiplyBounds(a.high, b.low), MultiplyBounds(a.high, b.high)});
  return Tidy(low, high);
}

Range FloorDiv(Range a, Range b) {
  // A divisor of zero gives no value, so it need not be covered.
  if (b.low == 0) b.low = 1;
  if (b.low < 0 || b.empty()) return {};
  return {DivideBounds(a.low, a.low < 0 ? b.low : b.high),
          DivideBounds(a.high, a.high < 0 ? b.high : b.low)};
}

Range Preimage(Range range, int64_t factor, int64_t offset) {
  if (range.empty()) return range;
  range = range + Point(CheckedSub(0, offset));
  if (factor == 1) return range;
  if (factor < 0) range = range * Point(-1);
  const int64_t divisor = factor < 0 ? CheckedSub(0, factor) : factor;
  return {range.low == kNoLow ? kNoLow : -CheckedFloorDiv(-range.low, divisor),
          DivideBounds(range.high, divisor)};
}

Range RangeOf(Dim dim) { return Estimate().Of(dim); }

Range RangeOf(Dim dim, SymbolId symbol, Range range) { return Estimate(symbol, range).Of(dim); }

}  // namespace shapewright
