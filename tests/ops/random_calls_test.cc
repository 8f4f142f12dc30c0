#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "core/infer/inference.h"
#include "core/ops/mxnet/dialect.h"
#include "core/runtime/executor.h"
#include "core/symbol/scope.h"
#include "tests/support/backends.h"
#include "tests/support/evaluate.h"

// Properties of every registered operator, over calls that are drawn from its declaration.
namespace shapewright {
namespace {

using Shapes = std::vector<Ints>;

class CallDrawer {
 public:
  explicit CallDrawer(bool extreme) : extreme_(extreme) {}

  // Nullopt where the operator refuses the attributes.
  std::optional<Symbol> Draw(const OperatorInfo& op) {
    Scope scope;
    Call call = {.op = std::string(op.name), .name = "n"};
    length_ = 1 + Below(3);
    for (const AttributeInfo& attribute : op.attributes) {
      if (attribute.type == "ignored" || (!attribute.required && Below(2) == 0)) continue;
      call.attributes.push_back({std::string(attribute.name), Text(attribute)});
    }
    for (int i = op.variadic ? Below(2) : -1; i >= 0; --i) {
      call.inputs.push_back(scope.Variable(fmt::format("i{}", i)));
    }
    description = fmt::format("{}", op.name);
    for (const Attribute& each : call.attributes) description += " " + each.name + "=" + each.value;
    try {
      return scope.Apply(call);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  // For the first input and some of those after it. Later ones tend to resemble the first.
  Shapes DrawShapes(size_t input_count) {
    Shapes shapes(input_count > 1 && Below(2) == 0 ? input_count
                                                   : std::min<size_t>(input_count, 1));
    for (Ints& shape : shapes) {
      for (int axis = Below(2) == 0 ? length_ + 1 : Below(4); axis >= 0; --axis)
        shape.push_back(1 + Below(6));
      if (Below(3) == 0) continue;
      shape = shapes[0];
      if (Below(2) == 0) shape[Below(static_cast<int>(shape.size()))] = 1 + Below(4);
    }
    for (const Ints& shape : shapes) description += " " + ToString(shape);
    return shapes;
  }

  std::string description;

 private:
  int Below(int bound) { return static_cast<int>(random_() % bound); }
  std::string OneOf(const std::vector<std::string>& texts) {
    return texts[Below(static_cast<int>(texts.size()))];
  }

  std::string Integer() {
    if (extreme_ && Below(3) == 0) {
      return OneOf(
          {"-9223372036854775807", "-2147483649", "33", "4294967296", "9223372036854775807"});
    }
    return OneOf({"-2", "-1", "0", "0", "1", "1", "1", "2", "2", "2", "3", "3"});
  }

  std::string Text(const AttributeInfo& attribute) {
    if (attribute.type == "choice")
      return OneOf({attribute.choices.begin(), attribute.choices.end()});
    if (attribute.nullable && Below(4) == 0) return "None";
    if (attribute.type == "bool") return OneOf({"True", "False"});
    if (attribute.type == "dtype") return OneOf({"float32", "float32", "float64", "int32"});
    if (attribute.type == "int") return Integer();
    if (attribute.type == "float")
      return extreme_ ? OneOf({"0", "nan", "inf", "-1e300"}) : OneOf({"0.5", "1", "2"});
    std::string text = "(";
    for (int i = Below(8) == 0 ? Below(9) : length_; i > 0; --i) text += Integer() + ",";
    return text + ")";
  }

  std::mt19937 random_{1};
  bool extreme_;
  int length_ = 1;  // Of most tuples, so that they often go together.
};

Given Giving(const Graph& graph, const Shapes& shapes) {
  Given given;
  for (ValueId value = 0; value < shapes.size(); ++value) {
    given.shapes.emplace_back(graph.NameOf(value), ToShapeSpec(shapes[value]));
  }
  return given;
}

Shapes AllShapes(const Graph& graph, const Inference& inference) {
  Shapes shapes;
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    shapes.push_back(ToInts(inference.ShapeOf(value).value()));
  }
  return shapes;
}

// Calls `check(symbol, shapes)` for `count` calls of each operator.
void ForRandomCalls(int count, bool extreme, auto check) {
  CallDrawer drawer(extreme);
  for (const Registry::Entry& entry : mxnet::Operators().entries()) {
    const int trials = entry.info.attributes.size() > 2 ? 4 * count : count;
    for (int trial = 0; trial < trials && !testing::Test::HasFailure(); ++trial) {
      const std::optional<Symbol> symbol = drawer.Draw(entry.info);
      if (!symbol) continue;
      const Shapes shapes = drawer.DrawShapes(symbol->ListInputs().size());
      SCOPED_TRACE(drawer.description);
      check(*symbol, shapes);
    }
  }
}

void CheckNamedSizes(const Symbol& symbol, const Shapes& shapes) {
  const Graph graph = symbol.ToGraph();
  Given given = Giving(graph, shapes);
  const Inference concrete = Infer(graph, given);
  SizeValues sizes;
  for (auto& [name, shape] : given.shapes) {
    for (DimSpec& dim : shape) {
      const std::string symbol_name = fmt::format("S{}", sizes.size());
      sizes[symbol_name] = dim.size();
      dim = symbol_name;
    }
  }
  const Inference named = Infer(graph, given);
  if (!named.errors.empty()) {
    EXPECT_FALSE(concrete.errors.empty());
    return;
  }
  if (!named.complete) return;
  const Evaluator evaluator(named, sizes);
  ASSERT_EQ(evaluator.MeetsRequirements(), concrete.errors.empty());
  if (!concrete.errors.empty()) return;
  for (const ValueId output : graph.outputs) {
    Ints evaluated;
    for (const Dim dim : Dims(named.ShapeOf(output).value()))
      evaluated.push_back(evaluator.ValueOf(ToString(dim)).value());
    EXPECT_EQ(ToString(evaluated), ShapeText(graph, concrete, graph.NameOf(output)));
  }
}

TEST(RandomCalls, NamedSizesGiveTheConcreteShapesAndExactRequirements) {
  ForRandomCalls(20, false, CheckNamedSizes);
}

// Hides one dim of an input, or its whole shape where `axis` is the rank.
void CheckHiding(const Graph& graph, const Shapes& truth, ValueId input, size_t axis) {
  Given given = Giving(graph, truth);
  if (axis < truth[input].size()) {
    given.shapes[input].second[axis] = {};
  } else {
    given.shapes.erase(given.shapes.begin() + input);
  }
  const Inference inference = Infer(graph, given);
  ASSERT_TRUE(inference.errors.empty()) << inference.errors[0].message;
  const auto found = inference.ShapeOf(input);
  if (!found) return;
  ASSERT_EQ(found->size(), truth[input].size());
  for (size_t i = 0; i < found->size(); ++i) {
    EXPECT_TRUE(!(*found)[i].is_constant() || (*found)[i] == truth[input][i]) << ToString(*found);
  }
}

// Only later inputs have defaults, so the first is the one to hide.
TEST(RandomCalls, HidingADimOrARankNeverGivesAWrongOne) {
  ForRandomCalls(20, false, [](const Symbol& symbol, const Shapes& shapes) {
    const Graph graph = symbol.ToGraph();
    const Inference inference = Infer(graph, Giving(graph, shapes));
    if (!inference.complete || shapes.empty()) return;
    const Shapes truth = AllShapes(graph, inference);
    for (size_t axis = 0; axis <= truth[0].size(); ++axis) CheckHiding(graph, truth, 0, axis);
  });
}

TEST(RandomCalls, WhatInfersAlsoRuns) {
  ForRandomCalls(10, false, [](const Symbol& symbol, const Shapes& shapes) {
    const Graph graph = symbol.ToGraph();
    const Given given = Giving(graph, shapes);
    const std::string& op = graph.nodes().back().operation->op;
    if (!Infer(graph, given).complete || !mxnet::OperatorLowerings().contains(op)) return;
    try {
      symbol.Bind(MakeBackend("reference"), {.given = given, .seed = 1}).Forward();
    } catch (const Error& error) {
      EXPECT_EQ(error.diagnostic().code, "cannot-run") << error.what();
    }
  });
}

TEST(RandomCalls, ExtremeAttributesGiveAnAnswerOrAnError) {
  ForRandomCalls(20, true, [](const Symbol& symbol, const Shapes& shapes) {
    const Graph graph = symbol.ToGraph();
    try {
      const Inference inference = Infer(graph, Giving(graph, shapes));
      if (!inference.complete) return;
      for (const Ints& shape : AllShapes(graph, inference)) {
        for (const int64_t size : shape) EXPECT_GE(size, 1);
      }
    } catch (const Error& error) {
      EXPECT_TRUE(std::string_view(error.what()).contains("`n")) << error.what();
    }
  });
}

}  // namespace
}  // namespace shapewright
