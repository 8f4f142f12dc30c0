#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/report/columns.h"
#include "core/report/report.h"
#include "core/report/summary.h"
#include "core/report/text.h"

namespace shapewright {
namespace {

constexpr size_t kMostLinesInCell = 8;

// "1,234,567 * N": groups the digits of each number, but not those in a name.
std::string WithSeparators(std::string_view formula) {
  const std::string text = Printable(formula);
  std::string grouped;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::max(at + 1, std::min(text.find_first_of(" (),*-", at), text.size()));
    const bool is_number = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
    for (; at < end; ++at) {
      grouped += text[at];
      if (is_number && at + 1 < end && (end - at) % 3 == 1) grouped += ',';
    }
  }
  return grouped;
}

std::string CostCell(const Tally& cost) {
  if (cost.unknown_terms > 0) return "?";
  return cost.known == Dim(0) ? "" : WithSeparators(cost.Formula());
}

// A line for each addend of a long formula.
std::vector<std::string> TotalLines(const Tally& total, std::string_view term) {
  constexpr size_t kLongestLine = 80;
  std::vector<std::string> lines = {WithSeparators(total.Formula())};
  if (lines[0].size() > kLongestLine) {
    lines.clear();
    for (const std::string& addend : total.Addends()) {
      lines.push_back((lines.empty() ? "" : "+ ") + WithSeparators(addend));
    }
  }
  if (total.unknown_terms == 0) return lines;
  const std::string unknown = fmt::format("not known for {} {}{}", total.unknown_terms, term,
                                          total.unknown_terms == 1 ? "" : "s");
  if (total.known == Dim(0)) return {unknown};
  lines.front().insert(0, "at least ");
  lines.back() += " (" + unknown + ")";
  return lines;
}

void Abridge(std::vector<std::string>& lines) {
  if (lines.size() <= kMostLinesInCell) return;
  lines[kMostLinesInCell - 1] = fmt::format("and {} more", lines.size() - kMostLinesInCell + 1);
  lines.resize(kMostLinesInCell);
}

class Table {
 public:
  Table(const Graph& graph, const Inference& inference, const TensorMap& weights)
      : graph_(graph), inference_(inference), summary_(Summarize(graph, inference, weights)) {
    for (const Diagnostic& error : inference.errors) nodes_at_fault_.insert(error.node);
  }

  std::vector<Row> Layers() const {
    std::vector<Row> rows = {
        {{"layer", "operator", "input", "output", "parameters", "multiply-adds"}, Style::kStrong}};
    auto layer = summary_.layers.begin();
    for (const Node& node : graph_.nodes()) {
      if (!node.is_variable()) {
        AddLayer(node, *layer++, rows);
      } else if (const TensorKind kind = summary_.kinds[node.first_output]; !IsWeight(kind)) {
        rows.push_back({{Printable(node.name), std::string(NameOf(kind)), "",
                         DescribeValue(inference_, node.first_output)},
                        Style::kGuide});
      }
    }
    return rows;
  }

  std::vector<Row> Totals() const {
    std::vector<Row> rows;
    const auto add = [&](std::string heading, const std::vector<std::string>& lines) {
      for (const std::string& line : lines) rows.push_back({{std::exchange(heading, ""), line}});
    };
    std::vector<std::string> outputs;
    for (const ValueId output : graph_.outputs) {
      outputs.push_back(Printable(graph_.NameOf(output)) + " " + DescribeValue(inference_, output));
    }
    Abridge(outputs);
    add(outputs.size() == 1 ? "output" : "outputs", outputs);
    add("layers", {WithSeparators(std::to_string(summary_.layers.size()))});
    add("parameters", TotalLines(summary_.parameters, "tensor"));
    if (!CostCell(summary_.auxiliary).empty()) {
      add("auxiliary states", TotalLines(summary_.auxiliary, "tensor"));
    }
    add("multiply-adds", TotalLines(summary_.multiply_adds, "layer"));
    std::vector<std::string> definitions;
    for (const auto& [name, expression] : inference_.definitions) {
      definitions.push_back(Printable(name + " = " + expression));
    }
    add("where", definitions);
    std::vector<std::string> requirements;
    for (const std::string& text : inference_.requirements) requirements.push_back(Printable(text));
    add("requires", requirements);
    return rows;
  }

 private:
  // A line for each shape; a run of equal ones is "4 x (N, 64)".
  std::vector<std::string> ShapeLines(const std::vector<ValueId>& values) const {
    std::vector<std::string> lines;
    for (size_t first = 0, end = 0; first < values.size(); first = end) {
      const std::string shape = DescribeValue(inference_, values[first]);
      for (++end; end < values.size() && DescribeValue(inference_, values[end]) == shape;) ++end;
      lines.push_back(end - first == 1 ? shape : fmt::format("{} x {}", end - first, shape));
    }
    Abridge(lines);
    return lines;
  }

  void AddLayer(const Node& node, const LayerCost& cost, std::vector<Row>& rows) const {
    std::vector<ValueId> values;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const bool is_data = node.operation->inputs[i].role == Role::kData;
      if (is_data || summary_.kinds[node.inputs[i]] == TensorKind::kInternal) {
        values.push_back(node.inputs[i]);
      }
    }
    std::vector<std::string> inputs = ShapeLines(values);
    values.clear();
    for (uint32_t i = 0; i < node.output_count(); ++i) values.push_back(node.first_output + i);
    std::vector<std::string> outputs = ShapeLines(values);
    inputs.resize(std::max({inputs.size(), outputs.size(), size_t{1}}));
    outputs.resize(inputs.size());

    std::string parameters = CostCell(cost.parameters);
    if (cost.shares_parameters) parameters += parameters.empty() ? "shared" : " + shared";
    const bool at_fault = nodes_at_fault_.contains(node.name);
    const Style style = at_fault ? Style::kError : Style::kPlain;
    rows.push_back({{Printable(node.name), Printable(node.operation->op), inputs[0], outputs[0],
                     parameters, CostCell(cost.multiply_adds), at_fault ? "<- conflict" : ""},
                    style});
    for (size_t i = 1; i < inputs.size(); ++i)
      rows.push_back({{"", "", inputs[i], outputs[i]}, style});
  }

  const Graph& graph_;
  const Inference& inference_;
  Summary summary_;
  std::set<std::string_view> nodes_at_fault_;
};

}  // namespace

std::string TableReport(const Graph& graph, const Inference& inference, Colour colour,
                        const TensorMap& weights) {
  using enum Align;
  const Table table(graph, inference, weights);
  return LayOut(table.Layers(), {kLeft, kLeft, kLeft, kLeft, kRight, kRight, kLeft}, colour) +
         "\n" + LayOut(table.Totals(), {kLeft, kLeft}, colour);
}

}  // namespace shapewright
