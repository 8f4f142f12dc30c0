#pragma once

#include <cstdint>

#include "core/primitives/modes.h"
#include "kernels/scalar/host_device.h"
#include "kernels/scalar/matrices.h"
#include "kernels/scalar/sequences.h"
#include "kernels/scalar/spectra.h"

namespace shapewright::scalar {

// One step of prim::Routine, which any thread can take an item of.
struct RoutineItems {
  // Of a Step, which device code cannot see.
  static RoutineItems Of(RoutineOp op, const auto& step) {
    const auto& first = step.inputs.front().shape;
    const auto& second = step.inputs.back().shape;
    return {op, first[1], first[2], second[1], second[2], step.output.shape[1]};
  }

  // For one item.
  SHAPEWRIGHT_HOST_DEVICE int64_t ScratchCount() const {
    if (op == RoutineOp::kCtcLoss) return 2 * second_columns;
    if (op == RoutineOp::kMatch) return 0;
    return rows * columns * (op == RoutineOp::kEigen ? 5 : 1) + 2 * rows;
  }

  SHAPEWRIGHT_HOST_DEVICE void Run(int64_t item, const double* a, const double* b, double* result,
                                   double* scratch) const {
    const int64_t size = rows * columns;
    a += item * size;
    b += item * second_rows * second_columns;
    result += item * width;
    switch (op) {
      case RoutineOp::kSolve:
        CopyRow(a, size, scratch);
        CopyRow(b, width - rows, result);
        return Eliminate(rows, second_columns, scratch, result, result + width - rows);
      case RoutineOp::kCholesky:
        return Cholesky(rows, a, result);
      case RoutineOp::kLq:
        CopyRow(a, size, scratch);
        return FactorLq(rows, columns, scratch, result, result + size, scratch + size);
      case RoutineOp::kOrthogonalize:
        CopyRow(a, size, result);
        return OrthogonalizeRows(rows, columns, result, result + size, scratch);
      case RoutineOp::kSymmetricEigen:
        CopyRow(a, size, scratch);
        return SymmetricEigen(rows, scratch, result, result + size, scratch + size);
      case RoutineOp::kEigen:
        CopyRow(a, size, scratch);
        return GeneralEigen(rows, scratch, result, result + size, scratch + size);
      case RoutineOp::kCtcLoss:
        result[0] = CtcLoss(a, rows, columns, b, second_columns - 3, scratch);
        return;
      case RoutineOp::kMatch:
        return MatchGreedily(a, rows, b[0], width, result);
      case RoutineOp::kHawkes:
        result[0] = HawkesLikelihood(a, rows, b, second_rows - 1, result + 1, scratch);
        return;
    }
  }

  RoutineOp op;
  int64_t rows;
  int64_t columns;
  int64_t second_rows;
  int64_t second_columns;
  int64_t width;
};

}  // namespace shapewright::scalar
