#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/scalar/host_device.h"
#include "kernels/scalar/matrices.h"

// Eigenvalues and singular values of one row-major matrix. Each iteration has a cap, which only
// numbers that are not finite come near.
namespace shapewright::scalar {

inline constexpr double kEpsilon = 0x1p-52;
inline constexpr int kMostIterations = 100;

// (a, b) becomes (c a + s b, c b - s a).
SHAPEWRIGHT_HOST_DEVICE inline void RotateRows(double c, double s, double* a, double* b,
                                               int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const double kept = a[i];
    a[i] = c * kept + s * b[i];
    b[i] = c * b[i] - s * kept;
  }
}

// Puts `keys` in ascending order, and calls swap(i, j) for each exchange.
template <class Swap>
SHAPEWRIGHT_HOST_DEVICE void SortBy(double* keys, int64_t count, Swap swap) {
  for (int64_t i = 0; i < count; ++i) {
    int64_t least = i;
    for (int64_t j = i + 1; j < count; ++j) {
      if (keys[j] < keys[least]) least = j;
    }
    SwapRows(keys + i, keys + least, 1);
    swap(i, least);
  }
}

// One step of the QR algorithm with Wilkinson's shift, on rows `first` to `last` of a tridiagonal
// matrix. `beside[i]` joins rows i and i + 1.
SHAPEWRIGHT_HOST_DEVICE inline void ChaseBulge(int64_t first, int64_t last, double* diagonal,
                                               double* beside, int64_t n, double* vectors) {
  const double half_gap = (diagonal[last - 1] - diagonal[last]) / 2;
  const double corner = beside[last - 1];
  const double spread = half_gap + std::copysign(std::hypot(half_gap, corner), half_gap);
  double along = diagonal[first] - diagonal[last] + corner * (corner / spread);
  double bulge = beside[first];
  for (int64_t k = first; k < last; ++k) {
    const double length = std::hypot(along, bulge);
    const double c = length > 0 ? along / length : 1;
    const double s = length > 0 ? bulge / length : 0;
    if (k > first) beside[k - 1] = length;
    const double gap = diagonal[k + 1] - diagonal[k];
    const double moved = s * (s * gap + 2 * c * beside[k]);
    diagonal[k] += moved;
    diagonal[k + 1] -= moved;
    along = beside[k] = c * s * gap + (c * c - s * s) * beside[k];
    bulge = s * beside[k + 1];
    beside[k + 1] *= c;
    RotateRows(c, s, vectors + k * n, vectors + (k + 1) * n, n);
  }
}

// `a` is overwritten, and `scratch` holds 2 n.
SHAPEWRIGHT_HOST_DEVICE inline void SymmetricEigen(int64_t n, double* a, double* vectors,
                                                   double* values, double* scratch) {
  ReduceToHessenberg(n, a, vectors, scratch);
  double* const beside = scratch;
  double size = 0;
  for (int64_t i = 0; i < n; ++i) {
    values[i] = a[i * n + i];
    beside[i] = i + 1 < n ? a[(i + 1) * n + i] : 0;
    size = std::fmax(size, std::fabs(values[i]) + std::fabs(beside[i]));
  }
  for (int64_t last = n - 1; last > 0; --last) {
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      int64_t first = last;
      while (first > 0 && std::fabs(beside[first - 1]) > kEpsilon * size) --first;
      if (first == last) break;
      ChaseBulge(first, last, values, beside, n, vectors);
    }
  }
  SortBy(values, n, [=](int64_t i, int64_t j) { SwapRows(vectors + i * n, vectors + j * n, n); });
}

// Jacobi's rotations make the m rows of `a` orthogonal, longest first. `turn` (m, m) is their
// product, and `scratch` holds m.
SHAPEWRIGHT_HOST_DEVICE inline void OrthogonalizeRows(int64_t m, int64_t n, double* a, double* turn,
                                                      double* scratch) {
  SetIdentity(m, m, turn);
  const double noise = kEpsilon * kEpsilon * DotRows(a, a, m * n);
  bool has_turned = true;
  for (int sweep = 0; has_turned && sweep < kMostIterations; ++sweep) {
    has_turned = false;
    for (int64_t i = 0; i < m; ++i) {
      for (int64_t j = i + 1; j < m; ++j) {
        const double upper = DotRows(a + i * n, a + i * n, n);
        const double lower = DotRows(a + j * n, a + j * n, n);
        const double both = DotRows(a + i * n, a + j * n, n);
        if (!(std::fabs(both) > 8 * kEpsilon * std::sqrt(upper) * std::sqrt(lower) + noise))
          continue;
        const double angle = std::atan2(2 * both, upper - lower) / 2;
        RotateRows(std::cos(angle), std::sin(angle), a + i * n, a + j * n, n);
        RotateRows(std::cos(angle), std::sin(angle), turn + i * m, turn + j * m, m);
        has_turned = true;
      }
    }
  }
  for (int64_t i = 0; i < m; ++i) scratch[i] = -DotRows(a + i * n, a + i * n, n);
  SortBy(scratch, m, [=](int64_t i, int64_t j) {
    SwapRows(a + i * n, a + j * n, n);
    SwapRows(turn + i * m, turn + j * m, m);
  });
}

// Device code has no std::complex.
struct Complex {
  SHAPEWRIGHT_HOST_DEVICE Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  SHAPEWRIGHT_HOST_DEVICE Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  SHAPEWRIGHT_HOST_DEVICE Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  SHAPEWRIGHT_HOST_DEVICE Complex operator/(double b) const { return {re / b, im / b}; }
  SHAPEWRIGHT_HOST_DEVICE Complex Conjugate() const { return {re, -im}; }
  SHAPEWRIGHT_HOST_DEVICE double Size() const { return std::hypot(re, im); }
  SHAPEWRIGHT_HOST_DEVICE Complex Root() const {
    const double half = std::atan2(im, re) / 2;
    return {std::sqrt(Size()) * std::cos(half), std::sqrt(Size()) * std::sin(half)};
  }

  double re = 0;
  double im = 0;
};

// The QR algorithm with one complex shift at a time. It makes the Hessenberg matrix `t` upper
// triangular, and turns the rows of `basis` along.
class SchurForm {
 public:
  SHAPEWRIGHT_HOST_DEVICE SchurForm(int64_t n, Complex* t, Complex* basis)
      : n_(n), t_(t), basis_(basis) {
    for (int64_t i = 0; i < n * n; ++i) noise_ = std::fmax(noise_, kEpsilon * t[i].Size());
    for (int64_t last = n - 1; last > 0; --last) {
      for (int iteration = 1; iteration < kMostIterations; ++iteration) {
        int64_t first = last;
        while (first > 0 && At(first, first - 1).Size() > noise_) --first;
        if (first == last) break;
        // An odd shift now and then breaks the cycle that a permutation would keep.
        Sweep(first, last, iteration % 10 == 0 ? At(last, last - 1) / 1.3 : ShiftAt(last));
      }
    }
  }

  // The real part of eigenvector k. `weights` is scratch for n.
  SHAPEWRIGHT_HOST_DEVICE void WriteVector(int64_t k, Complex* weights, double* vector) const {
    weights[k] = {1};
    for (int64_t row = k - 1; row >= 0; --row) {
      Complex sum;
      for (int64_t i = row + 1; i <= k; ++i) sum = sum + At(row, i) * weights[i];
      Complex gap = At(k, k) - At(row, row);
      if (gap.Size() <= noise_) gap = {noise_ > 0 ? noise_ : 1};
      weights[row] = sum * (gap.Conjugate() / gap.Size()) / gap.Size();
    }
    const auto element = [&](int64_t column) {
      Complex sum;
      for (int64_t i = 0; i <= k; ++i) sum = sum + basis_[i * n_ + column].Conjugate() * weights[i];
      return sum;
    };
    Complex greatest;
    for (int64_t i = 0; i < n_; ++i) {
      if (element(i).Size() > greatest.Size()) greatest = element(i);
    }
    const Complex phase = greatest.Conjugate() / greatest.Size();
    for (int64_t i = 0; i < n_; ++i) vector[i] = (element(i) * phase).re / greatest.Size();
  }

  SHAPEWRIGHT_HOST_DEVICE Complex& At(int64_t row, int64_t column) const {
    return t_[row * n_ + column];
  }

 private:
  // The eigenvalue of the last 2 by 2 block that is nearer its corner.
  SHAPEWRIGHT_HOST_DEVICE Complex ShiftAt(int64_t k) const {
    const Complex half_gap = (At(k - 1, k - 1) - At(k, k)) / 2;
    const Complex root = (half_gap * half_gap + At(k - 1, k) * At(k, k - 1)).Root();
    const bool adds = (half_gap + root).Size() < (half_gap - root).Size();
    return At(k, k) + (adds ? half_gap + root : half_gap - root);
  }

  SHAPEWRIGHT_HOST_DEVICE void Sweep(int64_t first, int64_t last, Complex shift) const {
    for (int64_t k = first; k < last; ++k) {
      const Complex along = k > first ? At(k, k - 1) : At(k, k) - shift;
      const Complex bulge = At(k + 1, k > first ? k - 1 : k);
      const double length = std::hypot(along.Size(), bulge.Size());
      if (length == 0) continue;
      const Complex c = along / length;
      const Complex s = bulge / length;
      for (int64_t i = 0; i < n_; ++i) {
        Rotate(c.Conjugate(), s.Conjugate(), At(k, i), At(k + 1, i));
        Rotate(c.Conjugate(), s.Conjugate(), basis_[k * n_ + i], basis_[(k + 1) * n_ + i]);
      }
      for (int64_t i = 0; i < n_; ++i) Rotate(c, s, At(i, k), At(i, k + 1));
      if (k > first) At(k + 1, k - 1) = {};
    }
  }

  SHAPEWRIGHT_HOST_DEVICE static void Rotate(Complex c, Complex s, Complex& a, Complex& b) {
    const Complex kept = a;
    a = c * kept + s * b;
    b = c.Conjugate() * b - s.Conjugate() * kept;
  }

  int64_t n_;
  Complex* t_;
  Complex* basis_;
  double noise_ = 0;
};

// `a` is overwritten, and `scratch` holds 4 n n + 2 n.
SHAPEWRIGHT_HOST_DEVICE inline void GeneralEigen(int64_t n, double* a, double* vectors,
                                                 double* values, double* scratch) {
  ReduceToHessenberg(n, a, vectors, scratch);
  auto* const t = reinterpret_cast<Complex*>(scratch);
  Complex* const basis = t + n * n;
  for (int64_t i = 0; i < n * n; ++i) {
    t[i] = {a[i]};
    basis[i] = {vectors[i]};
  }
  const SchurForm form(n, t, basis);
  for (int64_t k = 0; k < n; ++k) {
    values[k] = form.At(k, k).re;
    form.WriteVector(k, basis + n * n, vectors + k * n);
  }
}

}  // namespace shapewright::scalar
