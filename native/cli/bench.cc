#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/formats/json_writer.h"
#include "core/model/binder.h"
#include "core/report/columns.h"
#include "native/cli/command.h"
#include "native/cli/device_arguments.h"
#include "native/cli/disk.h"
#include "native/cli/drawn.h"
#include "native/cli/model_arguments.h"
#include "native/cli/terminal.h"
#include "native/cuda/cuda_backend.h"

namespace shapewright::cli {
namespace {

constexpr const char* kExamples =
    R"(  shapewright bench net-symbol.json --shape data=1,3,224,224 --threads 1
  shapewright bench net.py --shape data=1,3,224,224 --profile
  shapewright bench net.py --shape data=N,3,H,W --runs 0 --json)";

constexpr uint64_t kDefaultRuns = 20;
constexpr uint64_t kMostRuns = 1'000'000;

class Stopwatch {
 public:
  // Milliseconds since it was made, or since the last lap.
  double Lap() {
    const auto start = std::exchange(start_, Clock::now());
    return std::chrono::duration<double, std::milli>(start_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

using Times = std::vector<double>;

double Median(Times times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

// The stages before the runs are each repeated so often, or until they have taken this long.
bool WantsMore(const Times& times, size_t most) {
  constexpr double kBudgetMs = 500;
  return times.size() < most && std::accumulate(times.begin(), times.end(), 0.0) < kBudgetMs;
}

double PeakMemoryMiB() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  constexpr double kUnitsPerMiB = 1 << 20;
#else
  constexpr double kUnitsPerMiB = 1 << 10;
#endif
  return static_cast<double>(usage.ru_maxrss) / kUnitsPerMiB;
}

struct StepTime {
  StepInfo step;
  double ms;
  std::vector<WayTime> ways{};  // On a GPU: those that tuning tried, fastest first.
};

class BenchCommand final : public Command {
 public:
  void Declare(Syntax& syntax) override {
    syntax.Describe("bench", "Time loading, inference, binding and running", kExamples);
    model_.Declare(syntax);
    device_.Declare(syntax);
    model_.DeclareSeed(syntax, "The seed for inputs and missing weights; 0 by default");
    syntax.Number({"--runs", "N",
                   "How many runs are timed; 20 by default. 0 stops after inference, and so takes "
                   "open sizes"},
                  0, kMostRuns, runs_);
    syntax.Flag("--profile", "Also time each step of a run", [this] { profiles_ = true; });
    syntax.Text(
        {"--output-dir", "FOLDER", "Where the drawn inputs and the last outputs are written"},
        folder_);
    syntax.Flag("--json", "Print the figures as JSON, and nothing else", [this] { json_ = true; });
  }

  ExitStatus Run() override {
    const std::shared_ptr<Backend> backend = device_.MakeBackend();
    const auto [model, built] = TimeLoading(backend);
    const Inference inference = model.Analyze(built).inference;
    ShowDiagnostics(inference.warnings);
    ThrowIfConflict(inference);
    TimeInference(built);
    if (runs() > 0) TimeExecution(model, built, backend);
    figures_.emplace_back("peak_memory_mib", PeakMemoryMiB());
    Print(json_ ? Json(*backend) : Text());
    return ExitStatus::kDone;
  }

 private:
  uint64_t runs() const { return runs_.value_or(kDefaultRuns); }
  uint64_t seed() const { return model_.seed().value_or(0); }

  // Loading a script includes running it.
  std::pair<Model, Built> TimeLoading(const std::shared_ptr<Backend>& backend) {
    const Given given = model_.ParseGiven();
    for (Times times;;) {
      Stopwatch stopwatch;
      Model model = model_.Open(backend);
      Built built = times.empty() ? BuildAndPrint(model, given, true) : model.Build(given);
      times.push_back(stopwatch.Lap());
      if (WantsMore(times, model_.CanBeReadAgain() ? 9 : 1)) continue;
      figures_.emplace_back("load_ms", Median(times));
      return {std::move(model), std::move(built)};
    }
  }

  void TimeInference(const Built& built) {
    Times times;
    while (WantsMore(times, 101)) {
      Stopwatch stopwatch;
      Infer(*built.graph, built.given);
      times.push_back(stopwatch.Lap());
    }
    figures_.emplace_back("infer_ms", Median(times));
  }

  void TimeExecution(const Model& model, const Built& built,
                     const std::shared_ptr<Backend>& backend) {
    // One bind goes untimed, so that drawing from the seed is in none of the figures.
    std::optional<Executor> executor = Binder(model, backend, {.seed = seed()}).Bind(built);
    executor->Forward();
    drawn_weights_ = executor->drawn_weights();
    drawn_inputs_ = executor->drawn_inputs();
    Times binds;
    Times first_runs;
    while (WantsMore(binds, 5) && WantsMore(first_runs, 5)) {
      executor.reset();
      Stopwatch stopwatch;
      executor = Binder(model, backend, {.weights = drawn_weights_, .seed = seed()}).Bind(built);
      binds.push_back(stopwatch.Lap());
      executor->Forward(drawn_inputs_);
      first_runs.push_back(stopwatch.Lap());
    }
    figures_.emplace_back("bind_ms", Median(binds));
    figures_.emplace_back("first_run_ms", Median(first_runs));
    if (device_.is_gpu()) {
      Stopwatch stopwatch;
      executor->Tune();
      figures_.emplace_back("tune_ms", stopwatch.Lap());
    }
    TimeRuns("run_ms", [&] { executor->Forward(drawn_inputs_); });
    if (device_.is_gpu()) {
      OnDevice gpu(*executor);
      TimeRuns("device_run_ms", [&] {
        gpu.Launch();
        gpu.Wait();
      });
    }
    if (!folder_.empty()) Save(*executor);
    if (profiles_) device_.is_gpu() ? ProfileOnGpu(*executor) : Profile(*executor);
  }

  void TimeRuns(const char* figure, const std::function<void()>& run) {
    Times times(runs());
    Stopwatch stopwatch;
    for (double& time : times) {
      run();
      time = stopwatch.Lap();
    }
    figures_.emplace_back(figure, Median(times));
  }

  void Save(Executor& executor) const {
    const std::span<const Tensor> outputs = executor.Forward(drawn_inputs_);
    std::vector<Tensor> arrays(outputs.begin(), outputs.end());
    std::vector<std::string> names;
    for (const TensorInfo& output : executor.outputs()) names.push_back(output.name);
    for (const auto& [name, input] : drawn_inputs_) {
      names.push_back(name);
      arrays.push_back(input);
    }
    SaveArrays(folder_, names, arrays);
  }

  void Profile(Executor& executor) {
    const std::vector<StepInfo> steps = executor.Steps();
    std::vector<Times> times(steps.size());
    for (uint64_t run = 0; run < std::min(runs(), kDefaultRuns); ++run) {
      Stopwatch stopwatch;
      executor.Forward(drawn_inputs_, [&](size_t step) { times[step].push_back(stopwatch.Lap()); });
    }
    for (size_t i = 0; i < steps.size(); ++i) profile_.push_back({steps[i], Median(times[i])});
  }

  // Waiting for a step takes longer than most steps do, so these are the times that tuning found.
  void ProfileOnGpu(Executor& executor) {
    Profile(executor);
    for (size_t i = 0; i < profile_.size(); ++i) {
      StepTime& time = profile_[i];
      time.ways = OnDevice(executor).TimesOf(i);
      if (!time.ways.empty()) time.ms = time.ways[0].microseconds / 1000;
    }
  }

  std::string Text() const {
    std::vector<Row> rows;
    for (const auto& [name, value] : figures_)
      rows.push_back({{name, fmt::format("{:.3f}", value)}});
    std::string text = DescribeDrawn(drawn_weights_, drawn_inputs_, seed()) +
                       LayOut(rows, {Align::kLeft, Align::kRight}, OutputColour());
    if (profile_.empty()) return text;
    rows = {
        {{"layer", "primitive", "output", "ms", device_.is_gpu() ? "way" : ""}, Style::kStrong}};
    for (const auto& [step, ms, ways] : profile_) {
      rows.push_back(
          {{Printable(step.node), step.primitive, ToString(std::span<const int64_t>(step.shape)),
            fmt::format("{:.3f}", ms), ways.empty() ? "" : ways[0].way}});
    }
    using enum Align;
    return LayOut(rows, {kLeft, kLeft, kLeft, kRight, kLeft}, OutputColour()) + "\n" + text;
  }

  std::string Json(const Backend& backend) const {
    JsonWriter json;
    json.BeginObject(JsonWriter::Layout::kLinePerItem);
    for (const auto& [name, value] : figures_) json.Key(name).Raw(fmt::format("{:.6f}", value));
    json.Key("runs").Integer(static_cast<int64_t>(runs())).Key("device").String(backend.name());
    json.Key("threads");
    device_.threads() ? json.Integer(static_cast<int64_t>(*device_.threads())) : json.Null();
    json.Key("seed").Raw(std::to_string(seed()));
    json.Key("drawn_weights").Integer(static_cast<int64_t>(drawn_weights_.size()));
    json.Key("drawn_inputs").Integer(static_cast<int64_t>(drawn_inputs_.size()));
    if (profiles_) {
      json.Key("profile").BeginArray(JsonWriter::Layout::kLinePerItem);
      for (const auto& [step, ms, ways] : profile_) {
        json.BeginObject().Key("node").String(step.node).Key("primitive").String(step.primitive);
        json.Key("shape").BeginArray();
        for (const int64_t dim : step.shape) json.Integer(dim);
        json.End().Key("ms").Raw(fmt::format("{:.6f}", ms));
        if (!ways.empty()) {
          json.Key("ways").BeginObject();
          for (const auto& [way, us] : ways) json.Key(way).Raw(fmt::format("{:.6f}", us / 1000));
          json.End();
        }
        json.End();
      }
      json.End();
    }
    return json.End().Finish();
  }

  ModelArguments model_;
  DeviceArguments device_;
  std::optional<uint64_t> runs_;
  std::string folder_;
  bool profiles_ = false;
  bool json_ = false;

  std::vector<std::pair<const char*, double>> figures_;
  std::vector<StepTime> profile_;
  TensorMap drawn_weights_;
  TensorMap drawn_inputs_;
};

}  // namespace

std::unique_ptr<Command> MakeBenchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace shapewright::cli
