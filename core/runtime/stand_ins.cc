#include "core/runtime/stand_ins.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/plan/analysis.h"
#include "core/plan/lower.h"
#include "core/primitives/elements.h"
#include "core/runtime/fingerprint.h"
#include "core/runtime/moments.h"

namespace shapewright {
namespace {

StandIn Around(double mean, double variance) {
  const double reach = std::sqrt(3 * variance);
  return {mean - reach, mean + reach};
}

Moments MomentsOf(const StandIn& stand_in) {
  const double width = stand_in.high - stand_in.low;
  return {stand_in.low + width / 2, width * width / 12};
}

StandIn UsualStandIn(Typical typical, DType dtype) {
  if (dtype == DType::kBool) return {0, 2, true};
  // Small enough to be a class, and to be summed without wrapping.
  if (!IsFloat(dtype) || typical == Typical::kIndex) return {0, 10, true};
  if (typical == Typical::kScale) return {0.8, 1.2};
  if (typical == Typical::kOffset) return {-0.1, 0.1};
  return Around(0, 1);
}

bool PassesElementsOn(const Primitive& primitive) {
  return IsRearrangement(primitive) || Is<prim::Copy>(primitive);
}

class StandInChooser {
 public:
  StandInChooser(const Graph& graph, const std::vector<bool>& learned, const Program& program)
      : program_(program),
        learned_(learned),
        typical_(graph.value_count()),
        is_weight_(program.instructions.size()),
        moments_(program.instructions.size()),
        wanted_(program.instructions.size()) {
    for (const VariableUse& use : ListVariables(graph)) typical_[use.value] = use.typical;
  }

  std::unordered_map<ValueId, StandIn> Choose() {
    for (InstructionId id = 0; id < wanted_.size(); ++id) Estimate(id);
    std::unordered_map<ValueId, StandIn> stand_ins;
    for (auto id = static_cast<InstructionId>(wanted_.size()); id-- > 0;) {
      const Instruction& instruction = program_.instructions[id];
      if (const auto* variable = std::get_if<prim::Variable>(&instruction.primitive)) {
        const bool can_follow =
            wanted_[id] && (wanted_[id]->is_whole || IsFloat(instruction.dtype));
        stand_ins[variable->id] =
            can_follow ? *wanted_[id] : UsualStandIn(typical_[variable->id], instruction.dtype);
      } else if (wanted_[id] && PassesElementsOn(instruction.primitive)) {
        for (const InstructionId input : instruction.inputs) Want(input, *wanted_[id]);
      }
    }
    return stand_ins;
  }

 private:
  // The narrowest wish wins: an index has to suit every table that it reads.
  void Want(InstructionId id, const StandIn& stand_in) {
    if (!wanted_[id] || stand_in.high < wanted_[id]->high) wanted_[id] = stand_in;
    moments_[id] = MomentsOf(*wanted_[id]);
  }

  void Estimate(InstructionId id) {
    const Instruction& instruction = program_.instructions[id];
    if (const auto* variable = std::get_if<prim::Variable>(&instruction.primitive)) {
      is_weight_[id] = learned_[variable->id];
      moments_[id] = MomentsOf(UsualStandIn(typical_[variable->id], instruction.dtype));
      return;
    }
    is_weight_[id] = PassesElementsOn(instruction.primitive) && is_weight_[instruction.inputs[0]];
    StateWishes(instruction);
    SmallVector<Moments, 4> inputs;
    for (const InstructionId input : instruction.inputs) inputs.push_back(moments_[input]);
    moments_[id] = EstimateMoments(program_, instruction, inputs);
  }

  void StateWishes(const Instruction& reader) {
    const InstructionIds& inputs = reader.inputs;
    if (Is<prim::Convolution, prim::MatMul, prim::Recurrence>(reader.primitive)) {
      if (!is_weight_[inputs[1]]) return;
      const double gain = FanIn(program_, reader) * moments_[inputs[0]].mean_square();
      Want(inputs[1], Around(0, gain > 0 ? std::clamp(1 / gain, 1e-20, 1e4) : 1));
    } else if (const auto* gather = std::get_if<prim::Gather>(&reader.primitive)) {
      Want(inputs[1], {0, CountOf(program_.instructions[inputs[0]].shape[gather->axis]), true});
    } else if (SoleOperation(reader) == ScalarOp::kSubtract &&
               Is<prim::Variable>(program_.instructions[inputs[0]].primitive)) {
      // A network that starts with `data - 127.5` expects pixels.
      const std::optional<Scalar> centre = NumberOf(program_, inputs[1]);
      if (centre && centre->real > 1 && centre->real < 256) Want(inputs[0], {0, 2 * centre->real});
    }
  }

  const Program& program_;
  const std::vector<bool>& learned_;
  std::vector<Typical> typical_;
  std::vector<bool> is_weight_;
  std::vector<Moments> moments_;
  std::vector<std::optional<StandIn>> wanted_;
};

// Rounds to eight significant bits, so that the last digits of each target's exp and pow are lost.
float Coarsen(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return static_cast<float>(std::ldexp(std::round(fraction * 256) / 256, exponent));
}

// Evenly from [0, 1), by 16 bits: a large model has 1e8 weights to draw, four from each word.
void FillWithFractions(uint64_t& counter, std::span<float> fractions) {
  for (size_t at = 0; at < fractions.size(); at += 4) {
    const uint64_t word = Scramble(counter += 0x9E3779B97F4A7C15);
    for (int i = 0; i < 4; ++i) {
      fractions[at + i] = static_cast<float>(static_cast<uint16_t>(word >> (16 * i))) * 0x1p-16F;
    }
  }
}

}  // namespace

std::vector<bool> FindLearnedValues(const Graph& graph) {
  std::vector<bool> learned(graph.value_count(), true);
  for (const ValueId output : graph.outputs) learned[output] = false;
  for (auto id = static_cast<NodeId>(graph.nodes().size()); id-- > 0;) {
    const Node& node = graph.node(id);
    const auto outputs = learned.begin() + node.first_output;
    const std::vector<InputSlot>& slots = node.operation->inputs;
    // A layer reads data even where its result is another's weight, as in a Siamese tracker.
    const bool is_layer = std::ranges::any_of(
        slots, [](const InputSlot& slot) { return slot.role >= Role::kLearned; });
    if (!is_layer && std::all_of(outputs, outputs + node.output_count(), std::identity())) continue;
    for (size_t slot = 0; slot < node.inputs.size(); ++slot) {
      if (slot >= slots.size() || slots[slot].role < Role::kLearned) {
        learned[node.inputs[slot]] = false;
      }
    }
  }
  for (const VariableUse& use : ListVariables(graph)) {
    if (use.role >= Role::kLearned) learned[use.value] = true;
  }
  return learned;
}

std::unordered_map<ValueId, StandIn> ChooseStandIns(const Graph& graph,
                                                    const std::vector<bool>& learned,
                                                    const Program& program) {
  return StandInChooser(graph, learned, program).Choose();
}

Tensor Draw(const StandIn& stand_in, const TensorInfo& info, uint64_t seed) {
  Tensor tensor = Tensor::Uninitialized(info.dtype, info.shape);
  std::byte* const elements = tensor.mutable_bytes().data();
  uint64_t counter = Fingerprint().Add(seed).Add(std::as_bytes(std::span(info.name))).word();
  const float low = Coarsen(stand_in.low);
  const float width = stand_in.is_whole ? static_cast<float>(stand_in.high - stand_in.low)
                                        : Coarsen(stand_in.high - stand_in.low);
  std::array<float, 256> block{};
  for (size_t at = 0; at < tensor.size(); at += block.size()) {
    FillWithFractions(counter, block);
    // The product is exact, so it does not matter whether the compiler fuses it with the sum.
    for (float& value : block) value = low + value * width;
    if (stand_in.is_whole) {
      for (float& value : block) value = std::floor(value);
    }
    ConvertElements({DType::kFloat32, block.data()},
                    {info.dtype, elements + at * SizeOf(info.dtype)},
                    static_cast<ptrdiff_t>(std::min(block.size(), tensor.size() - at)));
  }
  return tensor;
}

TensorMap DrawWeights(const Graph& graph, const Inference& inference, const Lowerings& lowerings,
                      uint64_t seed) {
  const std::vector<bool> learned = FindLearnedValues(graph);
  std::unordered_map<ValueId, StandIn> stand_ins;
  try {
    stand_ins = ChooseStandIns(graph, learned, Lower(graph, inference, lowerings, false));
  } catch (const Error&) {
    // A graph that cannot run still has weights, which their own shapes then have to scale.
  }
  TensorMap weights;
  for (const VariableUse& use : ListVariables(graph)) {
    if (!learned[use.value]) continue;
    const std::optional<std::span<const Dim>> shape = inference.ShapeOf(use.value);
    const std::optional<DType> dtype = inference.TypeOf(use.value);
    const std::string name = graph.NameOf(use.value);
    if (!shape || !dtype || !AllConstant(*shape)) {
      throw Error("open-shape",
                  "the weight `" + name + "` cannot be drawn while its shape is open");
    }
    const bool has_fan_in = use.typical == Typical::kWeight && IsFloat(*dtype) && shape->size() > 1;
    const StandIn by_shape = has_fan_in ? Around(0, 2 / std::max(CountOf(shape->subspan(1)), 1.0))
                                        : UsualStandIn(use.typical, *dtype);
    const StandIn& stand_in = stand_ins.emplace(use.value, by_shape).first->second;
    weights.emplace(name, Draw(stand_in, {name, ToInts(*shape), *dtype}, seed));
  }
  return weights;
}

}  // namespace shapewright
