#include "core/runtime/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/plan/lower.h"
#include "core/plan/plan.h"
#include "core/runtime/binding.h"
#include "core/runtime/later_stages.h"

namespace shapewright {
namespace {

bool HasOpenDim(const Instruction& instruction) {
  if (const auto* sizes = std::get_if<prim::Sizes>(&instruction.primitive)) {
    return !AllConstant(sizes->dims);
  }
  const auto* slice = std::get_if<prim::Slice>(&instruction.primitive);
  return !AllConstant(instruction.shape) || (slice != nullptr && !slice->begin.is_constant());
}

[[noreturn]] void ThrowOpenShape(const Graph& graph, const Instruction& instruction) {
  const auto* variable = std::get_if<prim::Variable>(&instruction.primitive);
  const Node& node = graph.node(variable ? graph.ProducerOf(variable->id) : instruction.node);
  throw Error("open-shape",
              variable
                  ? fmt::format("`{}` has the shape {}, but running needs a number for each dim",
                                node.name, ToString(instruction.shape))
                  : fmt::format("`{}` depends on a size that has no number", node.name),
              node.location());
}

// A variable is what the caller can do something about, so these come first.
void CheckVariablesAreSettled(const Graph& graph, const Program& program) {
  for (const Instruction& instruction : program.instructions) {
    if (Is<prim::Variable>(instruction.primitive) && HasOpenDim(instruction))
      ThrowOpenShape(graph, instruction);
  }
}

void CheckShapesAreSettled(const Graph& graph, const Program& program) {
  const auto open = std::ranges::find_if(program.instructions, HasOpenDim);
  if (open != program.instructions.end()) ThrowOpenShape(graph, *open);
}

std::vector<TensorInfo> DescribeOutputs(const Graph& graph, const Program& program) {
  std::vector<TensorInfo> outputs;
  for (const ValueId value : graph.outputs) {
    const Instruction& output = program.instructions[program.outputs[outputs.size()]];
    TensorInfo& info = outputs.emplace_back(graph.NameOf(value), Ints(), output.dtype);
    for (const Dim dim : output.shape) info.shape.push_back(dim.is_constant() ? dim.value() : -1);
  }
  return outputs;
}

void CheckWeight(const TensorInfo& needed, const Tensor& weight) {
  if (weight.shape() == needed.shape && weight.dtype() == needed.dtype) return;
  throw Error("bad-weights",
              fmt::format("the weight `{}` is {} {}, but the network needs {} {}", needed.name,
                          NameOf(weight.dtype()), ToString(weight.shape()), NameOf(needed.dtype),
                          ToString(needed.shape)));
}

[[noreturn]] void ThrowMissingWeights(const std::vector<std::string_view>& names) {
  const std::string others = fmt::format(" and {} more are", names.size() - 1);
  throw Error("missing-weights",
              fmt::format("the weight `{}`{} missing; give weights, or a seed to draw them from",
                          names[0], names.size() > 1 ? others : " is"));
}

bool SameGiven(const Given& a, const Given& b) {
  return a.shapes == b.shapes && a.dtypes == b.dtypes && a.sizes == b.sizes;
}

}  // namespace

struct Network::State {
  // All that executors of the same shapes share.
  struct Planned {
    Given given;
    uint32_t stage = 0;
    std::shared_ptr<Binding> binding{};
    std::vector<TensorInfo> outputs{};       // These two are of stage 0.
    std::shared_ptr<const Stages> stages{};  // Null where there is only that.
  };

  const Planned& Find(const Given& given, uint32_t stage,
                      const std::function<void(Planned&)>& make);
  Inference InferFrom(const Graph& graph, Given given) const;
  void PlanFirstStage(Planned& planned);
  Executor BindLaterStage(const Stages& stages, uint32_t stage, const Given& given, bool is_empty);
  std::shared_ptr<Binding> MakeBinding(Program program, BoundVariables variables) const;
  void MarkWeights(const Given& given, Program& program) const;
  BoundVariables BindVariables(const Program& program);
  Weight WeightFor(const TensorInfo& info, const StandIn* stand_in);

  const Graph& graph() const { return *context->graph; }
  std::string NameOf(const prim::Variable& variable) const { return graph().NameOf(variable.id); }

  std::shared_ptr<BindContext> context;
  const Lowerings& lowerings;
  BindOptions options;
  std::vector<bool> learned;
  std::map<std::string, Weight, std::less<>> weights{};  // Given, or the latest drawn.
  uint64_t weights_so_far = 0;
  std::list<Planned> recent{};  // The latest first.
};

const Network::State::Planned& Network::State::Find(const Given& given, uint32_t stage,
                                                    const std::function<void(Planned&)>& make) {
  const auto known = std::ranges::find_if(recent, [&](const Planned& planned) {
    return planned.stage == stage && SameGiven(planned.given, given);
  });
  if (known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
  } else {
    Planned planned = {given, stage};
    make(planned);
    recent.push_front(std::move(planned));
    if (recent.size() > kCachedPlans) recent.pop_back();
  }
  return recent.front();
}

Inference Network::State::InferFrom(const Graph& graph, Given given) const {
  given.params = &options.weights;
  Inference inference = Infer(graph, given);
  ThrowIfConflict(inference);
  return inference;
}

void Network::State::PlanFirstStage(Planned& planned) {
  const Inference inference = InferFrom(graph(), planned.given);
  Stages stages;
  Program program = Lower(graph(), inference, lowerings, options.training, &stages);
  CheckVariablesAreSettled(graph(), program);
  if (stages.list.empty()) CheckShapesAreSettled(graph(), program);
  MarkWeights(planned.given, program);
  BoundVariables variables = BindVariables(program);
  planned.outputs = DescribeOutputs(graph(), program);
  if (!stages.list.empty()) {
    context->graph = WithDistinctNames(graph(), stages);
    program = LowerStage(graph(), inference, lowerings, options.training, stages, 0);
    CheckShapesAreSettled(graph(), program);
    MarkWeights(planned.given, program);
    planned.stages = std::make_shared<Stages>(std::move(stages));
  }
  planned.binding = MakeBinding(std::move(program), std::move(variables));
}

Executor Network::State::BindLaterStage(const Stages& stages, uint32_t stage, const Given& given,
                                        bool is_empty) {
  const auto make = [&](Planned& planned) {
    std::optional<Graph> with_empty_axes;
    if (is_empty) with_empty_axes.emplace(graph()).shape_mode = ShapeMode::kNumpy;
    const Inference inference = InferFrom(is_empty ? *with_empty_axes : graph(), given);
    Program program = LowerStage(graph(), inference, lowerings, options.training, stages, stage);
    CheckShapesAreSettled(graph(), program);
    MarkWeights(given, program);
    BoundVariables variables = BindVariables(program);
    planned.binding = MakeBinding(std::move(program), std::move(variables));
  };
  return {Find(given, stage, make).binding, {}};
}

std::shared_ptr<Binding> Network::State::MakeBinding(Program program,
                                                     BoundVariables variables) const {
  return std::make_shared<Binding>(context, MakePlan(std::move(program), options.optimize),
                                   std::move(variables));
}

void Network::State::MarkWeights(const Given& given, Program& program) const {
  std::set<std::string_view> named;
  for (const auto& [name, shape] : given.shapes) named.insert(name);
  std::vector<std::string_view> missing;
  for (Instruction& instruction : program.instructions) {
    auto* variable = std::get_if<prim::Variable>(&instruction.primitive);
    if (variable == nullptr) continue;
    const Node& node = graph().node(graph().ProducerOf(variable->id));
    if (!node.is_variable()) continue;  // An earlier stage's result.
    const std::string& name = node.name;
    if (options.weights.contains(name)) {
      variable->is_constant = true;
    } else if (learned[variable->id] && !named.contains(name)) {
      variable->is_constant = true;
      if (!options.seed) missing.push_back(name);
    }
  }
  if (!missing.empty()) ThrowMissingWeights(missing);
}

BoundVariables Network::State::BindVariables(const Program& program) {
  using Use = BoundVariables::Use;
  std::unordered_map<ValueId, StandIn> stand_ins;
  if (options.seed) stand_ins = ChooseStandIns(graph(), learned, program);
  BoundVariables bound;
  for (const Node& node : graph().nodes()) {
    if (node.is_variable()) bound.uses.emplace(node.name, Use::kUnread);
  }
  std::map<std::string, const Instruction*> namesakes;
  for (const Instruction& instruction : program.instructions) {
    const auto* variable = std::get_if<prim::Variable>(&instruction.primitive);
    if (variable == nullptr) continue;
    const TensorInfo info = {NameOf(*variable), ToInts(instruction.shape), instruction.dtype};
    const Instruction& first = *namesakes.emplace(info.name, &instruction).first->second;
    if (first.shape != instruction.shape || first.dtype != instruction.dtype) {
      throw Error("ambiguous-name",
                  fmt::format("two variables are called `{}`, but they differ in shape or dtype",
                              info.name));
    }
    Use& use = bound.uses[info.name];
    if (variable->is_constant) {
      const bool is_drawn = !options.weights.contains(info.name);
      const Weight weight = WeightFor(info, is_drawn ? &stand_ins[variable->id] : nullptr);
      bound.weights.emplace(variable->id, weight);
      if (is_drawn) bound.drawn_weights.emplace(info.name, weight.tensor);
      if (use == Use::kUnread) use = Use::kWeight;
    } else if (std::exchange(use, Use::kInput) != Use::kInput) {
      bound.inputs.push_back(info);
      bound.stand_ins.push_back(stand_ins[variable->id]);
    }
  }
  return bound;
}

Weight Network::State::WeightFor(const TensorInfo& info, const StandIn* stand_in) {
  Weight& weight = weights[info.name];
  if (!weight.tensor || weight.tensor.shape() != info.shape ||
      weight.tensor.dtype() != info.dtype) {
    Tensor tensor = stand_in ? Draw(*stand_in, info, *options.seed) : options.weights[info.name];
    CheckWeight(info, tensor);
    weight = {std::move(tensor), weights_so_far++};
  }
  return weight;
}

Network::Network(std::shared_ptr<const Graph> graph, const Lowerings& lowerings,
                 std::shared_ptr<Backend> backend, BindOptions options) {
  std::erase_if(options.weights, [](const auto& weight) { return !weight.second; });
  std::vector<bool> learned = FindLearnedValues(*graph);
  if (!options.outputs.empty()) {
    // The rest of the graph stays, since it has a say in the shapes and in what is a weight.
    auto tapped = std::make_shared<Graph>(*graph);
    tapped->outputs.clear();
    for (const auto& name : options.outputs) tapped->outputs.push_back(FindValue(*graph, name));
    graph = std::move(tapped);
  }
  auto context = std::make_shared<BindContext>(
      BindContext{std::move(graph), std::move(backend), options.seed});
  state_ = std::make_shared<State>(
      State{std::move(context), lowerings, std::move(options), std::move(learned)});
}

Network::Network(Network&&) noexcept = default;
Network& Network::operator=(Network&&) noexcept = default;
Network::~Network() = default;

Executor Network::Bind() { return Bind(state_->options.given); }

Executor Network::Bind(const Given& given) {
  const State::Planned& first =
      state_->Find(given, 0, [&](State::Planned& planned) { state_->PlanFirstStage(planned); });
  Sequel sequel = {first.outputs};
  if (first.stages) {
    const auto bind = [state = state_, stages = first.stages](uint32_t stage, const Given& measured,
                                                              bool is_empty) {
      return state->BindLaterStage(*stages, stage, measured, is_empty);
    };
    sequel.run = LaterStages{state_->context->graph, first.stages, given, bind};
  }
  return {first.binding, std::move(sequel)};
}

}  // namespace shapewright
