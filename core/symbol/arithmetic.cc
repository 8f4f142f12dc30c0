#include "core/symbol/arithmetic.h"

#include <fmt/format.h>

#include <array>

#include "core/symbol/scope.h"

namespace shapewright {
namespace {

// An operator, and the stem of its automatic name where Python calls it by an older alias.
struct Spelling {
  const char* op;
  const char* stem = "";
};

struct Spellings {
  Spelling symbols;
  Spelling scalar_right;
  Spelling scalar_left;
};

// In the order of Arithmetic.
constexpr std::array<Spellings, 15> kSpellings = {{
    {{"elemwise_add", "_plus"}, {"_plus_scalar", "_plusscalar"}, {"_plus_scalar", "_plusscalar"}},
    {{"elemwise_sub", "_minus"},
     {"_minus_scalar", "_minusscalar"},
     {"_rminus_scalar", "_rminusscalar"}},
    {{"elemwise_mul", "_mul"}, {"_mul_scalar", "_mulscalar"}, {"_mul_scalar", "_mulscalar"}},
    {{"elemwise_div", "_div"}, {"_div_scalar", "_divscalar"}, {"_rdiv_scalar", "_rdivscalar"}},
    {{"_mod"}, {"_mod_scalar", "_modscalar"}, {"_rmod_scalar", "_rmodscalar"}},
    {{"_power"}, {"_power_scalar", "_powerscalar"}, {"_rpower_scalar"}},
    {{"_maximum"}, {"_maximum_scalar", "_maximumscalar"}, {"_maximum_scalar", "_maximumscalar"}},
    {{"_minimum"}, {"_minimum_scalar", "_minimumscalar"}, {"_minimum_scalar", "_minimumscalar"}},
    {{"_hypot"}, {"_hypot_scalar", "_hypotscalar"}, {"_hypot_scalar", "_hypotscalar"}},
    {{"_equal"}, {"_equal_scalar"}, {"_equal_scalar"}},
    {{"_not_equal"}, {"_not_equal_scalar"}, {"_not_equal_scalar"}},
    {{"_greater"}, {"_greater_scalar"}, {"_lesser_scalar"}},
    {{"_greater_equal"}, {"_greater_equal_scalar"}, {"_lesser_equal_scalar"}},
    {{"_lesser"}, {"_lesser_scalar"}, {"_greater_scalar"}},
    {{"_lesser_equal"}, {"_lesser_equal_scalar"}, {"_greater_equal_scalar"}},
}};

const Spellings& SpellingsOf(Arithmetic how) { return kSpellings[static_cast<size_t>(how)]; }

Symbol WithScalar(Spelling spelling, const Symbol& symbol, const std::string& scalar) {
  return Scope::Of(symbol).Apply({.op = spelling.op,
                                  .inputs = {symbol},
                                  .attributes = {{"scalar", scalar}},
                                  .name_stem = spelling.stem});
}

std::string Text(double number) { return fmt::format("{}", number); }

}  // namespace

Symbol Combine(Arithmetic how, const Symbol& a, const Symbol& b) {
  const Spelling spelling = SpellingsOf(how).symbols;
  return Scope::Of(a).Apply({.op = spelling.op, .inputs = {a, b}, .name_stem = spelling.stem});
}

Symbol Combine(Arithmetic how, const Symbol& a, const std::string& scalar) {
  return WithScalar(SpellingsOf(how).scalar_right, a, scalar);
}

Symbol Combine(Arithmetic how, const std::string& scalar, const Symbol& b) {
  return WithScalar(SpellingsOf(how).scalar_left, b, scalar);
}

Symbol operator+(const Symbol& a, const Symbol& b) { return Combine(Arithmetic::kAdd, a, b); }
Symbol operator-(const Symbol& a, const Symbol& b) { return Combine(Arithmetic::kSubtract, a, b); }
Symbol operator*(const Symbol& a, const Symbol& b) { return Combine(Arithmetic::kMultiply, a, b); }
Symbol operator/(const Symbol& a, const Symbol& b) { return Combine(Arithmetic::kDivide, a, b); }
Symbol operator+(const Symbol& a, double b) { return Combine(Arithmetic::kAdd, a, Text(b)); }
Symbol operator-(const Symbol& a, double b) { return Combine(Arithmetic::kSubtract, a, Text(b)); }
Symbol operator*(const Symbol& a, double b) { return Combine(Arithmetic::kMultiply, a, Text(b)); }
Symbol operator/(const Symbol& a, double b) { return Combine(Arithmetic::kDivide, a, Text(b)); }
Symbol operator+(double a, const Symbol& b) { return Combine(Arithmetic::kAdd, Text(a), b); }
Symbol operator-(double a, const Symbol& b) { return Combine(Arithmetic::kSubtract, Text(a), b); }
Symbol operator*(double a, const Symbol& b) { return Combine(Arithmetic::kMultiply, Text(a), b); }
Symbol operator/(double a, const Symbol& b) { return Combine(Arithmetic::kDivide, Text(a), b); }
Symbol operator-(const Symbol& a) { return Combine(Arithmetic::kMultiply, a, "-1.0"); }

}  // namespace shapewright
