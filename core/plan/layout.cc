#include "core/plan/layout.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "core/plan/analysis.h"
#include "core/plan/views.h"

namespace shapewright {
namespace {

// How a step needs an operand to lie.
struct Need {
  enum class Kind : uint8_t { kAnything, kDense, kRuns };

  static Need Dense(size_t rank) { return {Kind::kDense, RowMajorOrder(rank)}; }
  static Need Runs(size_t axis, size_t rank) { return {Kind::kRuns, OrderEndingIn(axis, rank)}; }

  std::optional<Operand> MetBy(const Operand& view) const {
    if (kind == Kind::kAnything) return view;
    return kind == Kind::kDense ? AsDense(view, order) : AsRuns(view, order.back());
  }

  Kind kind;
  Ints order;  // That of a new buffer, which meets the need.
};

// The place of a value within the Concat that reads it.
struct Part {
  InstructionId whole = kNoInstruction;
  int64_t begin = 0;
};

class Layout {
 public:
  Layout(const Program& program, bool joins_in_place)
      : program_(program),
        constant_(FindConstants(program)),
        views_(program.instructions.size()),
        parts_(program.instructions.size()) {
    if (joins_in_place) FindParts();
  }

  Plan Run() {
    for (id_ = 0; id_ < program_.instructions.size(); ++id_) {
      const Ints shape = ToInts(current().shape);
      if (ByteSize(current().dtype, shape) == 0 && !IsSource(current().primitive)) {
        views_[id_] = NewBuffer(id_, RowMajorOrder(shape.size()));
      } else {
        std::visit([&](const auto& primitive) { Add(primitive); }, current().primitive);
      }
    }
    for (const InstructionId output : program_.outputs) AddOutput(output);
    return std::move(plan_);
  }

 private:
  const Instruction& current() const { return program_.instructions[id_]; }
  size_t rank() const { return current().shape.size(); }
  const Operand& InputView(size_t position) const { return *views_[current().inputs[position]]; }

  int AxisOf(InstructionId concat) const {
    return std::get<prim::Concat>(program_.instructions[concat].primitive).axis;
  }

  void FindParts() {
    for (InstructionId id = 0; id < program_.instructions.size(); ++id) {
      const Instruction& whole = program_.instructions[id];
      if (!Is<prim::Concat>(whole.primitive)) continue;
      int64_t begin = 0;
      for (const InstructionId part : whole.inputs) {
        if (!constant_[part] && parts_[part].whole == kNoInstruction) parts_[part] = {id, begin};
        begin += program_.instructions[part].shape[AxisOf(id)].value();
      }
    }
  }

  // ---- Where values lie.

  Operand NewBuffer(InstructionId id, const Ints& order, Buffer buffer) {
    const Instruction& instruction = program_.instructions[id];
    const Ints shape = ToInts(instruction.shape);
    buffer.bytes = ByteSize(instruction.dtype, shape);
    plan_.buffers.push_back(std::move(buffer));
    return {.dtype = instruction.dtype,
            .shape = shape,
            .strides = DenseStrides(shape, order),
            .buffer = static_cast<BufferId>(plan_.buffers.size() - 1),
            .is_constant = plan_.buffers.back().is_constant()};
  }

  Operand NewBuffer(InstructionId id, const Ints& order) {
    return NewBuffer(id, order,
                     {.kind = constant_[id] ? Buffer::Kind::kFolded : Buffer::Kind::kArena});
  }

  Operand ViewInWhole(InstructionId id) const {
    const auto [whole, begin] = parts_[id];
    const int axis = AxisOf(whole);
    return Sliced(*views_[whole], axis, begin, program_.instructions[id].shape[axis].value());
  }

  // A Concat gets its memory when its first part is computed, in the order that suits that part.
  void PlaceConcat(InstructionId concat, const Ints& order) {
    InstructionIds nested;
    for (InstructionId id = concat; id != kNoInstruction && !views_[id]; id = parts_[id].whole) {
      nested.push_back(id);
    }
    for (; !nested.empty(); nested.pop_back()) {
      const InstructionId id = nested.back();
      views_[id] = parts_[id].whole == kNoInstruction ? NewBuffer(id, order) : ViewInWhole(id);
    }
  }

  Operand PlaceResult(const Need& need) {
    if (parts_[id_].whole != kNoInstruction) {
      PlaceConcat(parts_[id_].whole, need.order);
      views_[id_] = need.MetBy(ViewInWhole(id_));
    }
    if (!views_[id_]) views_[id_] = NewBuffer(id_, need.order);
    return *views_[id_];
  }

  // An input as the step needs it, copied if it must be. Later readers may share the copy.
  Operand Input(size_t position, const Need& need) {
    const InstructionId id = current().inputs[position];
    if (std::optional<Operand> view = need.MetBy(*views_[id])) return *view;
    if (const auto copy = copies_.find(id); copy != copies_.end()) {
      if (std::optional<Operand> view = need.MetBy(copy->second)) return *view;
    }
    const Operand& copy = copies_[id] = NewBuffer(id, need.order);
    EmitElementwise(prim::Copy{}, {*views_[id]}, copy);
    return copy;
  }

  Operand DenseInput(size_t position) {
    return Input(position, Need::Dense(InputView(position).shape.size()));
  }

  // That of the largest input, so that a channels-last stretch stays so.
  Ints InheritedOrder() const {
    const Operand* model = nullptr;
    for (const InstructionId input : current().inputs) {
      const Operand& view = *views_[input];
      if (view.shape.size() != rank() || Repeats(view)) continue;
      if (model == nullptr || view.size() > model->size() ||
          (view.size() == model->size() && model->is_constant)) {
        model = &view;
      }
    }
    return model != nullptr ? OrderOf(*model) : RowMajorOrder(rank());
  }

  // ---- Steps.

  Step& Emit(Primitive primitive, std::vector<Operand> inputs, const Operand& output) {
    std::vector<Step>& steps = output.is_constant ? plan_.constant_steps : plan_.steps;
    steps.push_back({std::move(primitive), std::move(inputs), output, current().node});
    return steps.back();
  }

  void EmitElementwise(Primitive primitive, std::vector<Operand> inputs, const Operand& output) {
    if (output.size() == 0) return;
    for (Operand& input : inputs) input = Broadcasted(input, output.shape);
    MergeAxes(Emit(std::move(primitive), std::move(inputs), output));
  }

  void AddElementwise() {
    std::vector<Operand> inputs;
    inputs.reserve(current().inputs.size());
    for (const InstructionId input : current().inputs) inputs.push_back(*views_[input]);
    EmitElementwise(current().primitive, std::move(inputs),
                    PlaceResult({Need::Kind::kAnything, InheritedOrder()}));
  }

  void AddProduct(std::vector<Operand> inputs, const Epilogue& epilogue, const Need& result) {
    for (size_t position = inputs.size(); position < current().inputs.size(); ++position) {
      inputs.push_back(position == epilogue.residual ? Input(position, result)
                                                     : DenseInput(position));
    }
    Emit(current().primitive, std::move(inputs), PlaceResult(result));
  }

  void AddLiteral(Tensor tensor) {
    views_[id_] = NewBuffer(id_, RowMajorOrder(rank()),
                            {.kind = Buffer::Kind::kLiteral, .literal = std::move(tensor)});
  }

  void AddOutput(InstructionId id) {
    id_ = id;
    const Need dense = Need::Dense(rank());
    std::optional<Operand> view = dense.MetBy(*views_[id]);
    if (view && plan_.buffers[view->buffer].kind == Buffer::Kind::kArena &&
        plan_.buffers[view->buffer].bytes == ByteSize(view->dtype, view->shape)) {
      plan_.buffers[view->buffer].kind = Buffer::Kind::kOutput;
    } else {
      view = NewBuffer(id, dense.order, {.kind = Buffer::Kind::kOutput});
      EmitElementwise(prim::Copy{}, {*views_[id]}, *view);
    }
    plan_.outputs.push_back(*view);
  }

  // ---- One for each primitive.

  void Add(const prim::Variable& variable) {
    const Buffer::Kind kind = variable.is_constant ? Buffer::Kind::kWeight : Buffer::Kind::kInput;
    views_[id_] = NewBuffer(id_, RowMajorOrder(rank()), {.kind = kind, .variable = variable.id});
  }

  void Add(const prim::Literal& literal) { AddLiteral(literal.tensor); }

  void Add(const prim::Sizes& sizes) {
    Tensor tensor(DType::kInt64, ToInts(current().shape));
    std::ranges::copy(ToInts(sizes.dims), tensor.mutable_values<int64_t>().begin());
    AddLiteral(std::move(tensor));
  }

  void Add(const prim::Reshape&) {
    const Ints shape = ToInts(current().shape);
    views_[id_] = Reshaped(InputView(0), shape);
    if (!views_[id_]) views_[id_] = Reshaped(DenseInput(0), shape);
  }

  void Add(const prim::Broadcast&) {
    views_[id_] = Broadcasted(InputView(0), ToInts(current().shape));
  }

  void Add(const prim::Transpose& transpose) {
    views_[id_] = Transposed(InputView(0), transpose.order);
  }

  void Add(const prim::Slice& slice) {
    views_[id_] = Sliced(InputView(0), slice.axis, slice.begin.value(),
                         current().shape[slice.axis].value(), slice.step);
  }

  void Add(const prim::Concat& concat) {
    PlaceConcat(id_, InheritedOrder());
    int64_t begin = 0;
    for (const InstructionId input : current().inputs) {
      const Operand& part = *views_[input];
      const Operand place = Sliced(*views_[id_], concat.axis, begin, part.shape[concat.axis]);
      const bool is_there = parts_[input].whole == id_ && parts_[input].begin == begin &&
                            part.buffer == place.buffer && part.offset == place.offset;
      if (!is_there) EmitElementwise(prim::Copy{}, {part}, place);
      begin += part.shape[concat.axis];
    }
  }

  void Add(const prim::Copy&) { AddElementwise(); }
  void Add(const prim::Map&) { AddElementwise(); }

  void Add(const prim::Gather& gather) {
    const Ints shape = ToInts(current().shape);
    Ints data_shape = shape;
    data_shape[gather.axis] = InputView(0).shape[gather.axis];
    Emit(gather, {Broadcasted(InputView(0), data_shape), Broadcasted(InputView(1), shape)},
         PlaceResult(Need::Dense(rank())));
  }

  void Add(const prim::Scatter& scatter) {
    const Operand data = DenseInput(0);
    Emit(scatter, {data, InputView(1), InputView(2)}, PlaceResult(Need::Dense(rank())));
  }

  void Add(const prim::MatMul& matmul) {
    std::vector<Operand> inputs = {InputView(0), InputView(1)};
    for (Operand& matrices : inputs) {
      Ints shape = ToInts(current().shape).slice(0, rank() - 2);
      shape.append(matrices.shape.slice(rank() - 2));
      matrices = Broadcasted(matrices, shape);
    }
    AddProduct(std::move(inputs), matmul.epilogue, Need::Runs(rank() - 1, rank()));
  }

  void Add(const prim::Convolution& convolution) {
    const Need channels_last = Need::Runs(1, rank());
    AddProduct({Input(0, channels_last), DenseInput(1)}, convolution.epilogue, channels_last);
  }

  void Add(const prim::Pool& pool) {
    const Need channels_last = Need::Runs(1, rank());
    const Operand data = Input(0, channels_last);
    Emit(pool, {data}, PlaceResult(channels_last));
  }

  // Those that work along one axis take any order of the others.
  template <class Along>
    requires requires { &Along::axis; }
  void Add(const Along& along) {
    const Need need = {Need::Kind::kDense, OrderOf(InputView(0))};
    const Operand input = AroundAxis(Input(0, need), need.order, along.axis);
    Along middle = along;
    middle.axis = 1;
    Emit(middle, {input}, AroundAxis(PlaceResult(need), need.order, along.axis));
  }

  void AddDense() {
    std::vector<Operand> inputs;
    for (size_t i = 0; i < current().inputs.size(); ++i) inputs.push_back(DenseInput(i));
    Emit(current().primitive, std::move(inputs), PlaceResult(Need::Dense(rank())));
  }
  void Add(const prim::Iota&) { AddDense(); }
  void Add(const prim::Recurrence&) { AddDense(); }
  void Add(const prim::Suppress&) { AddDense(); }
  void Add(const prim::PoolRegions&) { AddDense(); }
  void Add(const prim::Routine&) { AddDense(); }
  void Add(const prim::Random&) { AddDense(); }
  void Add(const prim::Categorical&) { AddDense(); }

  const Program& program_;
  const std::vector<bool> constant_;
  std::vector<std::optional<Operand>> views_;
  std::vector<Part> parts_;
  std::unordered_map<InstructionId, Operand> copies_;
  InstructionId id_ = 0;
  Plan plan_;
};

}  // namespace

Plan LayOut(const Program& program, bool joins_in_place) {
  return Layout(program, joins_in_place).Run();
}

}  // namespace shapewright
