// The module that infers and runs.
#include <emscripten/bind.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/model/binder.h"
#include "core/script/script.h"
#include "kernels/cpu/cpu_backend.h"
#include "wasm/bindings/model.h"

namespace shapewright::wasm {
namespace {

val OpenToRun(val file, val params, const std::string& call) {
  return Open(file, params, call, RunScriptsOn(MakeCpuBackend(1)));
}

val Bind(LoadedModel& loaded, val given, val seed_or_undefined) {
  return Attempt([&] {
    std::optional<uint64_t> seed;
    if (seed_or_undefined.isNumber()) seed = static_cast<uint64_t>(seed_or_undefined.as<double>());
    if (!loaded.binder || loaded.binder_seed != seed) {
      loaded.binder =
          std::make_shared<Binder>(loaded.model, MakeCpuBackend(1), BindOptions{.seed = seed});
      loaded.binder_seed = seed;
    }
    return val(std::make_unique<Executor>(loaded.binder->Bind(GivenFrom(given))));
  });
}

val Describe(std::span<const TensorInfo> tensors) {
  val descriptions = val::array();
  for (const TensorInfo& tensor : tensors) {
    val description = val::object();
    description.set("name", tensor.name);
    description.set("shape", ArrayOf(tensor.shape));
    description.set("dtype", std::string(NameOf(tensor.dtype)));
    descriptions.call<void>("push", description);
  }
  return descriptions;
}

val Inputs(const Executor& executor) { return Describe(executor.inputs()); }
val Outputs(const Executor& executor) { return Describe(executor.outputs()); }

val DrawnWeights(const Executor& executor) {
  val names = val::array();
  for (const auto& [name, tensor] : executor.drawn_weights()) names.call<void>("push", name);
  return names;
}

val Forward(Executor& executor, val inputs, double seed, uint32_t round) {
  return Attempt([&] {
    TensorMap tensors;
    for (const val& input : emscripten::vecFromJSArray<val>(inputs)) {
      tensors.emplace(input["name"].as<std::string>(), TensorFrom(input));
    }
    executor.Seed(static_cast<uint64_t>(seed), round);
    val outputs = val::array();
    for (const Tensor& output : executor.Forward(tensors)) {
      outputs.call<void>("push", BytesOf(output));
    }
    return outputs;
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(run) {
  ExportModel();
  emscripten::class_<Executor>("Executor")
      .function("inputs", &Inputs)
      .function("outputs", &Outputs)
      .function("drawnWeights", &DrawnWeights)
      .function("forward", &Forward);
  emscripten::function("open", &OpenToRun);
  emscripten::function("bind", &Bind);
}

}  // namespace shapewright::wasm
