#pragma once

#include <cstdint>
#include <optional>

#include "core/dims/dim.h"
#include "core/dims/expression.h"

// Dims as polynomials whose variables are atoms.
namespace shapewright {

// a == quotient * b + remainder
struct Division {
  Dim quotient;
  Dim remainder;
};

// Long division with whole coefficients. `b` is symbolic.
Division DividePolynomials(Dim a, Dim b);
// a / b, where b divides a as a polynomial.
std::optional<Dim> DivideExactly(Dim a, Dim b);

// dim == constant * Product(factors). It finds the factors `x + k`, which is what products of dims
// are made of; whatever is left is the last one.
struct Factorization {
  int64_t constant = 1;
  Dims factors;
};
Factorization Factor(Dim dim);

// Divides both by what they share, which keeps a / b wherever b is not zero.
void CancelCommonFactors(Dim& a, Dim& b);

// The terms that have `atom` to exactly this power, divided by that power.
Dim CoefficientOf(Dim dim, const Atom* atom, int power);

}  // namespace shapewright
