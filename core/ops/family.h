#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "core/infer/relations.h"
#include "core/infer/type_relations.h"
#include "core/ops/family_parts.h"

// Turns operator structs into rules, lowerings and docs. An operator is a copyable struct whose
// fields are its attributes, with:
//
//   void Declare(auto& s);                        its names, attributes, inputs and outputs
//   void Relate(Relations& r) const;              what is true of its shapes
//   void RelateTypes(TypeRelations& t) const;     optional: without it, all dtypes are the same
//   Dim MultiplyAdds(const NodeShapes&) const;    optional
//   Footprints FootprintsOf(const NodeShapes&) const;   optional
//   Value Lower(Lowering& b) const;               optional; or a std::vector<Value>
//   static std::vector<Self> Variants();          optional: one operator for each of these
//
// A family's file ends with
//
//   struct Convolutions : OperatorList<Convolution, Deconvolution> {};
//   template struct shapewright::Family<Convolutions>;
namespace shapewright {

template <class Op>
class RuleFor final : public DeclaredRule {
 public:
  explicit RuleFor(Op initial) : op(std::move(initial)) {
    has_multiply_adds = requires { &Op::MultiplyAdds; };
  }

  std::unique_ptr<DeclaredRule> Clone() const override { return std::make_unique<RuleFor>(*this); }
  void Declare(Schema<false>& schema) override { op.Declare(schema); }
  void Relate(Relations& relations) const override { op.Relate(relations); }
  void RelateTypes(TypeRelations& relations) const override {
    if constexpr (requires { op.RelateTypes(relations); }) {
      op.RelateTypes(relations);
    } else {
      relations.AllSame();
    }
  }
  Dim MultiplyAdds([[maybe_unused]] const NodeShapes& shapes) const override {
    if constexpr (requires { op.MultiplyAdds(shapes); }) {
      return op.MultiplyAdds(shapes);
    } else {
      return 0;
    }
  }

  Footprints FootprintsOf([[maybe_unused]] const NodeShapes& shapes) const override {
    if constexpr (requires { op.FootprintsOf(shapes); }) {
      return op.FootprintsOf(shapes);
    } else {
      return {};
    }
  }

  Op op;
};

template <class... Ops>
struct OperatorList {
  static void ForEach(auto visit) { (VisitVariants<Ops>(visit), ...); }

 private:
  template <class Op>
  static void VisitVariants(auto visit) {
    if constexpr (requires { Op::Variants(); }) {
      for (Op& variant : Op::Variants()) visit(variant);
    } else {
      Op op{};
      visit(op);
    }
  }
};

template <class List>
void Family<List>::AddRules(Registry& registry) {
  List::ForEach([&]<class Op>(Op& op) { registry.Add(std::make_unique<RuleFor<Op>>(op)); });
}

// A template in `Builder`, so that a family with no lowering need not include core/ops/lowering.h.
template <class Op, class Builder = Lowering>
void LowerRule(const Rule& rule, Builder& builder) {
  builder.SetOutputs(static_cast<const RuleFor<Op>&>(rule).op.Lower(builder));
}

template <class List>
void Family<List>::AddLowerings(Lowerings& lowerings) {
  List::ForEach([&]<class Op>([[maybe_unused]] Op& op) {
    if constexpr (requires { &Op::Lower; }) {
      OperatorInfo info;
      Schema<false> schema(info);
      op.Declare(schema);
      lowerings[info.name] = &LowerRule<Op>;
    }
  });
}

template <class List>
void Family<List>::AddDocs(std::vector<OperatorInfo>& docs) {
  List::ForEach([&](auto& op) {
    Schema<true> schema(docs.emplace_back());
    op.Declare(schema);
  });
}

}  // namespace shapewright
