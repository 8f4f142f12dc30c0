#include "core/primitives/matrices.h"

namespace shapewright {
namespace {

using enum ScalarOp;

Dims LeadingDims(Value a) { return a.shape().slice(0, a.rank() - 2); }

Dims WithMatrices(Value model, const Dims& matrix) {
  Dims shape = LeadingDims(model);
  shape.append(matrix);
  return shape;
}

Value OffsetsIn(Value a) { return DiagonalOffsets(a.builder(), a.dim(-2), a.dim(-1)); }

std::vector<Value> Eliminate(Value a, Value b) {
  return RunRoutine(RoutineOp::kSolve, {a, b}, {{b.dim(-2), b.dim(-1)}, {a.dim(-1)}});
}

Spectrum SpectrumBy(RoutineOp op, Value a) {
  const Dim n = a.dim(-1);
  const std::vector<Value> parts = RunRoutine(op, {a}, {{n, n}, {n}});
  const Value rows = parts[0];
  const Value at = Reduce(ReduceOp::kArgMax, Apply(kAbs, rows), {-1});
  const Value length = Sqrt(Reduce(ReduceOp::kSum, rows * rows, {-1}));
  return {parts[1], rows / Apply(kCopySign, length, TakeAlong(rows, at, -1, IndexMode::kClip))};
}

}  // namespace

std::vector<Value> RunRoutine(RoutineOp op, const Values& inputs,
                              std::initializer_list<Dims> parts) {
  const Dim items = Product(LeadingDims(inputs[0]));
  Values matrices;
  for (const Value x : inputs) {
    matrices.push_back(Reshape(Cast(x, DType::kFloat64), {items, x.dim(-2), x.dim(-1)}));
  }
  Dim width = 0;
  for (const Dims& part : parts) width += Product(part);
  const Value whole =
      inputs[0].builder().Add(prim::Routine{op}, matrices, {items, width}, DType::kFloat64);
  std::vector<Value> results;
  for (Dim begin = 0; const Dims& part : parts) {
    results.push_back(
        Reshape(Slice(whole, 1, begin, Product(part)), WithMatrices(inputs[0], part)));
    begin += Product(part);
  }
  return results;
}

Value DiagonalOffsets(Builder& builder, Dim rows, Dim columns) {
  return builder.Iota(columns, DType::kInt64) - ExpandDims(builder.Iota(rows, DType::kInt64), 1);
}

Value LowerTriangle(Value a, Dim k) { return Where(Apply(kLessEqual, OffsetsIn(a), k), a, 0); }
Value UpperTriangle(Value a) { return Where(Apply(kGreaterEqual, OffsetsIn(a), 0), a, 0); }

Dim DiagonalLength(Dim rows, Dim columns, Dim k) {
  return Max(Min(rows - Max(-k, 0), columns - Max(k, 0)), 0);
}

Value DiagonalOf(Value a, Dim k) {
  const Dim columns = a.dim(-1);
  const Value steps = a.builder().Iota(DiagonalLength(a.dim(-2), columns, k), DType::kInt64);
  return Take(Reshape(a, WithMatrices(a, {a.dim(-2) * columns})),
              (steps + Max(-k, 0)) * columns + steps + Max(k, 0), -1, IndexMode::kClip);
}

Value Solve(Value a, Value b) { return Eliminate(a, b)[0]; }

Value Inverse(Value a) { return Solve(a, BroadcastTo(Apply(kEqual, OffsetsIn(a), 0), a.shape())); }

Value Pivots(Value a) { return Eliminate(a, Slice(a, -1, 0, 0))[1]; }

Value Cholesky(Value a) {
  return RunRoutine(RoutineOp::kCholesky, {a}, {{a.dim(-1), a.dim(-1)}})[0];
}

Lq Lq::Of(Value a) {
  const Dim m = a.dim(-2);
  CheckOperands(MayEqual(Min(m, a.dim(-1)), m), "matrices that are no taller than wide");
  const std::vector<Value> parts = RunRoutine(RoutineOp::kLq, {a}, {{m, a.dim(-1)}, {m, m}});
  return {parts[1], parts[0]};
}

Svd Svd::Of(Value a) {
  const Dim m = a.dim(-2);
  if (!MayEqual(Min(m, a.dim(-1)), m)) {
    const Svd wide = Of(Transpose(a));
    return {Transpose(wide.right), wide.values, Transpose(wide.left)};
  }
  const std::vector<Value> parts =
      RunRoutine(RoutineOp::kOrthogonalize, {a}, {{m, a.dim(-1)}, {m, m}});
  // Dividing each row by its length would leave no direction where that is zero.
  const Lq rows = Lq::Of(parts[0]);
  const Value lengths = DiagonalOf(rows.lower);
  return {Transpose(parts[1]), Apply(kAbs, lengths),
          rows.orthonormal * ExpandDims(Apply(kCopySign, 1, lengths), -1)};
}

Spectrum Spectrum::OfSymmetric(Value a) {
  return SpectrumBy(RoutineOp::kSymmetricEigen,
                    Where(Apply(kLessEqual, OffsetsIn(a), 0), a, Transpose(a)));
}

Spectrum Spectrum::Of(Value a) { return SpectrumBy(RoutineOp::kEigen, a); }

}  // namespace shapewright
