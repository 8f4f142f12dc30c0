#include <cstdint>
#include <optional>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// Each order is a step of the lowering. By this one, the coefficients have left float64's range.
constexpr int64_t kHighestOrder = 1024;

// Of each element from its neighbour before. Between booleans, it tells whether they differ.
Value Differences(Value x, int64_t axis) {
  const Dim count = Max(x.dim(axis) - 1, 0);
  return Apply(x.dtype() == DType::kBool ? ScalarOp::kNotEqual : ScalarOp::kSubtract,
               Slice(x, axis, x.dim(axis) - count, count), Slice(x, axis, 0, count));
}

struct Diff {
  int64_t n = 1;
  int64_t axis = -1;

  void Declare(auto& s) {
    s.Op("_npi_diff", "The differences of neighbours along an axis.");
    s.Attr("n", n, "How many times to take them.").AtLeast(0).AtMost(kHighestOrder);
    s.Attr("axis", axis, "The axis of the neighbours.");
    s.Input("a");
  }

  void Relate(Relations& r) const {
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    Dim& size = (*shape)[AxisOf(r, axis, *shape)];
    size = Max(size - n, 0);
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int64_t order = 0; order < n; ++order) x = Differences(x, axis);
    return x;
  }
};

struct FlatDiff {
  bool has_begin_input = false;
  bool has_end_input = false;
  std::optional<double> begin_number;
  std::optional<double> end_number;

  void Declare(auto& s) {
    s.Op("_npi_ediff1d", "The differences of neighbours, of all elements as one vector.");
    s.Attr("to_begin_arr_given", has_begin_input, "Put the second input's elements first.");
    s.Attr("to_end_arr_given", has_end_input, "Put the last input's elements last.");
    s.Attr("to_begin_scalar", begin_number, "A number to put first.");
    s.Attr("to_end_scalar", end_number, "A number to put last.");
    s.Check(!(has_begin_input && begin_number) && !(has_end_input && end_number),
            "takes either a number or an input for each end, not both");
    s.Input("input1");
    s.Input("input2").If(has_begin_input || has_end_input);
    s.Input("input3").If(has_begin_input && has_end_input);
  }

  void Relate(Relations& r) const {
    r.Rank(r.Output(), 1);
    Dim size = (begin_number ? 1 : 0) + (end_number ? 1 : 0);
    for (int i = 0; i < r.input_count(); ++i) {
      const std::optional<Dims> shape = r.ShapeOf(r.Input(i));
      if (!shape) return;
      size += i == 0 ? Max(Product(*shape) - 1, 0) : Product(*shape);
    }
    r.Equal(r.Output(), {size});
  }

  Value Lower(Lowering& b) const {
    Values parts;
    if (begin_number) parts.push_back(b.Full({1}, *begin_number, b.OutputType()));
    if (has_begin_input) parts.push_back(Ravel(b.Input(1)));
    parts.push_back(Differences(Ravel(b.Input()), 0));
    if (has_end_input) parts.push_back(Ravel(b.Input(b.input_count() - 1)));
    if (end_number) parts.push_back(b.Full({1}, *end_number, b.OutputType()));
    return Concat(parts, 0);
  }
};

}  // namespace

struct NumpyDifferences : OperatorList<Diff, FlatDiff> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyDifferences>;
