#include "core/runtime/executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/runtime/binding.h"

namespace shapewright {
namespace {

bool Overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  const std::less<> before;
  return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

void CheckInput(const TensorInfo& bound, const Tensor& given) {
  if (given.shape() != bound.shape) {
    throw Error("bad-input",
                fmt::format("the input `{}` has the shape {}, but was bound as {}", bound.name,
                            ToString(given.shape()), ToString(bound.shape)));
  }
  if (given.dtype() != bound.dtype) {
    throw Error("bad-input", fmt::format("the input `{}` is {}, but was bound as {}", bound.name,
                                         NameOf(given.dtype()), NameOf(bound.dtype)));
  }
}

}  // namespace

struct Executor::State {
  explicit State(std::shared_ptr<Binding> shared);

  void CheckNames(const TensorMap& given) const;
  const Tensor& Resolve(size_t input, const TensorMap& given);
  void Run(const Step& step, const PreparedStep& prepared);

  std::shared_ptr<Binding> binding;
  Tensor arena;
  Tensor scratch;
  std::vector<Tensor> outputs;
  std::vector<TensorInfo> output_infos;
  TensorMap drawn_inputs;
  std::vector<Tensor> staged_inputs;  // Copies of inputs that are also outputs.
  std::vector<Tensor> held_inputs;    // Kept alive while a forward is under way.
  std::vector<std::vector<BufferId>> input_buffers;
  std::vector<const std::byte*> readable;  // By buffer, as is the next.
  std::vector<std::byte*> writable;
  std::vector<const void*> arguments;
  RandomState random;
  std::optional<size_t> next_step;  // Of the forward under way.
};

Executor::State::State(std::shared_ptr<Binding> shared)
    : binding(std::move(shared)),
      arena(AllocateBytes(binding->plan().arena_bytes)),
      scratch(AllocateBytes(static_cast<int64_t>(binding->scratch_bytes()))),
      staged_inputs(binding->variables().inputs.size()),
      held_inputs(staged_inputs.size()),
      input_buffers(staged_inputs.size()),
      writable(binding->plan().buffers.size()),
      random{.seed = binding->context().seed.value_or(0)} {
  const Plan& plan = binding->plan();
  const Graph& graph = *binding->context().graph;
  std::map<std::string_view, size_t> input_positions;
  for (const TensorInfo& input : binding->variables().inputs) {
    input_positions.emplace(input.name, input_positions.size());
  }
  for (BufferId id = 0; id < plan.buffers.size(); ++id) {
    const Buffer& buffer = plan.buffers[id];
    if (buffer.kind == Buffer::Kind::kArena) {
      writable[id] = arena.mutable_bytes().data() + buffer.arena_offset;
    } else if (buffer.kind == Buffer::Kind::kInput) {
      input_buffers[input_positions.at(graph.NameOf(buffer.variable))].push_back(id);
    }
  }
  for (const Operand& output : plan.outputs) {
    output_infos.push_back(
        {graph.NameOf(graph.outputs[outputs.size()]), output.shape, output.dtype});
    outputs.push_back(Tensor::Uninitialized(output.dtype, output.shape));
    writable[output.buffer] = outputs.back().mutable_bytes().data();
  }
  readable.assign(writable.begin(), writable.end());
  for (const Step& step : plan.steps) {
    arguments.resize(std::max(arguments.size(), step.inputs.size()));
  }
}

void Executor::State::CheckNames(const TensorMap& given) const {
  for (const auto& [name, tensor] : given) {
    const auto variable = binding->variables().uses.find(name);
    if (variable == binding->variables().uses.end()) {
      std::vector<std::string_view> known;
      for (const TensorInfo& input : binding->variables().inputs) known.push_back(input.name);
      throw Error("unknown-name",
                  fmt::format("the network has no input `{}`{}", name, DidYouMean(name, known)));
    }
    if (variable->second == BoundVariables::Use::kWeight) {
      throw Error("bad-input", fmt::format("`{}` was bound as a weight, not as an input", name));
    }
  }
}

const Tensor& Executor::State::Resolve(size_t input, const TensorMap& given) {
  const TensorInfo& info = binding->variables().inputs[input];
  if (const auto found = given.find(info.name); found != given.end() && found->second) {
    const Tensor& tensor = found->second;
    CheckInput(info, tensor);
    const auto holds_it = [&](const Tensor& output) {
      return Overlap(output.bytes(), tensor.bytes());
    };
    if (std::ranges::none_of(outputs, holds_it)) return tensor;
    Tensor& staged = staged_inputs[input];
    if (!staged) staged = Tensor::Uninitialized(info.dtype, info.shape);
    std::ranges::copy(tensor.bytes(), staged.mutable_bytes().begin());
    return staged;
  }
  const std::optional<uint64_t> seed = binding->context().seed;
  if (!seed) throw Error("missing-input", fmt::format("the input `{}` is missing", info.name));
  if (const auto drawn = drawn_inputs.find(info.name); drawn != drawn_inputs.end()) {
    return drawn->second;
  }
  return drawn_inputs.emplace(info.name, Draw(binding->variables().stand_ins[input], info, *seed))
      .first->second;
}

void Executor::State::Run(const Step& step, const PreparedStep& prepared) {
  for (size_t position = 0; position < step.inputs.size(); ++position) {
    const Operand& input = step.inputs[position];
    const SharedTensor& constant = prepared.constants[position];
    const std::byte* const buffer = constant ? constant->bytes().data() : readable[input.buffer];
    arguments[position] = buffer != nullptr ? AddressOf(input, buffer) : nullptr;
  }
  prepared.kernel->Run({.inputs = std::span(arguments).first(step.inputs.size()),
                        .output = AddressOf(step.output, writable[step.output.buffer]),
                        .scratch = scratch.mutable_bytes().data(),
                        .random = random});
}

Executor::Executor(std::shared_ptr<Binding> binding)
    : state_(std::make_unique<State>(std::move(binding))) {}
Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

std::span<const TensorInfo> Executor::inputs() const { return state_->binding->variables().inputs; }
std::span<const TensorInfo> Executor::outputs() const { return state_->output_infos; }

std::span<const Tensor> Executor::Forward(const TensorMap& inputs) {
  Start(inputs);
  return Finish();
}

std::span<const Tensor> Executor::Forward(const TensorMap& inputs,
                                          const std::function<void(size_t)>& after_step) {
  Start(inputs);
  for (size_t step = 0; steps_left() > 0; ++step) {
    RunStep();
    if (after_step) after_step(step);
  }
  return Finish();
}

void Executor::Start(const TensorMap& inputs) {
  State& state = *state_;
  state.next_step.reset();
  state.CheckNames(inputs);
  for (size_t input = 0; input < state.input_buffers.size(); ++input) {
    const Tensor& tensor = state.Resolve(input, inputs);
    state.held_inputs[input] = tensor;
    for (const BufferId id : state.input_buffers[input]) state.readable[id] = tensor.bytes().data();
  }
  state.binding->Refresh();
  // An output may be another network's weight, so this write has to show in its version.
  for (Tensor& output : state.outputs) output.mutable_bytes();
  state.next_step = 0;
}

size_t Executor::steps_left() const {
  return state_->next_step ? state_->binding->steps().size() - *state_->next_step : 0;
}

void Executor::RunStep() {
  if (steps_left() == 0) throw Error("no-forward", "no forward has a step left to run");
  const size_t step = (*state_->next_step)++;
  state_->Run(state_->binding->plan().steps[step], state_->binding->steps()[step]);
}

std::span<const Tensor> Executor::Finish() {
  if (!state_->next_step) throw Error("no-forward", "no forward has been started");
  while (steps_left() > 0) RunStep();
  state_->next_step.reset();
  std::ranges::fill(state_->held_inputs, Tensor());
  ++state_->random.round;
  return state_->outputs;
}

std::vector<StepInfo> Executor::Steps() const {
  const Graph& graph = *state_->binding->context().graph;
  std::vector<StepInfo> steps;
  for (const Step& step : state_->binding->plan().steps) {
    steps.push_back(
        {graph.node(step.node).name, std::string(NameOf(step.primitive)), step.output.shape});
  }
  return steps;
}

void Executor::Seed(uint64_t seed, uint32_t round) { state_->random = {seed, round}; }

const TensorMap& Executor::drawn_weights() const {
  return state_->binding->variables().drawn_weights;
}
const TensorMap& Executor::drawn_inputs() const { return state_->drawn_inputs; }
size_t Executor::arena_bytes() const { return state_->arena.size(); }

}  // namespace shapewright
