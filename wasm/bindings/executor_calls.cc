// The calls that run networks and handle arrays.
#include <fmt/format.h>

#include <span>
#include <utility>

#include "core/formats/json_writer.h"
#include "core/formats/npy.h"
#include "core/model/binder.h"
#include "core/model/largest_batch.h"
#include "core/primitives/elements.h"
#include "core/script/script.h"
#include "kernels/cpu/cpu_backend.h"
#include "wasm/bindings/held_model.h"

namespace shapewright::wasm {
namespace {

struct HeldExecutor : Held {
  explicit HeldExecutor(Executor executor) : executor(std::move(executor)) {}
  Executor executor;
};

Executor& TakeExecutor() { return static_cast<HeldExecutor&>(TakeHeld()).executor; }

void WriteInfo(JsonWriter& json, const TensorInfo& info) {
  json.BeginObject().Key("name").String(info.name).Key("shape").BeginArray();
  for (const int64_t dim : info.shape) json.Integer(dim);
  json.End().Key("dtype").String(NameOf(info.dtype)).End();
}

void WriteInfos(JsonWriter& json, std::string_view key, std::span<const TensorInfo> infos) {
  json.Key(key).BeginArray();
  for (const TensorInfo& info : infos) WriteInfo(json, info);
  json.End();
}

// Ahead of the bind, which would spend long on drawing weights before it ran out of memory.
void CheckMemory(const Model& model, const Built& built, int64_t limit) {
  const std::optional<int64_t> bytes = BytesToRun(model.AnalyzePlainly(built));
  if (!bytes || *bytes <= limit) return;
  throw Error("limit-exceeded",
              fmt::format("running at these sizes takes {} MiB, and the limit is {} MiB",
                          ((*bytes - 1) >> 20) + 1, limit >> 20));
}

}  // namespace

SHAPEWRIGHT_CALL(LetScriptsRun) {
  SharedRunner() = RunScriptsOn(MakeCpuBackend(1));
  return 0;
}

SHAPEWRIGHT_CALL(Bind) {
  HeldModel& held = TakeModel();
  const Built built = held.model.Build(TakeGiven());
  BindOptions options = {.seed = TakeOptionalInteger()};
  for (int64_t left = TakeInteger(); left > 0; --left) options.outputs.push_back(TakeText());
  if (held.memory_limit) CheckMemory(held.model, built, *held.memory_limit);
  if (!held.binder || held.binder_seed != options.seed || held.binder_outputs != options.outputs) {
    held.binder = std::make_shared<Binder>(held.model, MakeCpuBackend(1), options);
    held.binder_seed = options.seed;
    held.binder_outputs = options.outputs;
  }
  return Hold(std::make_unique<HeldExecutor>(held.binder->Bind(built)));
}

SHAPEWRIGHT_CALL(Describe) {
  const Executor& executor = TakeExecutor();
  JsonWriter json;
  WriteInfos(json.BeginObject(), "inputs", executor.inputs());
  WriteInfos(json, "outputs", executor.outputs());
  json.Key("drawnWeights").BeginArray();
  for (const auto& [name, tensor] : executor.drawn_weights()) json.String(name);
  json.End().Key("steps").BeginArray();
  for (const StepInfo& step : executor.Steps()) json.String(step.node);
  Give(json.End().End().Finish());
  return 0;
}

SHAPEWRIGHT_CALL(Start) {
  Executor& executor = TakeExecutor();
  const auto seed = static_cast<uint64_t>(TakeInteger());
  executor.Seed(seed, static_cast<uint32_t>(TakeInteger()));
  TensorMap inputs;
  for (int64_t left = TakeInteger(); left > 0; --left) {
    std::string name = TakeText();
    inputs.emplace(std::move(name), TakeTensor());
  }
  executor.Start(inputs);
  return 0;
}

SHAPEWRIGHT_CALL(Step) {
  TakeExecutor().RunStep();
  return 0;
}

SHAPEWRIGHT_CALL(Finish) {
  for (const Tensor& output : TakeExecutor().Finish()) Give(CharsOf(output));
  return 0;
}

SHAPEWRIGHT_CALL(ReadNpy) {
  const File file = TakeFile();
  const Tensor tensor = ReadNpy(file);
  JsonWriter json;
  WriteInfo(json, {file.name, tensor.shape(), tensor.dtype()});
  Give(json.Finish());
  Give(CharsOf(tensor));
  return 0;
}

SHAPEWRIGHT_CALL(Convert) {
  const Tensor tensor = TakeTensor();
  Give(CharsOf(Converted(tensor, DTypeNamed(TakeText()).value())));
  return 0;
}

}  // namespace shapewright::wasm
