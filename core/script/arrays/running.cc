#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/runtime/executor.h"
#include "core/script/arrays/buffers.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"
#include "core/script/mxnet/runner.h"
#include "core/script/mxnet/session.h"
#include "core/script/mxnet/symbols.h"

namespace shapewright::script {
namespace {

using In = Interpreter;

constexpr uint64_t kStepsPerNodeBound = 1000;
constexpr int64_t kMultiplyAddsPerStep = 500;
constexpr int64_t kBytesPerStep = 64;

// A symbol with its arrays. It is bound at the first forward, which says whether it is training.
class Runnable : public Extension {
 public:
  std::string_view TypeName() const override { return "runnable"; }
  std::string Repr(In& /*in*/) override { return "<runnable>"; }
  Value Attribute(In& /*in*/, const Value& name) override {
    return name.text() == "outputs" ? outputs : Value();
  }
  bool is_callable() const override { return true; }

  Value Call(In& in, Arguments& arguments) override {
    Session& session = Session::Of(in);
    const bool training = arguments.size() > 0 && script::Truth(in, arguments[0]);
    std::optional<Executor>& executor = executors_[training ? 1 : 0];
    in.heap.Spend(steps);
    if (!executor) {
      in.heap.CheckRoom(largest_bytes);
      options.training = training;
      executor = ToSymbol(symbol).Bind(session.options.runner->backend, options);
      arena_bytes_ += executor->arena_bytes();
      in.heap.Hold(*this, arena_bytes_);
    }
    executor->Seed(session.seed, session.forwards++);
    const std::span<const Tensor> results = executor->Forward(inputs);
    for (size_t i = 0; i < results.size(); ++i) {
      Tensor& output = ToTensor(outputs.items()[i].items()[0]);
      assert(output.bytes().size() == results[i].bytes().size());
      std::ranges::copy(results[i].bytes(), output.mutable_bytes().begin());
    }
    return Value::None();
  }

  Value symbol;
  Value buffers;  // Keeps the arrays counted.
  BindOptions options;
  TensorMap inputs;
  Value outputs;  // A buffer, a shape and a dtype for each.
  uint64_t steps = 0;
  uint64_t largest_bytes = 0;

 private:
  std::array<std::optional<Executor>, 2> executors_;
  size_t arena_bytes_ = 0;
};

Ints SizesOf(const Graph& graph, const Inference& inference, ValueId value) {
  const auto shape = inference.ShapeOf(value);
  if (!shape || !AllConstant(*shape)) {
    Raise("MXNetError", "cannot bind, since the shape of `{}` is open", {graph.NameOf(value)});
  }
  return ToInts(*shape);
}

void Weigh(const Graph& graph, const Inference& inference, Runnable& runnable) {
  const auto add_steps = [&](uint64_t steps) {
    runnable.steps = std::min<uint64_t>(runnable.steps + steps, uint64_t{1} << 60);
  };
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    if (graph.node(graph.ProducerOf(value)).is_variable()) continue;
    const uint64_t bytes = ByteSize(inference.TypeOf(value).value_or(DType::kFloat32),
                                    SizesOf(graph, inference, value));
    runnable.largest_bytes = std::max(runnable.largest_bytes, bytes);
    add_steps(1 + bytes / kBytesPerStep);
  }
  for (NodeId node = 0; node < graph.nodes().size(); ++node) {
    const Dim work = inference.MultiplyAdds(graph, node).value_or(0);
    add_steps(work.is_constant() ? work.value() / kMultiplyAddsPerStep : 0);
  }
}

// The second argument lists a name, a buffer and a shape for each variable.
Value Prepare(In& in, Arguments& a) {
  Graph graph = GraphOf(in, ToSymbol(a[0]));
  in.heap.Spend(kStepsPerNodeBound * graph.nodes().size());
  Value value = NewExtension<Runnable>(in.heap);
  auto& runnable = value.as<Runnable>();
  runnable.symbol = a[0];
  runnable.buffers = a[1];
  Given& given = runnable.options.given;
  for (const Value& entry : Collect(in, a[1])) {
    const auto field = [&](int64_t index) { return GetItem(in, entry, Value::Int(index)); };
    const std::string name = ToText(field(0));
    Ints shape;
    for (const Value& size : Collect(in, field(2))) shape.push_back(ToInt(size));
    const Tensor tensor = ToTensor(field(1));
    if (ByteSize(tensor.dtype(), shape) != tensor.bytes().size()) RaiseValueError("a wrong shape");
    given.shapes.emplace_back(name, ToShapeSpec(shape));
    given.dtypes.emplace_back(name, tensor.dtype());
    runnable.inputs[name] = tensor.Reshaped(shape);
  }
  for (const VariableUse& variable : ListVariables(graph)) {
    if (variable.role < Role::kLearned) continue;
    runnable.options.weights.insert(runnable.inputs.extract(graph.NameOf(variable.value)));
  }
  const Inference inference = InferOrStop(in, graph, given);
  Weigh(graph, inference, runnable);
  Values outputs;
  for (const ValueId output : graph.outputs) {
    const Ints shape = SizesOf(graph, inference, output);
    const DType dtype = inference.TypeOf(output).value_or(DType::kFloat32);
    outputs.push_back(in.heap.NewTuple(
        {NewBuffer(in.heap, dtype, shape), ValueOf(in, shape), ValueOf(in, dtype)}));
  }
  runnable.outputs = in.heap.NewTuple(std::move(outputs));
  return value;
}

constexpr Native kFunctions[] = {{"_prepare", "symbol arrays", Prepare}};

}  // namespace

Natives RunningFunctions() { return kFunctions; }

}  // namespace shapewright::script
