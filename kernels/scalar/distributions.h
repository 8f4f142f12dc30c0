#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/scalar/host_device.h"
#include "kernels/scalar/philox.h"

// Samplers. A parameter outside a distribution's domain gives NaN.
namespace shapewright::scalar {

// In [0, 1).
SHAPEWRIGHT_HOST_DEVICE inline double Uniform(ElementBits& bits) {
  return static_cast<double>(bits.Next() >> 11) * 0x1p-53;
}

// In (0, 1], so that it has a logarithm.
SHAPEWRIGHT_HOST_DEVICE inline double PositiveUniform(ElementBits& bits) {
  return 1 - Uniform(bits);
}

// As many draws as one block of Philox's bits gives. Neighbouring elements share a block.
template <class T>
struct Draws {
  static constexpr int kCount = sizeof(PhiloxBlock) / sizeof(T);
  T values[kCount];
};

// In [0, 1), with no more bits than the type holds, so that rounding cannot give 1.
template <class T>
SHAPEWRIGHT_HOST_DEVICE Draws<T> Uniforms(ElementBits& bits) {
  Draws<T> draws;
  for (int i = 0; i < 2; ++i) {
    if constexpr (Draws<T>::kCount == 2) {
      draws.values[i] = Uniform(bits);
    } else {
      const uint64_t word = bits.Next();
      draws.values[2 * i] = static_cast<T>(static_cast<uint32_t>(word) >> 8) * 0x1p-24F;
      draws.values[2 * i + 1] = static_cast<T>(word >> 40) * 0x1p-24F;
    }
  }
  return draws;
}

// Box and Muller's transform. In float32, each maths library would give other last bits.
template <class T>
SHAPEWRIGHT_HOST_DEVICE Draws<T> Normals(ElementBits& bits) {
  Draws<T> draws = Uniforms<T>(bits);
  for (int i = 0; i < Draws<T>::kCount; i += 2) {
    const double radius = std::sqrt(-2 * std::log(1.0 - draws.values[i]));
    const double angle = 6.283185307179586 * draws.values[i + 1];
    draws.values[i] = static_cast<T>(radius * std::cos(angle));
    draws.values[i + 1] = static_cast<T>(radius * std::sin(angle));
  }
  return draws;
}

SHAPEWRIGHT_HOST_DEVICE inline double Normal(ElementBits& bits) {
  return Normals<double>(bits).values[0];
}

// Marsaglia and Tsang's method, of scale 1.
SHAPEWRIGHT_HOST_DEVICE inline double Gamma(ElementBits& bits, double shape) {
  if (!(shape >= 0)) return NAN;
  if (shape == 0 || shape == HUGE_VAL) return shape;
  // The method needs a shape of at least 1: Gamma(a) is Gamma(a + 1) * U^(1 / a).
  const double factor = shape < 1 ? std::pow(PositiveUniform(bits), 1 / shape) : 1;
  const double mode = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  while (true) {
    const double x = Normal(bits);
    const double root = 1 + x / (3 * std::sqrt(mode));
    if (root <= 0) continue;
    const double cube = root * root * root;
    if (std::log(PositiveUniform(bits)) <= x * x / 2 + mode * (1 - cube + std::log(cube))) {
      return factor * mode * cube;
    }
  }
}

// Hörmann's transformed rejection, for rates of 10 or more.
SHAPEWRIGHT_HOST_DEVICE inline double PoissonByRejection(ElementBits& bits, double rate) {
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const double a = -0.059 + 0.02483 * b;
  const double inverse_alpha = 1.1239 + 1.1328 / (b - 3.4);
  while (true) {
    const double u = Uniform(bits) - 0.5;
    const double v = PositiveUniform(bits);
    const double margin = 0.5 - std::fabs(u);
    const double count = std::floor((2 * a / margin + b) * u + rate + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count;
    if (count >= 0 && std::log(v * inverse_alpha / (a / (margin * margin) + b)) <=
                          count * std::log(rate) - rate - std::lgamma(count + 1)) {
      return count;
    }
  }
}

SHAPEWRIGHT_HOST_DEVICE inline double Poisson(ElementBits& bits, double rate) {
  if (!(rate >= 0)) return NAN;
  if (rate == HUGE_VAL) return rate;
  // Past this the rejection test loses its digits, and the normal limit is as good as exact.
  if (rate > 1e10) return std::floor(rate + std::sqrt(rate) * Normal(bits) + 0.5);
  if (rate >= 10) return PoissonByRejection(bits, rate);
  const double threshold = std::exp(-rate);
  double count = 0;
  for (double product = PositiveUniform(bits); product > threshold; ++count) {
    product *= PositiveUniform(bits);
  }
  return count;
}

}  // namespace shapewright::scalar
