#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/formats/npy.h"
#include "core/model/binder.h"
#include "core/primitives/elements.h"
#include "core/report/columns.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/disk.h"
#include "native/cli/drawn.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples =
    R"(  shapewright run net-symbol.json --params net-0000.params --input data=x.npy --output-dir out
  shapewright run net.py --shape data=1,3,224,224 --seed 0)";

// An input's file settles its shape, which `--shape` may also have described.
void AddInputShape(const std::string& name, const Tensor& input, Given& given) {
  const ShapeSpec actual = ToShapeSpec(input.shape());
  const auto stated = std::ranges::find(given.shapes, name, [](const auto& s) { return s.first; });
  if (stated == given.shapes.end()) {
    given.shapes.emplace_back(name, actual);
    return;
  }
  const auto admits = [](const DimSpec& dim, const DimSpec& size) {
    return dim.size() <= 0 || dim == size;
  };
  if (!std::ranges::equal(stated->second, actual, admits)) {
    throw Error("bad-option", fmt::format("the file for `{}` has the shape {}, but --shape says {}",
                                          name, ToString(actual), ToString(stated->second)));
  }
  stated->second = actual;
}

// NumPy's default is float64, so rounding one float to another is what people mean. Any other
// change of value is not.
void ConvertInputs(const Executor& executor, TensorMap& inputs) {
  for (const TensorInfo& wanted : executor.inputs()) {
    const auto found = inputs.find(wanted.name);
    if (found == inputs.end() || found->second.dtype() == wanted.dtype) continue;
    const Tensor& input = found->second;
    const Tensor converted = Converted(input, wanted.dtype);
    if (!(IsFloat(input.dtype()) && IsFloat(wanted.dtype)) &&
        !std::ranges::equal(Converted(input, DType::kFloat64).values<double>(),
                            Converted(converted, DType::kFloat64).values<double>())) {
      throw Error("dtype-mismatch",
                  fmt::format("the network reads `{0}` as {1}, which cannot hold its {2} values; "
                              "convert it, or try --dtype {0}={2}",
                              wanted.name, NameOf(wanted.dtype), NameOf(input.dtype())));
    }
    ShowNote(fmt::format("`{}` is converted from {} to {}", wanted.name, NameOf(input.dtype()),
                         NameOf(wanted.dtype)));
    found->second = converted;
  }
}

Row Describe(const std::string& name, const Tensor& output) {
  Row row = {{Printable(name), ToString(std::span<const int64_t>(output.shape())),
              std::string(NameOf(output.dtype())), "", "", ""}};
  if (output.size() == 0) return row;
  const Tensor numbers = Converted(output, DType::kFloat64);
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  double sum = 0;
  for (const double number : numbers.values<double>()) {
    // A NaN spreads to all three, so that it cannot be missed.
    if (number < least || std::isnan(number)) least = number;
    if (number > most || std::isnan(number)) most = number;
    sum += number;
  }
  row.cells[3] = fmt::format("{:.6g}", least);
  row.cells[4] = fmt::format("{:.6g}", sum / static_cast<double>(output.size()));
  row.cells[5] = fmt::format("{:.6g}", most);
  return row;
}

class RunCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("run", "Run a network forward, and save its outputs as .npy files", kExamples);
    model_.Declare(syntax);
    syntax.Repeated({"--input", "NAME=FILE", "An input, as a .npy file. Once for each input"},
                    inputs_);
    syntax.Text({"--output-dir", "FOLDER", "Where NAME.npy is written for each output"}, folder_);
    model_.DeclareSeed(syntax, "Draw missing weights and inputs from this seed");
    device_.Declare(syntax);
  }

  ExitStatus Run() override {
    const std::shared_ptr<Backend> backend = device_.MakeBackend();
    const Model model = model_.Open(backend);
    Given given = model_.ParseGiven();
    TensorMap inputs;
    for (const auto& [name, path] : SplitAssignments("--input", inputs_)) {
      AddInputShape(name, inputs[name] = ReadNpy(ReadFile(path)), given);
    }
    const Built built = BuildAndPrint(model, std::move(given), false);
    ShowDiagnostics(built.graph->warnings);
    Executor executor = Binder(model, backend, {.seed = model_.seed()}).Bind(built);
    executor.Seed(model_.RandomSeed());
    ConvertInputs(executor, inputs);
    const std::span<const Tensor> outputs = executor.Forward(inputs);

    std::vector<std::string> names;
    std::vector<Row> rows = {{{"output", "shape", "dtype", "min", "mean", "max"}, Style::kStrong}};
    for (size_t i = 0; i < outputs.size(); ++i) {
      rows.push_back(Describe(names.emplace_back(executor.outputs()[i].name), outputs[i]));
    }
    if (!folder_.empty()) Save(names, outputs, rows);
    using enum Align;
    Print(DescribeDrawn(executor.drawn_weights(), executor.drawn_inputs(),
                        model_.seed().value_or(0)) +
          LayOut(rows, {kLeft, kLeft, kLeft, kRight, kRight, kRight, kLeft}, OutputColour()));
    return ExitStatus::kDone;
  }

 private:
  // Adds a column to `rows`, with where each output went.
  void Save(const std::vector<std::string>& names, std::span<const Tensor> outputs,
            std::vector<Row>& rows) const {
    rows[0].cells.emplace_back("file");
    for (size_t row = 1; const std::string& path : SaveArrays(folder_, names, outputs)) {
      rows[row++].cells.push_back(Printable(path));
    }
  }

  ModelArguments model_;
  DeviceArguments device_;
  std::vector<std::string> inputs_;
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace shapewright::cli
