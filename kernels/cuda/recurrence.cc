#include <fmt/format.h>

#include "kernels/cuda/elementwise.h"
#include "kernels/cuda/products.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

// The inputs, in the order that prim::Recurrence gives.
enum Slot : uint8_t { kGates, kWeight, kBias, kHidden, kCell, kProjection };

// How the hidden state is multiplied by the weight at each step: by `multiplier`, or without one
// by the groups of Advance.
struct Method {
  const Multiplier* multiplier = nullptr;
  bool columns_are_neighbours = false;
  int lanes = 1;
};

template <class Weight>
class Unroller {
 public:
  using T = Wide<Weight>;

  Unroller(Recipe& recipe, Cell cell, DType factor_type, Method method)
      : recipe_(recipe),
        cell_(cell),
        method_(method),
        factor_type_(factor_type),
        output_(recipe.Output()),
        batch_(output_.shape[1]),
        width_(recipe.Input(kHidden).shape[1]),
        gates_(recipe.Input(kGates).shape[2]),
        units_(gates_ / GateCount(cell)),
        projects_(recipe.step.inputs.size() > kProjection) {}

  bool Run() {
    weight_ = Factor(kWeight, method_.columns_are_neighbours);
    if (projects_) projection_ = Factor(kProjection, false);
    staged_ = Rows(factor_type_, width_);
    unprojected_ = Rows(factor_type_, units_);
    sums_ = View::Dense(recipe_.Scratch(batch_ * gates_ * kBytes), output_.dtype, {batch_, gates_});
    if (projects_) discarded_ = Rows(output_.dtype, units_);
    View hidden = recipe_.Input(kHidden);
    hidden = View::Dense(hidden.place, hidden.dtype, hidden.shape);
    View cell = cell_ == Cell::kLstm
                    ? View::Dense(recipe_.Input(kCell).place, output_.dtype, {batch_, units_})
                    : View{.strides = {0}};
    for (int64_t time = 0; time < output_.shape[0]; ++time) {
      const int64_t spacing = output_.shape[2];
      const Place next = output_.place + time * batch_ * spacing * kBytes;
      const View next_hidden = {next, output_.dtype, {batch_, width_}, {spacing, 1}};
      if (method_.multiplier != nullptr) {
        if (time == 0 || projects_) AddCopy(recipe_, hidden, staged_);
        if (!Multiply(*method_.multiplier, staged_, weight_, sums_)) return false;
      }
      AddAdvance(time, hidden, cell, next_hidden);
      if (projects_ && !Project(next_hidden)) return false;
      hidden = next_hidden;
      cell = {next + width_ * kBytes, output_.dtype, {batch_, units_}, {spacing, 1}};
    }
    return true;
  }

 private:
  static constexpr int64_t kBytes = sizeof(T);
  static constexpr int64_t kRowMultiple = 8;  // Rows that start aligned get the faster kernels.

  View Rows(DType dtype, int64_t length) {
    const int64_t spacing = RoundUp(length, kRowMultiple);
    const auto bytes = static_cast<int64_t>(ByteSize(dtype, Ints{batch_, spacing}));
    return {recipe_.Scratch(bytes), dtype, {batch_, length}, {spacing, 1}};
  }

  // A (results, terms) input as the right side of a product.
  View Factor(Slot slot, bool columns_are_neighbours) {
    View from = recipe_.Input(slot);
    const int64_t results = from.shape[0];
    const int64_t terms = from.shape[1];
    from = {from.place, from.dtype, {1, terms, results}, {0, 1, terms}};
    const Ints strides = columns_are_neighbours ? Ints{0, RoundUp(results, kRowMultiple), 1}
                                                : Ints{0, 1, RoundUp(terms, kRowMultiple)};
    return Rearranged(recipe_, from, {{}, factor_type_, from.shape, strides});
  }

  bool Multiply(const Multiplier& multiplier, const View& rows, const View& factor,
                const View& to) {
    const View left = {rows.place, rows.dtype, {1, batch_, rows.shape[1]}, {0, rows.strides[0], 1}};
    return multiplier.write(recipe_, {left, factor, Ending::Bare(to)});
  }

  bool Project(const View& to) {
    const Multipliers multipliers = GeneralMultipliers({1, batch_, units_, width_}, 1);
    return std::ranges::any_of(multipliers, [&](const Multiplier& multiplier) {
      return Multiply(multiplier, unprojected_, projection_, to);
    });
  }

  void AddAdvance(int64_t time, const View& hidden, const View& cell, const View& next) {
    const bool has_sums = method_.multiplier != nullptr;
    const View written = projects_ ? discarded_ : next;
    const View staged = projects_ ? unprojected_ : (has_sums ? staged_ : View{.strides = {0}});
    const Place gates = recipe_.Input(kGates).place + time * batch_ * gates_ * kBytes;
    const auto body = [=, kind = cell_, units = units_, width = width_, weight = weight_,
                       bias = recipe_.Input(kBias).place,
                       sums = has_sums ? sums_.place : Place{}](const Addresses& at) {
      return Advance<Weight>{.kind = kind,
                             .gate_count = GateCount(kind),
                             .units = Divisor::Of(units),
                             .width = width,
                             .weight_spacing = weight.strides[2],
                             .hidden_spacing = hidden.strides[0],
                             .cell_spacing = cell.strides[0],
                             .next_hidden_spacing = written.strides[0],
                             .next_cell_spacing = next.strides[0],
                             .staged_spacing = staged.strides[0],
                             .gates = at(gates),
                             .weight = at(weight.place),
                             .bias = at(bias),
                             .sums = at(sums),
                             .hidden = at(hidden.place),
                             .cell = at(cell.place),
                             .next_hidden = at(written.place),
                             .next_cell = at(next.place + width * kBytes),
                             .staged = at(staged.place)};
    };
    recipe_.Launch(batch_ * units_, body, method_.lanes);
  }

  Recipe& recipe_;
  Cell cell_;
  Method method_;
  DType factor_type_;
  View output_;
  int64_t batch_;
  int64_t width_;
  int64_t gates_;
  int64_t units_;
  bool projects_;
  View weight_;
  View projection_;
  View staged_;       // The hidden state as a factor.
  View unprojected_;  // The same, before its projection.
  View discarded_;    // Only the factor is needed of that.
  View sums_;
};

DType FactorType(const Step& step, const Target& target) {
  return step.output.dtype == DType::kFloat32 ? StorageOf(target.precision) : step.output.dtype;
}

bool Unroll(Recipe& recipe, Cell cell, Method method) {
  const DType dtype = FactorType(recipe.step, recipe.target);
  bool applies = false;
  const auto run = [&]<class Weight>(Weight) {
    applies = Unroller<Weight>(recipe, cell, dtype, method).Run();
  };
  IsTuned(dtype) ? WithTunedType(dtype, run) : run(double{});
  return applies;
}

}  // namespace

Ways WaysOf(const prim::Recurrence& recurrence, const Step& step, const Target& target) {
  const Cell cell = recurrence.cell;
  const ProductSize size = {1, step.output.shape[1], step.inputs[kHidden].shape[1],
                            step.inputs[kGates].shape[2]};
  Ways ways;
  // Each sequence reads the whole weight, so this is for a few.
  if (size.rows <= 4) {
    for (const int lanes : {kWarp, kBlock}) {
      ways.push_back({fmt::format("fused, groups of {}", lanes),
                      [=](Recipe& recipe) { return Unroll(recipe, cell, {.lanes = lanes}); }});
    }
  }
  const auto add = [&](const Multipliers& multipliers, bool columns_are_neighbours) {
    for (const Multiplier& multiplier : multipliers) {
      const auto write = [=](Recipe& recipe) {
        return Unroll(recipe, cell, {&multiplier, columns_are_neighbours});
      };
      ways.push_back({(columns_are_neighbours ? "packed, " : "") + multiplier.name, write,
                      multiplier.is_last_resort});
    }
  };
  add(GeneralMultipliers(size, 6), false);
  if (IsTrueFloat32(FactorType(step, target), target)) {
    add(GeneralMultipliers(size, 4), true);
    add(TiledMultipliers(size, *target.device), true);
  }
  return ways;
}

}  // namespace shapewright::cuda
