#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/scalar/host_device.h"

// Factorisations of one row-major matrix that take a fixed number of steps.
namespace shapewright::scalar {

SHAPEWRIGHT_HOST_DEVICE inline void CopyRow(const double* from, int64_t count, double* to) {
  for (int64_t i = 0; i < count; ++i) to[i] = from[i];
}

SHAPEWRIGHT_HOST_DEVICE inline void FillRow(double number, int64_t count, double* row) {
  for (int64_t i = 0; i < count; ++i) row[i] = number;
}

SHAPEWRIGHT_HOST_DEVICE inline void SwapRows(double* a, double* b, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const double kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

SHAPEWRIGHT_HOST_DEVICE inline void AddMultiple(double factor, const double* from, int64_t count,
                                                double* to) {
  for (int64_t i = 0; i < count; ++i) to[i] += factor * from[i];
}

SHAPEWRIGHT_HOST_DEVICE inline double DotRows(const double* a, const double* b, int64_t count) {
  constexpr int kLanes = 8;  // One running sum would wait for each addition.
  double sums[kLanes] = {};
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  double total = 0;
  for (; i < count; ++i) total += a[i] * b[i];
  for (const double sum : sums) total += sum;
  return total;
}

SHAPEWRIGHT_HOST_DEVICE inline void SetIdentity(int64_t rows, int64_t columns, double* matrix) {
  FillRow(0, rows * columns, matrix);
  for (int64_t i = 0; i < rows; ++i) matrix[i * columns + i] = 1;
}

// Gaussian elimination with partial pivoting. `a` is (n, n) and is overwritten; `x` is (n, k) and
// starts as the right side. Zeros are passed over, so an upper triangle costs no elimination.
SHAPEWRIGHT_HOST_DEVICE inline void Eliminate(int64_t n, int64_t k, double* a, double* x,
                                              double* pivots) {
  for (int64_t column = 0; column < n; ++column) {
    double* const top = a + column * n;
    int64_t best = column;
    for (int64_t row = column + 1; row < n; ++row) {
      if (std::fabs(a[row * n + column]) > std::fabs(a[best * n + column])) best = row;
    }
    SwapRows(top, a + best * n, n);
    SwapRows(x + column * k, x + best * k, k);
    pivots[column] = best == column ? top[column] : -top[column];
    for (int64_t row = column + 1; row < n; ++row) {
      if (a[row * n + column] == 0) continue;
      const double factor = -a[row * n + column] / top[column];
      AddMultiple(factor, top + column, n - column, a + row * n + column);
      AddMultiple(factor, x + column * k, k, x + row * k);
    }
  }
  for (int64_t row = n - 1; row >= 0; --row) {
    for (int64_t i = row + 1; i < n; ++i) AddMultiple(-a[row * n + i], x + i * k, k, x + row * k);
    for (int64_t i = 0; i < k; ++i) x[row * k + i] /= a[row * n + row];
  }
}

SHAPEWRIGHT_HOST_DEVICE inline void Cholesky(int64_t n, const double* a, double* lower) {
  FillRow(0, n * n, lower);
  for (int64_t row = 0; row < n; ++row) {
    for (int64_t column = 0; column <= row; ++column) {
      const double* const other = lower + column * n;
      const double rest = a[row * n + column] - DotRows(lower + row * n, other, column);
      lower[row * n + column] =
          column < row ? rest / other[column] : (rest > 0 ? std::sqrt(rest) : double{NAN});
    }
  }
}

// Householder's I - scale * v v'.
struct Reflection {
  // Turns `row` into the v that takes it to (image, 0, ...), with LAPACK's choice of sign.
  SHAPEWRIGHT_HOST_DEVICE static Reflection Flattening(double* row, int64_t count) {
    const double first = row[0];
    const double rest = DotRows(row + 1, row + 1, count - 1);
    row[0] = 1;
    if (rest == 0) return {row, count, 0, first};
    const double image = -std::copysign(std::sqrt(first * first + rest), first);
    for (int64_t i = 1; i < count; ++i) row[i] /= first - image;
    return {row, count, (image - first) / image, image};
  }

  SHAPEWRIGHT_HOST_DEVICE void ApplyToRow(double* row) const {
    AddMultiple(-scale * DotRows(row, v, count), v, count, row);
  }

  // From the left, to `count` rows. `sums` is scratch for one of them.
  SHAPEWRIGHT_HOST_DEVICE void ApplyToColumns(double* rows, int64_t width, double* sums) const {
    FillRow(0, width, sums);
    for (int64_t i = 0; i < count; ++i) AddMultiple(v[i], rows + i * width, width, sums);
    for (int64_t i = 0; i < count; ++i) AddMultiple(-scale * v[i], sums, width, rows + i * width);
  }

  const double* v;
  int64_t count;
  double scale;
  double image = 0;
};

// a = l q for m <= n. `a` is overwritten, and `scales` is scratch for m numbers.
SHAPEWRIGHT_HOST_DEVICE inline void FactorLq(int64_t m, int64_t n, double* a, double* q, double* l,
                                             double* scales) {
  FillRow(0, m * m, l);
  for (int64_t k = 0; k < m; ++k) {
    const Reflection reflection = Reflection::Flattening(a + k * n + k, n - k);
    for (int64_t row = k + 1; row < m; ++row) reflection.ApplyToRow(a + row * n + k);
    CopyRow(a + k * n, k, l + k * m);
    l[k * m + k] = reflection.image;
    scales[k] = reflection.scale;
  }
  SetIdentity(m, n, q);
  for (int64_t k = m - 1; k >= 0; --k) {
    const Reflection reflection = {a + k * n + k, n - k, scales[k]};
    for (int64_t row = k; row < m; ++row) reflection.ApplyToRow(q + row * n + k);
  }
}

// Makes `a` into basis a basis', which is zero below its subdiagonal. `scratch` holds 2 n.
SHAPEWRIGHT_HOST_DEVICE inline void ReduceToHessenberg(int64_t n, double* a, double* basis,
                                                       double* scratch) {
  SetIdentity(n, n, basis);
  for (int64_t k = 1; k + 1 < n; ++k) {
    for (int64_t row = k; row < n; ++row) scratch[row - k] = a[row * n + k - 1];
    const Reflection reflection = Reflection::Flattening(scratch, n - k);
    reflection.ApplyToColumns(a + k * n, n, scratch + n);
    reflection.ApplyToColumns(basis + k * n, n, scratch + n);
    for (int64_t row = 0; row < n; ++row) reflection.ApplyToRow(a + row * n + k);
    for (int64_t row = k + 1; row < n; ++row) a[row * n + k - 1] = 0;
  }
}

}  // namespace shapewright::scalar
