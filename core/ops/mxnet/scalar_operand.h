#pragma once

#include "core/infer/relations.h"
#include "core/infer/type_relations.h"
#include "core/ops/schema.h"
#include "core/ops/shared/float_types.h"

namespace shapewright::mxnet {

// The attributes and rules of an elementwise operator between the data and one number.
struct ScalarOperand {
  Number scalar = {1};
  bool is_int = true;

  void DeclareOperand(auto& s) {
    s.Attr("scalar", scalar, "The number, which takes the output's dtype.");
    s.Attr("is_int", is_int, "Unless set, integer data gives float64.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }

  void RelateTypes(TypeRelations& t) const {
    if (is_int) {
      t.SoFar(t.Input()) == DType::kBool ? t.Is(t.Output(), DType::kInt64) : t.AllSame();
      return;
    }
    t.Derived(t.Output(), t.Input(), FloatOrFloat64);
  }
};

}  // namespace shapewright::mxnet
