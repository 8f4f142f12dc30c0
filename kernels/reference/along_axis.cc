#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/lines.h"
#include "kernels/scalar/maths.h"

namespace shapewright::reference {
namespace {

// The elements along the middle axis of an (outer, n, inner) operand.
template <class T>
struct Line {
  T& operator[](int64_t index) const { return first[index * stride]; }

  T* first;
  int64_t stride;
  int64_t size;
};

template <class In, class Out>
void ForEachLine(const Call& call, auto visit) {
  const int64_t inputs = call.step.inputs[0].shape[1];
  const int64_t outputs = call.step.output.shape[1];
  const int64_t inner = call.step.output.shape[2];
  for (int64_t i = 0; i < call.step.output.shape[0]; ++i) {
    for (int64_t j = 0; j < inner; ++j) {
      visit(Line<const In>{call.Input<In>(0) + i * inputs * inner + j, inner, inputs},
            Line<Out>{call.Output<Out>() + i * outputs * inner + j, inner, outputs});
    }
  }
}

template <class T>
T Fold(ReduceOp op, Line<const T> x) {
  if (op == ReduceOp::kSum || op == ReduceOp::kProduct) {
    Total<T> total = op == ReduceOp::kSum ? 0 : 1;
    for (int64_t i = 0; i < x.size; ++i) total = op == ReduceOp::kSum ? total + x[i] : total * x[i];
    return static_cast<T>(total);
  }
  using Limits = std::numeric_limits<T>;
  const T greatest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T least = Limits::has_infinity ? scalar::Negate(greatest) : Limits::lowest();
  T extreme = op == ReduceOp::kMax ? least : greatest;
  for (int64_t i = 0; i < x.size; ++i) {
    extreme =
        op == ReduceOp::kMax ? scalar::Maximum(extreme, x[i]) : scalar::Minimum(extreme, x[i]);
  }
  return extreme;
}

template <class T>
int64_t FindExtreme(ReduceOp op, Line<const T> x) {
  int64_t best = 0;
  for (int64_t i = 1; i < x.size; ++i) {
    const bool is_better = op == ReduceOp::kArgMax ? x[i] > x[best] : x[i] < x[best];
    if (is_better || (scalar::IsNan(x[best]) && !scalar::IsNan(x[i]))) best = i;
  }
  return best;
}

template <class T>
void SoftmaxOf(Line<const T> x, Line<T> y, bool log) {
  const T greatest = Fold(ReduceOp::kMax, x);
  double total = 0;
  for (int64_t i = 0; i < x.size; ++i) total += y[i] = std::exp(x[i] - greatest);
  const double log_total = std::log(total);
  for (int64_t i = 0; i < x.size; ++i) {
    y[i] = static_cast<T>(log ? x[i] - greatest - log_total : y[i] / total);
  }
}

template <class T>
void NormalizeLine(Line<const T> x, Line<T> y, double epsilon) {
  const auto count = static_cast<double>(x.size);
  double mean = 0;
  for (int64_t i = 0; i < x.size; ++i) mean += x[i];
  mean /= count;
  double squares = 0;
  for (int64_t i = 0; i < x.size; ++i) squares += (x[i] - mean) * (x[i] - mean);
  const double scale = 1 / std::sqrt(squares / count + epsilon);
  for (int64_t i = 0; i < x.size; ++i) y[i] = static_cast<T>((x[i] - mean) * scale);
}

struct Ranked {
  uint64_t key;
  int64_t position;
};

// The position breaks ties, since std::stable_sort would allocate.
void SortInto(Ranked* ranked, int64_t count, Line<int64_t> positions) {
  const auto precedes = [](const Ranked& a, const Ranked& b) {
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  };
  // A heap wins only where it turns most elements away at once.
  if (positions.size < count / 8) {
    std::partial_sort(ranked, ranked + positions.size, ranked + count, precedes);
  } else {
    std::sort(ranked, ranked + count, precedes);
  }
  for (int64_t i = 0; i < positions.size; ++i) positions[i] = ranked[i].position;
}

template <class T>
void ResizeRows(const Call& call, const double* sources) {
  const int64_t inputs = call.step.inputs[0].shape[1];
  const Ints& shape = call.step.output.shape;
  const int64_t inner = shape[2];
  T* y = call.Output<T>();
  for (int64_t outer = 0; outer < shape[0]; ++outer) {
    for (int64_t i = 0; i < shape[1]; ++i, y += inner) {
      const T* const x = call.Input<T>(0) + outer * inputs * inner;
      const double source = sources[i];
      for (int64_t j = 0; j < inner; ++j) y[j] = scalar::Interpolate(x + j, inner, source);
    }
  }
}

}  // namespace

void Run(const prim::Reduce& reduce, const Call& call) {
  WithWidenedType(call.step.inputs[0].dtype, [&]<class T>(T) {
    if (reduce.op == ReduceOp::kArgMax || reduce.op == ReduceOp::kArgMin) {
      ForEachLine<T, int64_t>(call, [&](auto x, auto y) { y[0] = FindExtreme(reduce.op, x); });
    } else {
      ForEachLine<T, T>(call, [&](auto x, auto y) { y[0] = Fold(reduce.op, x); });
    }
  });
}

void Run(const prim::CumulativeSum&, const Call& call) {
  WithWidenedType(call.step.output.dtype, [&]<class T>(T) {
    ForEachLine<T, T>(call, [](auto x, auto y) {
      Total<T> total = 0;
      for (int64_t i = 0; i < x.size; ++i) y[i] = static_cast<T>(total += x[i]);
    });
  });
}

void Run(const prim::Softmax& softmax, const Call& call) {
  WithFloatType(call.step.output.dtype, [&]<class T>(T) {
    ForEachLine<T, T>(call, [&](auto x, auto y) { SoftmaxOf(x, y, softmax.log); });
  });
}

void Run(const prim::Normalize& normalize, const Call& call) {
  WithFloatType(call.step.output.dtype, [&]<class T>(T) {
    ForEachLine<T, T>(call, [&](auto x, auto y) { NormalizeLine(x, y, normalize.epsilon); });
  });
}

size_t ScratchBytes(const prim::ArgSort&, const Step& step) {
  return ByteSize(DType::kUint8, Ints{step.inputs[0].shape[1], sizeof(Ranked)});
}

void Run(const prim::ArgSort& sort, const Call& call) {
  Ranked* const ranked = call.Scratch<Ranked>();
  WithWidenedType(call.step.inputs[0].dtype, [&]<class T>(T) {
    ForEachLine<T, int64_t>(call, [&](auto x, auto y) {
      for (int64_t i = 0; i < x.size; ++i) {
        ranked[i] = {sort.descending ? ~scalar::KeyOf(x[i]) : scalar::KeyOf(x[i]), i};
      }
      SortInto(ranked, x.size, y);
    });
  });
}

size_t ScratchBytes(const prim::Resize&, const Step& step) {
  return ByteSize(DType::kFloat64, step.output.shape.slice(1, 2));
}

void Run(const prim::Resize& resize, const Call& call) {
  double* const sources = call.Scratch<double>();
  const int64_t outputs = call.step.output.shape[1];
  for (int64_t i = 0; i < outputs; ++i) {
    sources[i] = scalar::SourceOf(i, call.step.inputs[0].shape[1], outputs, resize.mode);
  }
  WithWidenedType(call.step.output.dtype, [&]<class T>(T) { ResizeRows<T>(call, sources); });
}

}  // namespace shapewright::reference
