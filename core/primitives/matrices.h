#pragma once

#include <initializer_list>
#include <vector>

#include "core/primitives/functions.h"

// Linear algebra on the last two axes.
namespace shapewright {

// Runs prim::Routine on the matrices of one or two inputs, which have the same leading axes. Gives
// the parts of its result in float64, each with those axes and then its shape.
std::vector<Value> RunRoutine(RoutineOp op, const Values& inputs,
                              std::initializer_list<Dims> parts);

// For (rows, columns): column - row, as int64.
Value DiagonalOffsets(Builder& builder, Dim rows, Dim columns);
// With zeros above diagonal `k`, which lies that far above the main one; or below the main one.
Value LowerTriangle(Value a, Dim k = 0);
Value UpperTriangle(Value a);
Dim DiagonalLength(Dim rows, Dim columns, Dim k);
Value DiagonalOf(Value a, Dim k = 0);

// The rest give float64. A singular matrix gives numbers that are not finite.

Value Solve(Value a, Value b);
Value Inverse(Value a);
// On the last axis, numbers whose product is the determinant.
Value Pivots(Value a);
Value Cholesky(Value a);

struct Lq {
  // For matrices that are no taller than wide.
  static Lq Of(Value a);

  Value lower;
  Value orthonormal;
};

// a = left * diag(values) * right, with as many values as the shorter side, greatest first.
struct Svd {
  static Svd Of(Value a);

  Value left;
  Value values;
  Value right;
};

// The vectors are rows of length 1, whose greatest element is positive.
struct Spectrum {
  // Reads the lower triangle. The values ascend.
  static Spectrum OfSymmetric(Value a);
  // Only the real parts.
  static Spectrum Of(Value a);

  Value values;
  Value vectors;
};

}  // namespace shapewright
