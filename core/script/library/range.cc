#include "core/dims/checked.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/library/library.h"

namespace shapewright::script {
namespace {

class Integers : public Extension {
 public:
  explicit Integers(Stride stride) : stride_(stride) {}

  std::string_view TypeName() const override { return "range"; }
  std::string Repr(Interpreter& /*in*/) override {
    return Fill("range({}, {}{})", {std::to_string(stride_.start), std::to_string(stride_.stop),
                                    stride_.step == 1 ? "" : ", " + std::to_string(stride_.step)});
  }
  Value Attribute(Interpreter& /*in*/, const Value& name) override {
    if (name.text() == "start") return Value::Int(stride_.start);
    if (name.text() == "stop") return Value::Int(stride_.stop);
    return name.text() == "step" ? Value::Int(stride_.step) : Value();
  }
  Value Key(Interpreter& in) override {
    return in.heap.NewTuple({Value::Int(stride_.count),
                             Value::Int(stride_.count > 0 ? stride_.start : 0),
                             Value::Int(stride_.count > 1 ? stride_.step : 0)});
  }
  bool Equals(Interpreter& in, const Value& other) override {
    auto* const range = As<Integers>(other);
    return range != nullptr && script::Equals(in, Key(in), range->Key(in));
  }
  std::optional<int64_t> Length() override { return stride_.count; }
  Value Item(Interpreter& in, const Value& index) override {
    if (!index.is(Kind::kSlice)) {
      return Value::Int(stride_.At(PositionOf(index, stride_.count, "range object")));
    }
    const Stride part = StrideOf(index, stride_.count);
    const auto at = [&](int64_t i) {
      return CheckedAdd(stride_.start, CheckedMul(i, stride_.step));
    };
    return NewExtension<Integers>(
        in.heap, StrideBetween(at(part.start), at(part.stop), CheckedMul(part.step, stride_.step)));
  }
  Value Iterate(Interpreter& in) override {
    return NewIterator(in.heap, "range_iterator",
                       [stride = stride_, at = int64_t{0}](Interpreter&) mutable {
                         return at < stride.count ? Value::Int(stride.At(at++)) : Value();
                       });
  }
  std::optional<bool> Contains(Interpreter& /*in*/, const Value& item) override {
    if (!item.is_integer()) return {};
    const int64_t offset = CheckedSub(item.integer(), stride_.start);
    const int64_t index = CheckedFloorDiv(offset, stride_.step);
    return index >= 0 && index < stride_.count && CheckedMod(offset, stride_.step) == 0;
  }

 private:
  Stride stride_;
};

}  // namespace

Value NewRange(Interpreter& in, Arguments& arguments) {
  const int64_t start = arguments[1] ? ToInt(arguments[0]) : 0;
  const int64_t stop = ToInt(arguments[arguments[1] ? 1 : 0]);
  const int64_t step = arguments[2] ? ToInt(arguments[2]) : 1;
  if (step == 0) RaiseValueError("range() arg 3 must not be zero");
  return NewExtension<Integers>(in.heap, StrideBetween(start, stop, step));
}

}  // namespace shapewright::script
