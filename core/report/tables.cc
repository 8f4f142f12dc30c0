#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "core/report/columns.h"
#include "core/report/report.h"
#include "core/report/sheet.h"

namespace shapewright {
namespace {

Lines Headings() {
  return {"layer", "operator", "input", "output", "parameters", "multiply-adds", "receptive field"};
}

std::string Joined(const Lines& lines, std::string_view separator) {
  std::string text;
  for (const std::string& line : lines)
    text.append(&line == lines.data() ? "" : separator).append(line);
  return text;
}

Lines CellsForPeople(const SheetRow& row, std::string inputs, std::string outputs) {
  std::string parameters = WithSeparators(row.parameters);
  if (row.shares_parameters) parameters += parameters.empty() ? "shared" : " + shared";
  return {row.name,
          row.op,
          std::move(inputs),
          std::move(outputs),
          std::move(parameters),
          WithSeparators(row.multiply_adds),
          row.field};
}

// Leaves alone what cannot be markup, such as `conv_1` and `2 * N`, so that the source reads well.
std::string InMarkdown(std::string_view text) {
  const auto is_word = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
  };
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const char before = i > 0 ? text[i - 1] : ' ';
    const char after = i + 1 < text.size() ? text[i + 1] : ' ';
    const bool is_markup = std::string_view("\\`[]<>|&~$:@#").contains(text[i]) ||
                           (text[i] == '*' && (before != ' ' || after != ' ')) ||
                           (text[i] == '_' && !(is_word(before) && is_word(after))) ||
                           (text[i] == '.' && before == 'w');
    if (is_markup) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

std::string MarkdownRow(Lines cells) {
  for (std::string& cell : cells) cell = InMarkdown(cell);
  return "| " + Joined(cells, " | ") + " |\n";
}

std::string CsvRow(Lines cells) {
  for (std::string& cell : cells) {
    // A spreadsheet would take it for a formula.
    const size_t first = cell.find_first_not_of(' ');
    if (first != std::string::npos && cell.find_first_of("=+-@") == first) cell.insert(0, "'");
    if (cell.find_first_of(",;\"") == std::string::npos) continue;
    std::string quoted = "\"";
    for (const char byte : cell) quoted.append(byte == '"' ? 2 : 1, byte);
    cell = quoted + '"';
  }
  return Joined(cells, ",") + "\n";
}

}  // namespace

std::string TableReport(const Graph& graph, const Inference& inference,
                        const ReportContext& context, Colour colour) {
  const Summary summary = Summarize(graph, inference, context.weights);
  std::vector<Row> layers = {{Headings(), Style::kStrong}};
  bool has_fields = false;
  for (const SheetRow& row : ListRows(graph, inference, summary)) {
    Lines inputs = Abridged(row.inputs);
    Lines outputs = Abridged(row.outputs);
    inputs.resize(std::max(inputs.size(), outputs.size()));
    outputs.resize(inputs.size());
    layers.push_back({CellsForPeople(row, inputs[0], outputs[0]), row.style});
    if (row.style == Style::kError) layers.back().cells.emplace_back("<- conflict");
    for (size_t i = 1; i < inputs.size(); ++i)
      layers.push_back({{"", "", inputs[i], outputs[i]}, row.style});
    has_fields |= !row.field.empty();
  }
  if (!has_fields) layers[0].cells.pop_back();
  std::vector<Row> totals;
  for (auto [heading, lines] : ListTotals(graph, inference, summary, context)) {
    for (const std::string& line : lines)
      totals.push_back({{std::string(std::exchange(heading, "")), line}});
  }
  using enum Align;
  return LayOut(layers, {kLeft, kLeft, kLeft, kLeft, kRight, kRight, kRight, kLeft}, colour) +
         "\n" + LayOut(totals, {kLeft, kLeft}, colour);
}

std::string MarkdownReport(const Graph& graph, const Inference& inference,
                           const ReportContext& context) {
  const Summary summary = Summarize(graph, inference, context.weights);
  std::string text = MarkdownRow(Headings()) + "|---|---|---|---|--:|--:|--:|\n";
  for (const SheetRow& row : ListRows(graph, inference, summary)) {
    text += MarkdownRow(CellsForPeople(row, Joined(Abridged(row.inputs), "; "),
                                       Joined(Abridged(row.outputs), "; ")));
  }
  text += "\n| network | |\n|---|---|\n";
  for (auto [heading, lines] : ListTotals(graph, inference, summary, context)) {
    for (const std::string& line : lines)
      text += MarkdownRow({std::string(std::exchange(heading, "")), line});
  }
  return text;
}

std::string CsvReport(const Graph& graph, const Inference& inference,
                      const ReportContext& context) {
  std::string text = CsvRow(Headings());
  const auto count = [](const std::string& cell) {
    return cell.empty() ? "0" : cell == "?" ? "" : cell;
  };
  for (const SheetRow& row :
       ListRows(graph, inference, Summarize(graph, inference, context.weights))) {
    text += CsvRow({row.name, row.op, Joined(row.inputs, "; "), Joined(row.outputs, "; "),
                    count(row.parameters), count(row.multiply_adds), row.field});
  }
  return text;
}

}  // namespace shapewright
