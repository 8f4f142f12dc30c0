#include "core/runtime/executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/runtime/binding.h"

namespace shapewright {
namespace {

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
  State(std::shared_ptr<Binding> shared, Sequel rest);

  void CheckNames(const TensorMap& given) const;
  const Tensor& Resolve(size_t input, const TensorMap& given);
  void RunSequel();

  std::shared_ptr<Binding> binding;
  std::unique_ptr<Runner> runner;
  Sequel sequel;
  std::vector<Tensor> sequel_outputs;
  TensorMap drawn_inputs;
  std::vector<Tensor> held_inputs;  // Kept alive while a forward is under way.
  std::optional<size_t> next_step;  // Of the forward under way.
};

Executor::State::State(std::shared_ptr<Binding> shared, Sequel rest)
    : binding(std::move(shared)),
      runner(binding->context().backend->MakeRunner(*binding)),
      sequel(std::move(rest)),
      held_inputs(binding->variables().inputs.size()) {
  runner->random.seed = binding->context().seed.value_or(0);
}

void Executor::State::RunSequel() {
  TensorMap inputs;
  for (size_t i = 0; i < held_inputs.size(); ++i)
    inputs[binding->variables().inputs[i].name] = held_inputs[i];
  sequel_outputs =
      sequel.run(std::move(inputs), runner->outputs, runner->random.seed, runner->random.round);
  for (size_t i = 0; i < sequel_outputs.size(); ++i)
    sequel.outputs[i].shape = sequel_outputs[i].shape();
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
    CheckInput(info, found->second);
    return found->second;
  }
  const std::optional<uint64_t> seed = binding->context().seed;
  if (!seed) throw Error("missing-input", fmt::format("the input `{}` is missing", info.name));
  if (const auto drawn = drawn_inputs.find(info.name); drawn != drawn_inputs.end()) {
    return drawn->second;
  }
  return drawn_inputs.emplace(info.name, Draw(binding->variables().stand_ins[input], info, *seed))
      .first->second;
}

Executor::Executor(std::shared_ptr<Binding> binding, Sequel sequel)
    : state_(std::make_unique<State>(std::move(binding), std::move(sequel))) {}
Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

std::span<const TensorInfo> Executor::inputs() const { return state_->binding->variables().inputs; }
std::span<const TensorInfo> Executor::outputs() const { return state_->sequel.outputs; }
bool Executor::has_stages() const { return static_cast<bool>(state_->sequel.run); }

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
  for (size_t input = 0; input < state.held_inputs.size(); ++input) {
    state.held_inputs[input] = state.Resolve(input, inputs);
  }
  state.runner->Start(state.held_inputs);
  // An output may be another network's weight, so this write has to show in its version.
  for (Tensor& output : state.runner->outputs) output.mutable_bytes();
  state.next_step = 0;
}

size_t Executor::steps_left() const {
  return state_->next_step ? state_->binding->steps().size() - *state_->next_step : 0;
}

void Executor::RunStep() {
  if (steps_left() == 0) throw Error("no-forward", "no forward has a step left to run");
  state_->runner->RunStep((*state_->next_step)++);
}

std::span<const Tensor> Executor::Finish() {
  if (!state_->next_step) throw Error("no-forward", "no forward has been started");
  Runner& runner = *state_->runner;
  runner.Finish(*std::exchange(state_->next_step, std::nullopt));
  if (has_stages()) state_->RunSequel();
  std::ranges::fill(state_->held_inputs, Tensor());
  ++runner.random.round;
  return has_stages() ? state_->sequel_outputs : runner.outputs;
}

void Executor::Tune() {
  state_->next_step.reset();
  state_->runner->Tune();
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

void Executor::Seed(uint64_t seed, uint32_t round) { state_->runner->random = {seed, round}; }

bool Executor::Draws() const { return has_stages() || state_->binding->plan().Draws(); }

const TensorMap& Executor::drawn_weights() const {
  return state_->binding->variables().drawn_weights;
}
const TensorMap& Executor::drawn_inputs() const { return state_->drawn_inputs; }
size_t Executor::arena_bytes() const {
  return static_cast<size_t>(state_->binding->plan().arena_bytes);
}
Runner& Executor::runner() { return *state_->runner; }

}  // namespace shapewright
