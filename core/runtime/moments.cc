#include "core/runtime/moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <variant>

namespace shapewright {
namespace {

Moments FromMeanSquare(double mean, double mean_square) {
  return {mean, std::max(mean_square - mean * mean, 0.0)};
}

Moments Negated(Moments x) { return {-x.mean, x.variance}; }

Moments ProductOf(Moments a, Moments b) {
  return FromMeanSquare(a.mean * b.mean, a.mean_square() * b.mean_square());
}

// Clark's formulas for the greater of two normal variables.
Moments GreaterOf(Moments a, Moments b) {
  const double spread = std::sqrt(a.variance + b.variance);
  const double lead = (a.mean - b.mean) / spread;
  if (!(std::abs(lead) < 8)) return a.mean > b.mean ? a : b;
  const double share = std::erfc(-lead / std::numbers::sqrt2) / 2;
  const double overlap = spread * std::exp(-lead * lead / 2) / std::sqrt(2 * std::numbers::pi);
  return FromMeanSquare(
      a.mean * share + b.mean * (1 - share) + overlap,
      a.mean_square() * share + b.mean_square() * (1 - share) + (a.mean + b.mean) * overlap);
}

Moments LeakyOf(Moments x, Moments slope) {
  const Moments above = GreaterOf(x, {0, 0});
  const Moments below = ProductOf(GreaterOf(Negated(x), {0, 0}), slope);
  return FromMeanSquare(above.mean - below.mean, above.mean_square() + below.mean_square());
}

Moments PowerOf(Moments x, double exponent) { return {std::pow(x.mean_square(), exponent / 2), 0}; }

Moments OfOperation(ScalarOp op, Moments a, Moments b) {
  switch (op) {
    case ScalarOp::kAdd:
      return {a.mean + b.mean, a.variance + b.variance};
    case ScalarOp::kSubtract:
      return {a.mean - b.mean, a.variance + b.variance};
    case ScalarOp::kMultiply:
      return ProductOf(a, b);
    case ScalarOp::kDivide:
      return ProductOf(a, PowerOf(b, -1));
    case ScalarOp::kPower:
      return PowerOf(a, b.mean);
    case ScalarOp::kSqrt:
      return PowerOf(a, 0.5);
    case ScalarOp::kMaximum:
      return GreaterOf(a, b);
    case ScalarOp::kMinimum:
      return Negated(GreaterOf(Negated(a), Negated(b)));
    case ScalarOp::kLeaky:
      return LeakyOf(a, b);
    case ScalarOp::kNegate:
      return Negated(a);
    case ScalarOp::kSigmoid:
      return {0.5, std::min(a.variance / 20, 0.2)};
    case ScalarOp::kTanh:
    case ScalarOp::kErf:
      return {0, a.variance / (1 + 1.5 * a.variance)};
    default:
      return {};
  }
}

Moments OfMap(const prim::Map& map, std::span<const Moments> inputs) {
  std::array<Moments, kMaxTerms> results;
  size_t count = 0;
  for (const MapTerm& term : map.terms) {
    if (term.kind == MapTerm::Kind::kInput) {
      results[count] = inputs[term.operands[0]];
    } else if (term.kind == MapTerm::Kind::kNumber) {
      results[count] = {term.number.real, 0};
    } else {
      results[count] = OfOperation(term.op, results[term.operands[0]], results[term.operands[1]]);
    }
    ++count;
  }
  return results[count - 1];
}

// Neighbours share much of their variance, which is their channel's offset.
Moments OfWindow(Moments x, double count, bool takes_greatest, bool divides) {
  if (count <= 1) return x;
  if (takes_greatest) return {x.mean + 0.6 * std::sqrt(x.variance), x.variance};
  return ProductOf({x.mean, 0.7 * x.variance}, {divides ? 1 : count, 0});
}

Moments OfConcat(const Program& program, const Instruction& concat,
                 std::span<const Moments> inputs) {
  double mean = 0;
  double mean_square = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double share =
        CountOf(program.instructions[concat.inputs[i]].shape) / CountOf(concat.shape);
    mean += share * inputs[i].mean;
    mean_square += share * inputs[i].mean_square();
  }
  return FromMeanSquare(mean, mean_square);
}

Moments Estimate(const Program& program, const Instruction& instruction,
                 std::span<const Moments> inputs) {
  const Primitive& primitive = instruction.primitive;
  if (const auto* map = std::get_if<prim::Map>(&primitive)) return OfMap(*map, inputs);
  if (const auto* sizes = std::get_if<prim::Sizes>(&primitive)) return {CountOf(sizes->dims), 0};
  if (inputs.empty() || Is<prim::Normalize>(primitive)) return {};
  const Dims& input_shape = program.instructions[instruction.inputs[0]].shape;
  if (Is<prim::Concat>(primitive)) return OfConcat(program, instruction, inputs);
  if (Is<prim::Convolution, prim::MatMul>(primitive)) {
    return {0, FanIn(program, instruction) * inputs[0].mean_square() * inputs[1].mean_square()};
  }
  if (Is<prim::Recurrence>(primitive)) return {0, 0.1};
  if (const auto* pool = std::get_if<prim::Pool>(&primitive)) {
    double count = 1;
    for (const WindowAxis& axis : pool->window) count *= CountOf(axis.size);
    return OfWindow(inputs[0], count, pool->op == PoolOp::kMax, pool->op != PoolOp::kSum);
  }
  if (const auto* reduce = std::get_if<prim::Reduce>(&primitive)) {
    return OfWindow(inputs[0], CountOf(input_shape[reduce->axis]), reduce->op == ReduceOp::kMax,
                    reduce->op != ReduceOp::kSum);
  }
  if (const auto* softmax = std::get_if<prim::Softmax>(&primitive); softmax && !softmax->log) {
    const double share = 1 / CountOf(input_shape[softmax->axis]);
    return {share, share * share};
  }
  return inputs[0];
}

}  // namespace

double CountOf(Dim dim) { return dim.is_constant() ? static_cast<double>(dim.value()) : 8; }

double CountOf(std::span<const Dim> dims) {
  double count = 1;
  for (const Dim dim : dims) count *= CountOf(dim);
  return count;
}

double FanIn(const Program& program, const Instruction& instruction) {
  const Dims& weight = program.instructions[instruction.inputs[1]].shape;
  if (Is<prim::MatMul>(instruction.primitive)) return CountOf(weight[weight.size() - 2]);
  const auto* convolution = std::get_if<prim::Convolution>(&instruction.primitive);
  if (convolution == nullptr || !convolution->transposed) return CountOf(weight.slice(1));
  double count = CountOf(weight[0]) / static_cast<double>(convolution->groups);
  for (const WindowAxis& axis : convolution->window) {
    count *= CountOf(axis.size) / static_cast<double>(axis.stride);
  }
  return count;
}

Moments EstimateMoments(const Program& program, const Instruction& instruction,
                        std::span<const Moments> inputs) {
  const Moments estimate = Estimate(program, instruction, inputs);
  return std::isfinite(estimate.mean_square()) ? estimate : Moments();
}

}  // namespace shapewright
