#include <optional>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "core/plan/analysis.h"
#include "core/plan/passes.h"
#include "core/plan/rewriter.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

// An elementwise step after a product: `op` of the result so far and `operand`.
struct Link {
  ScalarOp op;
  InstructionId operand;
};

// A convolution or a matmul, and what it takes in.
struct Chain {
  InstructionId product = kNoInstruction;
  std::vector<Link> affine{};  // Per-channel sums and products, in order.
  InstructionId residual = kNoInstruction;
  InstructionId slopes = kNoInstruction;
  Epilogue epilogue{};  // Only its activation.
};

size_t ChannelAxis(const Instruction& product) {
  return Is<prim::Convolution>(product.primitive) ? 1 : product.shape.size() - 1;
}

class ChainFinder {
 public:
  explicit ChainFinder(const Program& program)
      : program_(program),
        constant_(FindConstants(program)),
        readers_(FindSoleReaders(program)),
        taken_(program.instructions.size()) {}

  // Each by its last instruction.
  std::unordered_map<InstructionId, Chain> FindAll() {
    std::unordered_map<InstructionId, Chain> chains;
    for (InstructionId id = 0; id < program_.instructions.size(); ++id) {
      const Instruction& product = program_.instructions[id];
      if (!Is<prim::Convolution, prim::MatMul>(product.primitive)) continue;
      if (!IsFloat(product.dtype) || constant_[id]) continue;
      Chain chain{.product = id};
      InstructionId last = id;
      for (; Extend(chain, last); last = readers_[last]) {
        taken_[last] = taken_[readers_[last]] = true;
      }
      if (last != id) chains.emplace(last, std::move(chain));
    }
    return chains;
  }

  bool IsInChain(InstructionId id) const { return taken_[id]; }

 private:
  bool Extend(Chain& chain, InstructionId last) const {
    const InstructionId next = readers_[last];
    if (next == kNoInstruction || taken_[next]) return false;
    const Instruction& reader = program_.instructions[next];
    const std::optional<ScalarOp> op = SoleOperation(reader);
    if (!op || ArityOf(*op) != 2 || reader.inputs[0] == reader.inputs[1]) return false;
    if (reader.shape != program_.instructions[last].shape) return false;

    const bool comes_first = reader.inputs[0] == last;
    const bool commutes = op == ScalarOp::kAdd || op == ScalarOp::kMultiply ||
                          op == ScalarOp::kMaximum || op == ScalarOp::kMinimum;
    if (!comes_first && !commutes) return false;
    const Link link = {*op, BeforeBroadcast(program_, reader.inputs[comes_first ? 1 : 0])};
    return TakeAffine(chain, link) || TakeResidual(chain, link) || TakeActivation(chain, link);
  }

  bool TakeAffine(Chain& chain, Link link) const {
    if (chain.epilogue.activation != Epilogue::Activation::kNone) return false;
    if (!IsPerChannel(chain, link.operand)) return false;
    if (link.op == ScalarOp::kMultiply || link.op == ScalarOp::kDivide) {
      const InstructionId weight = program_.instructions[chain.product].inputs[1];
      if (!constant_[weight] || !constant_[link.operand]) return false;
      if (chain.residual != kNoInstruction) return false;
    } else if (link.op != ScalarOp::kAdd && link.op != ScalarOp::kSubtract) {
      return false;
    }
    chain.affine.push_back(link);
    return true;
  }

  bool TakeResidual(Chain& chain, Link link) const {
    if (link.op != ScalarOp::kAdd || chain.residual != kNoInstruction ||
        chain.epilogue.activation != Epilogue::Activation::kNone ||
        program_.instructions[link.operand].shape != program_.instructions[chain.product].shape) {
      return false;
    }
    chain.residual = link.operand;
    return true;
  }

  bool TakeActivation(Chain& chain, Link link) const {
    Epilogue& epilogue = chain.epilogue;
    if (link.op == ScalarOp::kLeaky) {
      if (epilogue.activation != Epilogue::Activation::kNone) return false;
      if (!IsPerChannel(chain, link.operand)) return false;
      epilogue.activation = Epilogue::Activation::kLeaky;
      chain.slopes = link.operand;
      return true;
    }
    if (link.op != ScalarOp::kMaximum && link.op != ScalarOp::kMinimum) return false;
    const std::optional<Scalar> bound = NumberOf(program_, link.operand);
    if (!bound || epilogue.activation == Epilogue::Activation::kLeaky) return false;
    // A bound outside the range so far would make the order of the two clips matter.
    if (!(epilogue.low <= bound->real && bound->real <= epilogue.high)) return false;
    (link.op == ScalarOp::kMaximum ? epilogue.low : epilogue.high) = bound->real;
    epilogue.activation = Epilogue::Activation::kClip;
    return true;
  }

  bool IsPerChannel(const Chain& chain, InstructionId operand) const {
    const Instruction& product = program_.instructions[chain.product];
    const Dims& shape = program_.instructions[operand].shape;
    const size_t missing_axes = product.shape.size() - shape.size();
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != 1 && axis + missing_axes != ChannelAxis(product)) return false;
    }
    return true;
  }

  const Program& program_;
  const std::vector<bool> constant_;
  const std::vector<InstructionId> readers_;
  std::vector<bool> taken_;
};

// The weight that gives each channel of the product times its element of `scale`.
Value ScaleWeight(const Primitive& product, Value weight, Value scale) {
  const auto* convolution = std::get_if<prim::Convolution>(&product);
  if (convolution == nullptr) return weight * scale;
  if (!convolution->transposed) return weight * AlongAxis(scale, 0, weight.rank());
  const int64_t groups = convolution->groups;
  const Dims shape = weight.shape();
  const Value grouped =
      Reshape(weight, {groups, FloorDiv(shape[0], groups), shape[1], Product(shape.slice(2))});
  return Reshape(grouped * Reshape(scale, {groups, 1, shape[1], 1}), shape);
}

Value BuildChain(const Program& program, const Chain& chain, Rewriter& rewriter) {
  const Instruction& product = program.instructions[chain.product];
  Builder& builder = rewriter.BuilderFor(chain.product);
  const auto per_channel = [&](InstructionId id) {
    return BroadcastTo(Ravel(rewriter[id]), {product.shape[ChannelAxis(product)]});
  };

  Value scale;
  Value bias;
  for (const Link& link : chain.affine) {
    const Value operand = per_channel(link.operand);
    if (link.op == ScalarOp::kAdd) {
      bias = bias ? bias + operand : operand;
    } else if (link.op == ScalarOp::kSubtract) {
      bias = bias ? bias - operand : -operand;
    } else {
      const Value factor = link.op == ScalarOp::kDivide ? 1 / operand : operand;
      scale = scale ? scale * factor : factor;
      if (bias) bias = bias * factor;
    }
  }

  Values inputs = rewriter.InputsOf(chain.product);
  if (scale) inputs[1] = ScaleWeight(product.primitive, inputs[1], scale);
  const auto add_input = [&](Value input) {
    inputs.push_back(input);
    return static_cast<uint8_t>(inputs.size() - 1);
  };
  Epilogue epilogue = chain.epilogue;
  if (bias) epilogue.bias = add_input(bias);
  if (chain.residual != kNoInstruction) epilogue.residual = add_input(rewriter[chain.residual]);
  if (chain.slopes != kNoInstruction) epilogue.slopes = add_input(per_channel(chain.slopes));

  Primitive fused = product.primitive;
  if (auto* convolution = std::get_if<prim::Convolution>(&fused)) {
    convolution->epilogue = epilogue;
  } else {
    std::get<prim::MatMul>(fused).epilogue = epilogue;
  }
  return builder.Add(std::move(fused), inputs, product.shape, product.dtype);
}

}  // namespace

void FuseEpilogues(Program& program) {
  ChainFinder finder(program);
  const std::unordered_map<InstructionId, Chain> chains = finder.FindAll();
  if (chains.empty()) return;
  Rewriter rewriter(program);
  for (InstructionId id = 0; id < program.instructions.size(); ++id) {
    // A chain is built where it ends, by when all that it takes in exists.
    if (!finder.IsInChain(id)) {
      rewriter.Keep(id);
    } else if (const auto chain = chains.find(id); chain != chains.end()) {
      rewriter.Replace(id, BuildChain(program, chain->second, rewriter));
    }
  }
  program = rewriter.Finish();
  RemoveDeadCode(program);
}

}  // namespace shapewright
