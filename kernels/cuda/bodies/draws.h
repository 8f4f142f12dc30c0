#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/numbers.h"
#include "kernels/scalar/distributions.h"

// The bodies that make elements out of their positions.
namespace shapewright::cuda {

struct Count {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const { output[item] = item; }

  int64_t* output;
};

// A graph's arguments are fixed, so what changes between forwards lies in device memory.
struct Seed {
  uint64_t seed;
  uint32_t round;
};

struct SetSeed {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t) const { *place = seed; }

  Seed* place;
  Seed seed;
};

struct Source {
  SHAPEWRIGHT_HOST_DEVICE scalar::ElementBits BitsOf(int64_t element) const {
    return {seed->seed, seed->round, stream, static_cast<uint64_t>(element)};
  }

  const Seed* seed;
  uint32_t stream;
};

struct DrawBits {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    output[item] = source.BitsOf(item).Next();
  }

  Source source;
  uint64_t* output;
};

// An item is as many elements as one block of bits gives.
template <class T>
struct DrawBlocks {
  static constexpr int kCount = scalar::Draws<T>::kCount;

  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    const int64_t first = item * kCount;
    scalar::ElementBits bits = source.BitsOf(first);
    const scalar::Draws<T> draws = is_normal ? scalar::Normals<T>(bits) : scalar::Uniforms<T>(bits);
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (first + i < count) output[first + i] = draws.values[i];
    }
  }

  Source source;
  T* output;
  int64_t count;
  bool is_normal;
};

template <class T>
struct DrawForParameters {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    scalar::ElementBits bits = source.BitsOf(item);
    output[item] = static_cast<T>(is_gamma ? scalar::Gamma(bits, parameters[item])
                                           : scalar::Poisson(bits, parameters[item]));
  }

  Source source;
  const T* parameters;
  T* output;
  bool is_gamma;
};

// From each row's running totals of its weights.
struct DrawClasses {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t row = item;
    draws.Peel(row);
    const double* const running = totals + row * classes;
    scalar::ElementBits bits = source.BitsOf(item);
    const double point = classes > 0 ? scalar::Uniform(bits) * running[classes - 1] : 0;
    int64_t low = 0;
    for (int64_t high = classes - 1; low < high;) {
      const int64_t middle = (low + high) / 2;
      if (point < running[middle]) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    output[item] = low;
  }

  Source source;
  const double* totals;
  int64_t* output;
  int64_t classes;
  Divisor draws;
};

}  // namespace shapewright::cuda
