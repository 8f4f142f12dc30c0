#include "core/ops/mxnet/creation.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/declared_shape.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

struct Filled : Typed {
  enum class Kind : uint8_t { kZeros, kOnes, kFull, kNumpyZeros, kNumpyOnes };

  Kind kind = Kind::kZeros;
  Number value{};
  std::optional<Dims> shape = Dims();

  static std::vector<Filled> Variants() {
    return {{},
            {{}, Kind::kOnes, {1}},
            {{}, Kind::kFull, {}, std::nullopt},
            {{}, Kind::kNumpyZeros},
            {{}, Kind::kNumpyOnes, {1}}};
  }

  void Declare(auto& s) {
    if (kind == Kind::kZeros) s.Op("_zeros", "Zeros.");
    if (kind == Kind::kOnes) s.Op("_ones", "Ones.");
    if (kind == Kind::kFull) s.Op("_full", "Copies of one number.");
    if (kind == Kind::kNumpyZeros) s.Op("_npi_zeros", "Zeros.");
    if (kind == Kind::kNumpyOnes) s.Op("_npi_ones", "Ones.");
    s.Attr("shape", shape, "The output's shape; its readers settle what is 0 or left out.")
        .AtLeast(-1);
    DeclareType(s);
    if (kind == Kind::kFull) s.Attr("value", value, "The number.").Required();
  }

  void Relate(Relations& r) const { RelateDeclaredShape(r, shape); }
  Value Lower(Lowering& b) const {
    return BroadcastTo(AsOperand(value).ToValue(b, dtype), b.OutputShape());
  }
};

// start, start + step, ..., each `repeat` times, for as many elements as the output has.
Value Progression(Lowering& b, ValueOrNumber start, double step, Dim repeat) {
  const Value steps = b.Iota(Product(b.OutputShape()), DType::kInt64) / repeat;
  return Cast(steps, b.OutputType()) * step + start;
}

struct Arange : Typed {
  bool numpy = false;
  Number start{};
  std::optional<Number> stop{};
  double step = 1;
  Dim repeat = 1;
  bool infer_range = false;

  static std::vector<Arange> Variants() { return {{}, {{}, true}}; }

  void Declare(auto& s) {
    s.Op(numpy ? "_npi_arange" : "_arange",
         "Evenly stepped numbers from start up to, but without, stop.");
    s.Attr("start", start, "The first number; or, without a stop, the stop.").Required();
    s.Attr("stop", stop, "The bound.");
    s.Attr("step", step, "The difference between neighbours.");
    s.Attr("repeat", repeat, "Copies of each number.").AtLeast(1);
    s.Attr("infer_range", infer_range, "Without a stop, let the output's readers settle it.");
    DeclareType(s);
    s.Check(!numpy || repeat == 1, "takes no `repeat` other than 1");
    s.Check(std::abs(Steps()) < 1e18, "needs a `step` other than 0, and a range that ends");
    s.Check(!HasNamedSize() || (IsWhole(start.real) && IsWhole(Last().real) && IsWhole(step)),
            "takes a named size only beside whole numbers");
  }

  bool IsOpenEnded() const { return infer_range && !stop; }
  bool HasNamedSize() const { return start.size || Last().size; }
  Number First() const { return stop || infer_range ? start : Number(); }
  Number Last() const { return stop.value_or(start); }
  double Steps() const { return std::ceil((Last().real - First().real) / step); }

  static bool IsWhole(double number) {
    return std::abs(number) < 1e18 && std::floor(number) == number;
  }
  static Dim AsSize(const Number& number) {
    return number.size.value_or(static_cast<int64_t>(number.real));
  }

  Dim Count() const {
    if (!HasNamedSize()) return static_cast<int64_t>(Steps());
    const Dim span = AsSize(Last()) - AsSize(First());
    return CeilDiv(step > 0 ? span : -span, static_cast<int64_t>(std::abs(step)));
  }

  void Relate(Relations& r) const {
    if (IsOpenEnded()) {
      r.Rank(r.Output(), 1);
    } else {
      r.Equal(r.Output(), {numpy ? Max(Count(), 0) : Count() * repeat});
    }
  }

  Value Lower(Lowering& b) const { return Progression(b, AsOperand(First()), step, repeat); }
};

struct ArangeLike {
  double start = 0;
  double step = 1;
  Dim repeat = 1;
  std::optional<int64_t> axis;

  void Declare(auto& s) {
    s.Op("_contrib_arange_like", "Evenly stepped numbers, as many as the data or one axis has.");
    s.Attr("start", start, "The first number.");
    s.Attr("step", step, "The difference between neighbours.");
    s.Attr("repeat", repeat, "Copies of each number.").AtLeast(1);
    s.Ignore({"ctx"});
    s.Attr("axis", axis, "The axis whose size to take; the whole shape if None.");
    s.Input("data");
  }

  void Relate(Relations& r) const {
    if (!axis) {
      r.Equal(r.Output(), r.Input());
      return;
    }
    const std::optional<Dims> data = r.ShapeOf(r.Input());
    r.Equal(r.Output(), {data ? (*data)[AxisOf(r, *axis, *data)] : r.Unknown()});
  }

  Value Lower(Lowering& b) const { return Progression(b, start, step, repeat); }
};

struct Linspace : Typed {
  double start = 0;
  double stop = 0;
  Dim num;
  bool endpoint = true;

  void Declare(auto& s) {
    s.Op("_linspace", "A given count of evenly spaced numbers.");
    s.Attr("start", start, "The first number.").Required();
    s.Attr("stop", stop, "The bound.").Required();
    s.Attr("num", num, "The count.").Required().AtLeast(0);
    s.Attr("endpoint", endpoint, "End at stop itself, and not one step before it.");
    DeclareType(s);
  }

  void Relate(Relations& r) const { r.Equal(r.Output(), {num}); }

  Value Lower(Lowering& b) const { return EvenlySpaced(b, start, stop, num, endpoint); }
};

struct Eye : Typed {
  Dim rows;
  Dim columns = 0;
  Dim k = 0;

  void Declare(auto& s) {
    s.Op("_eye", "A matrix with ones on one diagonal.");
    s.Attr("N", rows, "Rows.").Required().AtLeast(0);
    s.Attr("M", columns, "Columns; N if 0.").AtLeast(0);
    s.Attr("k", k, "How far the diagonal lies above the main one.");
    DeclareType(s);
  }

  Dim Columns() const { return columns == 0 ? rows : columns; }
  void Relate(Relations& r) const { r.Equal(r.Output(), {rows, Columns()}); }

  Value Lower(Lowering& b) const { return DiagonalOfOnes(b, rows, Columns(), k); }
};

struct ShapeArray {
  static void Declare(auto& s) {
    s.Op("shape_array", "The data's dims, as int64.");
    s.Input("data");
  }

  static void Relate(Relations& r) {
    if (const std::optional<int> rank = r.RankOf(r.Input())) {
      r.Equal(r.Output(), Dims{*rank});
    } else if (const std::optional<int> length = SettledRank(r, r.Ranked(r.Output(), 1)[0])) {
      r.Rank(r.Input(), *length);
    }
  }

  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }
  static Value Lower(Lowering& b) { return b.Sizes(b.Input().shape()); }
};

struct SizeArray {
  static void Declare(auto& s) {
    s.Op("size_array", "The number of the data's elements, as int64.");
    s.Input("data");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), Dims{1}); }
  static void RelateTypes(TypeRelations& t) { t.Is(t.Output(), DType::kInt64); }
  static Value Lower(Lowering& b) { return b.Sizes({Product(b.Input().shape())}); }
};

}  // namespace

struct Creations : OperatorList<Filled, Arange, ArangeLike, Linspace, Eye, ShapeArray, SizeArray> {
};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Creations>;
