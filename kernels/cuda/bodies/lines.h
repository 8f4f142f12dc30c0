#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/primitives/modes.h"
#include "kernels/cuda/bodies/grid.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/scalar/lines.h"
#include "kernels/scalar/maths.h"

// The bodies that work along the middle axis of a dense (outer, length, inner) operand.
namespace shapewright::cuda {

struct Lines {
  // The offset of a line's first element. The rest follow `inner.count` apart.
  SHAPEWRIGHT_HOST_DEVICE int64_t FirstOf(int64_t line) const {
    const int64_t within = inner.Peel(line);
    return line * length * inner.count + within;
  }

  int64_t length;
  Divisor inner;
};

template <class T>
struct Sum {
  SHAPEWRIGHT_HOST_DEVICE T operator()(T a, T b) const { return scalar::Add(a, b); }
};

template <class Group, class T>
SHAPEWRIGHT_HOST_DEVICE void StoreOnce(Group& group, T* place, T value) {
  group.ForEach(1, [&](int64_t) { *place = value; });
}

// Reduces each `chunk` elements of a line to one, which gives (outer, parts, inner).
template <class T>
struct ReduceLines {
  static constexpr int kMostLanes = kBlock;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item, Group& group) const {
    int64_t outer = item;
    const int64_t within = lines.inner.Peel(outer);
    const int64_t begin = parts.Peel(outer) * chunk;
    const int64_t step = lines.inner.count;
    const T* const x = input + (outer * lines.length + begin) * step + within;
    const T total = group.Reduce(
        scalar::Minimum(chunk, lines.length - begin), identity,
        [=](int64_t i) { return x[i * step]; },
        [op = op](T a, T b) {
          if (op == ReduceOp::kSum) return scalar::Add(a, b);
          if (op == ReduceOp::kProduct) return scalar::Multiply(a, b);
          return op == ReduceOp::kMax ? scalar::Maximum(a, b) : scalar::Minimum(a, b);
        });
    StoreOnce(group, output + item, total);
  }

  const T* input;
  T* output;
  Lines lines;
  Divisor parts;
  int64_t chunk;
  ReduceOp op;
  T identity;
};

template <class T>
struct FindExtremes {
  static constexpr int kMostLanes = kBlock;

  struct Best {
    T value;
    int64_t position;  // Negative until a number has been seen.
  };

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t line, Group& group) const {
    const T* const x = input + lines.FirstOf(line);
    const int64_t step = lines.inner.count;
    const Best best = group.Reduce(
        lines.length, Best{0, -1},
        [=](int64_t i) { return Best{x[i * step], scalar::IsNan(x[i * step]) ? -1 : i}; },
        [greatest = greatest](Best a, Best b) {
          if (a.position < 0 || b.position < 0) return a.position < 0 ? b : a;
          if (a.value == b.value) return a.position < b.position ? a : b;
          return (a.value > b.value) == greatest ? a : b;
        });
    StoreOnce(group, output + line, scalar::Maximum<int64_t>(best.position, 0));
  }

  const T* input;
  int64_t* output;
  Lines lines;
  bool greatest;
};

template <class T, class Result = T>
struct ScanLines {
  static constexpr int kMostLanes = kBlock;
  using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t line, Group& group) const {
    const int64_t first = lines.FirstOf(line);
    const int64_t step = lines.inner.count;
    group.Scan(
        lines.length,
        [&](int64_t i) {
          const T x = input[first + i * step];
          return static_cast<Total>(!only_positive || x > 0 ? x : 0);
        },
        [&](int64_t i, Total total) { output[first + i * step] = static_cast<Result>(total); });
  }

  const T* input;
  Result* output;
  Lines lines;
  bool only_positive;
};

template <class T>
struct SoftmaxLines {
  static constexpr int kMostLanes = kBlock;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t line, Group& group) const {
    const int64_t first = lines.FirstOf(line);
    const int64_t step = lines.inner.count;
    const T* const x = input + first;
    const T greatest = group.Reduce(
        lines.length, x[0], [=](int64_t i) { return x[i * step]; },
        [](T a, T b) { return scalar::Maximum(a, b); });
    const auto power = [=](int64_t i) { return std::exp(x[i * step] - greatest); };
    const T total = group.Reduce(lines.length, T{0}, power, Sum<T>{});
    const T log_total = std::log(total);
    group.ForEach(lines.length, [&](int64_t i) {
      output[first + i * step] = log ? x[i * step] - greatest - log_total : power(i) / total;
    });
  }

  const T* input;
  T* output;
  Lines lines;
  bool log;
};

template <class T>
struct NormalizeLines {
  static constexpr int kMostLanes = kBlock;

  template <class Group>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t line, Group& group) const {
    const int64_t first = lines.FirstOf(line);
    const int64_t step = lines.inner.count;
    const T* const x = input + first;
    const auto mean_of = [&](auto load) {
      return group.Reduce(lines.length, T{0}, load, Sum<T>{}) / static_cast<T>(lines.length);
    };
    // Measured from the first element, a line far from zero loses no digits to its mean.
    const T origin = x[0];
    const T mean = mean_of([=](int64_t i) { return x[i * step] - origin; });
    const auto centred = [=](int64_t i) { return x[i * step] - origin - mean; };
    const T variance = mean_of([=](int64_t i) { return centred(i) * centred(i); });
    const T scale = 1 / std::sqrt(variance + epsilon);
    group.ForEach(lines.length, [&](int64_t i) { output[first + i * step] = centred(i) * scale; });
  }

  const T* input;
  T* output;
  Lines lines;
  T epsilon;
};

// An item is an element of the output.
template <class T>
struct ResizeLines {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t outer = item;
    const int64_t within = lines.inner.Peel(outer);
    const double source = scalar::SourceOf(outputs.Peel(outer), lines.length, outputs.count, mode);
    const int64_t step = lines.inner.count;
    output[item] = scalar::Interpolate(input + outer * lines.length * step + within, step, source);
  }

  const T* input;
  T* output;
  Lines lines;
  Divisor outputs;
  ResizeMode mode;
};

// ArgSort sorts all lines as one, by key and then by line. An item is an element, line after line.

template <class T>
struct MakeSortKeys {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t line = item;
    const int64_t position = length.Peel(line);
    const uint64_t key = scalar::KeyOf(input[lines.FirstOf(line) + position * lines.inner.count]);
    keys[item] = descending ? ~key : key;
    items[item] = static_cast<uint64_t>(item);
  }

  const T* input;
  uint64_t* keys;
  uint64_t* items;
  Lines lines;
  Divisor length;
  bool descending;
};

struct MakeLineKeys {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    auto line = static_cast<int64_t>(items[item]);
    length.Peel(line);
    keys[item] = static_cast<uint64_t>(line);
  }

  const uint64_t* items;
  uint64_t* keys;
  Divisor length;
};

// Here an item is an element of the output, which has the first `kept` positions of each line.
struct WritePositions {
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item) const {
    int64_t outer = item;
    const int64_t within = lines.inner.Peel(outer);
    const int64_t rank = kept.Peel(outer);
    const int64_t first = (outer * lines.inner.count + within) * lines.length;
    output[item] = static_cast<int64_t>(items[first + rank]) - first;
  }

  const uint64_t* items;
  int64_t* output;
  Lines lines;
  Divisor kept;
};

}  // namespace shapewright::cuda
