#pragma once

#include "core/dims/dim.h"
#include "core/graph/dtype.h"
#include "core/infer/type_relations.h"
#include "core/primitives/functions.h"

// What the classic and the NumPy-form operators without inputs share.
namespace shapewright::mxnet {

struct Typed {
  DType dtype = DType::kFloat32;

  void DeclareType(auto& s) {
    s.Ignore({"ctx"});
    s.Attr("dtype", dtype, "The output's dtype.");
  }
  void RelateTypes(TypeRelations& t) const { t.Is(t.Output(), dtype); }
};

// Ones on the diagonal that lies `k` above the main one, and zeros elsewhere.
inline Value DiagonalOfOnes(Builder& b, Dim rows, Dim columns, Dim k) {
  return Apply(ScalarOp::kEqual, ExpandDims(b.Iota(rows, DType::kInt64), 1) + k,
               b.Iota(columns, DType::kInt64));
}

// `count` float64 numbers from `start`, which reach `stop` or else end one step before it.
inline Value EvenlySpaced(Builder& b, double start, double stop, Dim count, bool endpoint) {
  return b.Iota(count, DType::kFloat64) * (stop - start) / Max(endpoint ? count - 1 : count, 1) +
         start;
}

}  // namespace shapewright::mxnet
