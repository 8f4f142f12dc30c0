// Devices, networks and executors. Work runs without the GIL, under a lock of its own.

#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "core/infer/explain/explain.h"
#include "core/ops/mxnet/dialect.h"
#include "core/ops/mxnet/remedies.h"
#include "core/runtime/network.h"
#include "kernels/cpu/cpu_backend.h"
#include "native/cuda/cuda_backend.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/device.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

// One sequence for the process, which only forwards that draw move on.
std::atomic<uint64_t> seed;
std::atomic<uint32_t> draws;

Device Forever(std::shared_ptr<Backend> backend, std::shared_ptr<std::recursive_mutex> mutex) {
  // A forked process must not join threads that it lacks, and the driver may be gone at exit.
  static auto& kept = *new std::vector<std::shared_ptr<Backend>>;
  kept.push_back(backend);
  return {std::move(backend), std::move(mutex)};
}

// Nobody waits for the lock while holding the GIL, which its holder needs to free an array.
class Working {
 public:
  explicit Working(std::recursive_mutex& mutex) : lock_(mutex) {}

 private:
  nb::gil_scoped_release release_;
  std::scoped_lock<std::recursive_mutex> lock_;
};

std::span<const Tensor> Forward(Executor& executor, const TensorMap& inputs) {
  if (executor.Draws()) executor.Seed(seed, draws++);
  return executor.Forward(inputs);
}

nb::list ToArrays(std::span<const Tensor> tensors) {
  nb::list arrays;
  for (const Tensor& tensor : tensors) arrays.append(ToNumpy(tensor));
  return arrays;
}

std::shared_ptr<const Graph> GraphToRun(const Symbol& symbol) {
  auto graph = std::make_shared<const Graph>(GraphOf(symbol));
  for (const Node& node : graph->nodes()) {
    if (node.operation->op != "Custom") continue;
    const std::string* const op_type = FindAttribute(node.operation->attributes, "op_type");
    throw Error("not-supported",
                fmt::format("`{}` is the Custom operator `{}`, whose code cannot be run", node.name,
                            op_type != nullptr ? *op_type : ""),
                node.location());
  }
  return graph;
}

// An executor with the arrays that it reads.
class Bound {
 public:
  Bound(std::shared_ptr<std::recursive_mutex> mutex, Executor executor, TensorMap inputs)
      : mutex_(std::move(mutex)), executor_(std::move(executor)), inputs_(std::move(inputs)) {
    for (Tensor& output : executor_->runner().outputs)
      std::ranges::fill(output.mutable_bytes(), std::byte{});
  }
  Bound(const Bound&) = delete;
  ~Bound() {
    const Working working(*mutex_);
    executor_.reset();
  }

  // With stages, each forward gives new arrays, and these empty ones only stand in until then.
  nb::list outputs() {
    if (!executor_->has_stages()) return ToArrays(executor_->runner().outputs);
    std::vector<Tensor> stand_ins;
    for (TensorInfo info : executor_->outputs()) {
      std::ranges::replace(info.shape, -1, 0);
      stand_ins.emplace_back(info.dtype, info.shape);
    }
    return ToArrays(stand_ins);
  }
  size_t arena_bytes() const { return executor_->arena_bytes(); }
  // Gives the outputs that are new arrays.
  nb::list Run() {
    std::vector<Tensor> fresh;
    {
      const Working working(*mutex_);
      const std::span<const Tensor> results = Forward(*executor_, inputs_);
      if (executor_->has_stages()) fresh.assign(results.begin(), results.end());
    }
    return ToArrays(fresh);
  }

 private:
  std::shared_ptr<std::recursive_mutex> mutex_;
  std::optional<Executor> executor_;
  TensorMap inputs_;
};

class Runnable {
 public:
  Runnable(const Symbol& symbol, const Device& device, const std::map<std::string, Tensor>& weights,
           std::vector<std::string> inputs, bool training)
      : mutex_(device.mutex ? device.mutex : std::make_shared<std::recursive_mutex>()),
        graph_(GraphToRun(symbol)),
        options_{.weights = {weights.begin(), weights.end()}, .training = training},
        input_names_(std::move(inputs)),
        network_(std::in_place, graph_, mxnet::OperatorLowerings(), device.backend, options_) {}
  Runnable(const Runnable&) = delete;
  ~Runnable() {
    const Working working(*mutex_);
    last_.reset();
    network_.reset();
  }

  Bound* Bind(const std::vector<Array>& arrays) {
    const TensorMap inputs = Named(arrays);
    const Working working(*mutex_);
    return new Bound(mutex_, BindTo(inputs), inputs);
  }

  // Gives new arrays. With `keeps`, the memory to run in stays for the next call.
  nb::list Run(const std::vector<Array>& arrays, bool keeps) {
    const TensorMap inputs = Named(arrays);
    std::vector<Tensor> outputs;
    {
      const Working working(*mutex_);
      if (!last_ || !Fits(inputs)) {
        last_.reset();
        last_.emplace(BindTo(inputs));
        last_inputs_.clear();
        for (const auto& [name, input] : inputs)
          last_inputs_.emplace_back(input.shape(), input.dtype());
      }
      for (const Tensor& output : Forward(*last_, inputs))
        outputs.push_back(keeps ? output.Clone() : output);
      if (!keeps) last_.reset();
    }
    return ToArrays(outputs);
  }

 private:
  TensorMap Named(const std::vector<Array>& arrays) const {
    if (arrays.size() != input_names_.size()) throw nb::value_error("an input is missing");
    TensorMap inputs;
    for (size_t i = 0; i < arrays.size(); ++i) inputs[input_names_[i]] = ToTensor(arrays[i]);
    return inputs;
  }

  bool Fits(const TensorMap& inputs) const {
    return std::ranges::equal(inputs, last_inputs_, [](const auto& input, const auto& last) {
      return input.second.shape() == last.first && input.second.dtype() == last.second;
    });
  }

  Executor BindTo(const TensorMap& inputs) {
    Given given;
    for (const auto& [name, input] : inputs) {
      given.shapes.emplace_back(name, ToShapeSpec(input.shape()));
      given.dtypes.emplace_back(name, input.dtype());
    }
    try {
      return network_->Bind(given);
    } catch (const Conflict&) {
      given.params = &options_.weights;
      ThrowIfConflict(Diagnose(*graph_, given, mxnet::OperatorRemedies()));  // With its causes.
      throw;
    }
  }

  std::shared_ptr<std::recursive_mutex> mutex_;
  std::shared_ptr<const Graph> graph_;
  BindOptions options_;
  std::vector<std::string> input_names_;
  std::optional<Network> network_;
  std::optional<Executor> last_;
  std::vector<std::pair<Ints, DType>> last_inputs_;
};

}  // namespace

void BindRunning(nb::module_& module) {
  nb::enum_<Precision>(module, "Precision")
      .value("fp32", Precision::kFloat32)
      .value("tf32", Precision::kTf32)
      .value("fp16", Precision::kFloat16)
      .value("bf16", Precision::kBfloat16);
  const nb::class_<Device> opaque(module, "Device");
  module.def("open_cpu", [](int threads) { return Forever(MakeCpuBackend(threads), nullptr); });
  module.def("open_gpu", [](int index, Precision precision, bool tunes) {
    CudaOptions options = {.device = index, .precision = precision};
    if (!tunes) options.tunes_after = 0;
    options.captures = tunes;
    return Forever(MakeCudaBackend(options), std::make_shared<std::recursive_mutex>());
  });
  module.def("count_gpus", CountGpus);
  module.def("seed", [](uint64_t number) {
    seed = number;
    draws = 0;
  });

  nb::class_<Tensor>(module, "Weight")
      .def("__init__", [](Tensor* self, const Array& array) { new (self) Tensor(ToTensor(array)); })
      .def("note_write", [](Tensor& self) { self.mutable_bytes(); });
  nb::class_<Bound>(module, "Executor")
      .def("outputs", &Bound::outputs)
      .def("arena_bytes", &Bound::arena_bytes)
      .def("run", &Bound::Run);
  nb::class_<Runnable>(module, "Network")
      .def(nb::init<const Symbol&, const Device&, const std::map<std::string, Tensor>&,
                    std::vector<std::string>, bool>())
      .def("bind", &Runnable::Bind)
      .def("run", &Runnable::Run);
}

}  // namespace shapewright::python
