#include "core/report/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace shapewright {
namespace {

std::string CostCell(const Tally& cost) {
  if (cost.unknown_terms > 0) return "?";
  return cost.known == Dim(0) ? "" : Printable(cost.Formula());
}

std::string FieldCell(const ReceptiveField& field) {
  std::string cell = field.reach == Reach::kEverything ? "all" : "";
  for (const Dim size : field.sizes) {
    const std::string text = Printable(ToString(size));
    cell += (cell.empty() ? "" : " x ") + (text.contains(' ') ? "(" + text + ")" : text);
  }
  return cell;
}

Lines ShapeLines(const Inference& inference, const std::vector<ValueId>& values) {
  Lines lines;
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    const std::string shape = DescribeValue(inference, values[first]);
    for (++end; end < values.size() && DescribeValue(inference, values[end]) == shape;) ++end;
    lines.push_back(end - first == 1 ? shape : fmt::format("{} x {}", end - first, shape));
  }
  return lines;
}

SheetRow LayerRow(const Node& node, const LayerCost& cost, const Inference& inference,
                  const Summary& summary) {
  std::vector<ValueId> inputs;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const bool is_data = node.operation->inputs[i].role == Role::kData;
    if (is_data || summary.kinds[node.inputs[i]] == TensorKind::kInternal)
      inputs.push_back(node.inputs[i]);
  }
  std::vector<ValueId> outputs;
  for (uint32_t i = 0; i < node.output_count(); ++i) outputs.push_back(node.first_output + i);
  return {.name = Printable(node.name),
          .op = Printable(node.operation->op),
          .inputs = ShapeLines(inference, inputs),
          .outputs = ShapeLines(inference, outputs),
          .parameters = CostCell(cost.parameters),
          .shares_parameters = cost.shares_parameters,
          .multiply_adds = CostCell(cost.multiply_adds),
          .field = FieldCell(cost.field)};
}

// A line for each addend of a long formula.
Lines TotalLines(const Tally& total, std::string_view term) {
  constexpr size_t kLongestLine = 80;
  Lines lines = {WithSeparators(total.Formula())};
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

// "512 bytes", "1.5 KiB"
std::string InUnits(int64_t bytes) {
  constexpr const char* kUnits[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  size_t unit = 0;
  for (; bytes >= int64_t{1024} * 1024; bytes /= 1024) ++unit;
  const int64_t tenths = (bytes * 10 + 512) / 1024;
  return fmt::format("{}{} {}", tenths / 10,
                     tenths % 10 == 0 ? "" : fmt::format(".{}", tenths % 10), kUnits[unit]);
}

Lines PeakLines(const PeakActivations& peak) {
  const std::vector<Tally>& shown = peak.usual.empty() ? peak.candidates : peak.usual;
  if (shown[0].unknown_terms > 0) return {"not known"};
  Lines lines;
  if (shown.size() > 1) lines.emplace_back("the greatest of");
  for (const Tally& bytes : shown) {
    const bool is_large = bytes.known.is_constant() && bytes.known.value() >= 1024;
    lines.push_back(WithSeparators(bytes.Formula()) + " bytes" +
                    (is_large ? " (" + InUnits(bytes.known.value()) + ")" : ""));
  }
  if (!peak.usual.empty()) lines.push_back("where " + Printable(peak.usual_when));
  return lines;
}

std::string BatchLine(const LargestBatch& batch) {
  const std::string answer = batch.size == 0 ? "none"
                                             : Printable(batch.symbol) + " = " +
                                                   WithSeparators(std::to_string(batch.size));
  return fmt::format("{} fits in {}, with {} of weights", answer, InUnits(batch.memory_bytes),
                     InUnits(batch.weight_bytes));
}

Lines PrintableLines(Lines lines) {
  for (std::string& line : lines) line = Printable(line);
  return lines;
}

}  // namespace

std::vector<SheetRow> ListRows(const Graph& graph, const Inference& inference,
                               const Summary& summary) {
  std::set<std::string_view> nodes_at_fault;
  for (const Diagnostic& error : inference.errors) nodes_at_fault.insert(error.node);
  std::set<std::string_view> required;
  for (const std::string& requirement : inference.requirements)
    required.merge(WordsOf(requirement));
  std::vector<SheetRow> rows;
  auto layer = summary.layers.begin();
  for (const Node& node : graph.nodes()) {
    if (!node.is_variable()) {
      rows.push_back(LayerRow(node, *layer++, inference, summary));
      if (nodes_at_fault.contains(node.name)) rows.back().style = Style::kError;
    } else if (const TensorKind kind = summary.kinds[node.first_output]; !IsWeight(kind)) {
      rows.push_back({.name = Printable(node.name),
                      .op = std::string(NameOf(kind)),
                      .outputs = {DescribeValue(inference, node.first_output, required)},
                      .style = Style::kGuide});
    }
  }
  return rows;
}

std::vector<SheetTotal> ListTotals(const Graph& graph, const Inference& inference,
                                   const Summary& summary, const ReportContext& context) {
  Lines outputs;
  for (const ValueId output : graph.outputs) {
    outputs.push_back(Printable(graph.NameOf(output)) + " " + DescribeValue(inference, output));
  }
  Lines definitions;
  for (const auto& [name, expression] : inference.definitions)
    definitions.push_back(name + " = " + expression);
  std::vector<SheetTotal> totals = {
      {outputs.size() == 1 ? "output" : "outputs", Abridged(outputs)},
      {"layers", {WithSeparators(std::to_string(summary.layers.size()))}},
      {"parameters", TotalLines(summary.parameters, "tensor")},
      {"auxiliary states",
       CostCell(summary.auxiliary).empty() ? Lines() : TotalLines(summary.auxiliary, "tensor")},
      {"multiply-adds", TotalLines(summary.multiply_adds, "layer")},
      {"peak activations", PeakLines(summary.peak_bytes)},
      {"largest batch", context.largest_batch ? Lines{BatchLine(*context.largest_batch)} : Lines()},
      {"where", PrintableLines(definitions)},
      {"requires", PrintableLines(inference.requirements_in_words)},
      {"if square",
       context.if_square ? PrintableLines(context.if_square->requirements_in_words) : Lines()},
  };
  std::erase_if(totals, [](const SheetTotal& total) { return total.lines.empty(); });
  return totals;
}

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

Lines Abridged(Lines lines) {
  constexpr size_t kMostLines = 8;
  if (lines.size() > kMostLines) {
    lines[kMostLines - 1] = fmt::format("and {} more", lines.size() - kMostLines + 1);
    lines.resize(kMostLines);
  }
  return lines;
}

}  // namespace shapewright
