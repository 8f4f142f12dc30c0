#include "tests/support/operator_cases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/infer/inference.h"
#include "core/symbol/scope.h"

namespace shapewright {
namespace {

// Named sizes are capitals, so a name with an underscore is one that the solver made up.
std::string ShapeText(const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  if (!shape) return "?";
  std::vector<std::string> dims;
  for (const Dim dim : *shape) {
    std::string text = ToString(dim);
    std::erase(text, ' ');
    dims.push_back(text.contains('_') ? "?" : text);
  }
  return fmt::format("({})", fmt::join(dims, ","));
}

std::string AnswerText(const Graph& graph, size_t input_count, const Inference& inference) {
  std::string text;
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    if (value == input_count) text += "-> ";
    text += ShapeText(inference, value) + " ";
  }
  text.pop_back();
  std::vector<std::string> conditions = inference.requirements;
  std::erase_if(conditions, [](const std::string& c) { return c.contains('_'); });
  return conditions.empty() ? text : fmt::format("{} if {}", text, fmt::join(conditions, ", "));
}

}  // namespace

std::vector<std::string> SplitOutsideBrackets(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (c == separator && depth == 0) {
      pieces.emplace_back();
    } else if (c != ' ' || !pieces.back().empty()) {
      pieces.back() += c;
    }
  }
  std::erase(pieces, "");
  return pieces;
}

Symbol CallOperator(std::string_view call, size_t input_count) {
  Scope scope;
  const size_t open = std::min(call.find('('), call.size());
  Call parsed = {.op = std::string(call.substr(0, open)), .name = "n"};
  if (open < call.size()) {
    const std::string_view listed = call.substr(open + 1, call.size() - open - 2);
    for (const std::string& pair : SplitOutsideBrackets(listed, ',')) {
      const size_t equals = pair.find('=');
      parsed.attributes.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
    }
  }
  for (size_t i = 0; i < input_count; ++i) {
    parsed.inputs.push_back(scope.Variable(fmt::format("i{}", i)));
  }
  return scope.Apply(parsed);
}

std::vector<double> ElementsOf(std::span<const Tensor> tensors) {
  std::vector<double> elements;
  const auto append = [&](auto values) {
    for (const auto value : values) elements.push_back(static_cast<double>(value));
  };
  for (const Tensor& tensor : tensors) {
    if (tensor.dtype() == DType::kInt64) {
      append(tensor.values<int64_t>());
    } else if (tensor.dtype() == DType::kInt32) {
      append(tensor.values<int32_t>());
    } else {
      append(tensor.values<float>());
    }
  }
  return elements;
}

std::string InferText(std::string_view call, std::string_view given) {
  std::vector<std::string> shapes = SplitOutsideBrackets(given, ' ');
  const size_t input_count = std::ranges::find(shapes, "->") - shapes.begin();
  std::erase(shapes, "->");
  try {
    const Symbol symbol = CallOperator(call, input_count);
    const std::vector<std::string> names = symbol.GetInternals().ListOutputs();
    if (names.size() != shapes.size()) return fmt::format("has {}", fmt::join(names, " "));
    Given known;
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (shapes[i] != "?") known.shapes.emplace_back(names[i], ParseShapeSpec(shapes[i]));
    }
    const Graph graph = symbol.ToGraph();
    const Inference inference = Infer(graph, known);
    ThrowIfConflict(inference);
    return AnswerText(graph, input_count, inference);
  } catch (const Error& error) {
    return "error[" + error.diagnostic().code + "]";
  }
}

TEST_P(OperatorShapes, Infer) {
  EXPECT_EQ(InferText(GetParam().call, GetParam().given), GetParam().inferred);
}

}  // namespace shapewright
