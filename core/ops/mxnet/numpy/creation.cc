#include "core/ops/mxnet/creation.h"

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/number.h"
#include "core/ops/mxnet/variants.h"
#include "core/ops/shared/axes.h"

// Zeros, ones and ranges are variants of the classic operators, in ../creation.cc.
namespace shapewright::mxnet {
namespace {

struct FullLike {
  Number fill_value;
  std::optional<DType> dtype;

  void Declare(auto& s) {
    s.Op("_npi_full_like", "Copies of one number in the data's shape.");
    s.Attr("fill_value", fill_value, "The number.").Required();
    s.Ignore({"ctx"});
    s.Attr("dtype", dtype, "The output's dtype; the data's if None.");
    s.Input("a");
  }

  static void Relate(Relations& r) { r.Equal(r.Output(), r.Input()); }
  void RelateTypes(TypeRelations& t) const { dtype ? t.Is(t.Output(), *dtype) : t.AllSame(); }

  Value Lower(Lowering& b) const {
    return BroadcastTo(AsOperand(fill_value).ToValue(b, b.OutputType()), b.OutputShape());
  }
};

struct Eye : Typed {
  Dim rows;
  std::optional<Dim> columns;
  Dim k = 0;

  void Declare(auto& s) {
    s.Op("_npi_eye", "A matrix with ones on one diagonal.");
    s.Attr("N", rows, "Rows.").Required().AtLeast(0);
    s.Attr("M", columns, "Columns; N if None.").AtLeast(0);
    s.Attr("k", k, "How far the diagonal lies above the main one.");
    DeclareType(s);
  }

  void Relate(Relations& r) const { r.Equal(r.Output(), {rows, columns.value_or(rows)}); }
  Value Lower(Lowering& b) const { return DiagonalOfOnes(b, rows, columns.value_or(rows), k); }
};

struct Identity : Typed {
  Dims shape;

  void Declare(auto& s) {
    s.Op("_npi_identity", "A square matrix with ones on its main diagonal.");
    s.Attr("shape", shape, "The side, twice.").AtLeast(0);
    DeclareType(s);
    s.Check(shape.size() == 2, "needs a `shape` of two axes");
  }

  void Relate(Relations& r) const {
    r.Equal(shape[0], shape[1], {"needs a square `shape`, but gets {0} by {1}"});
    r.Equal(r.Output(), shape);
  }

  Value Lower(Lowering& b) const { return DiagonalOfOnes(b, shape[0], shape[1], 0); }
};

struct Indices {
  Dims dimensions;
  DType dtype = DType::kInt32;

  void Declare(auto& s) {
    s.Op("_npi_indices", "The coordinates of each cell of a grid, along a new first axis.");
    s.Attr("dimensions", dimensions, "The grid's shape.").Required().AtLeast(0);
    s.Attr("dtype", dtype, "The output's dtype.");
    s.Ignore({"ctx"});
  }

  void Relate(Relations& r) const {
    r.Equal(r.Output(), Joined(Dims{CountAxes(dimensions)}, dimensions));
  }
  void RelateTypes(TypeRelations& t) const { t.Is(t.Output(), dtype); }

  Value Lower(Lowering& b) const {
    const int rank = CountAxes(dimensions);
    if (rank == 0) return b.Iota(0, dtype);
    std::vector<Value> grids;
    grids.reserve(rank);
    for (int axis = 0; axis < rank; ++axis) {
      grids.push_back(
          BroadcastTo(AlongAxis(b.Iota(dimensions[axis], dtype), axis, rank), dimensions));
    }
    return Concat(grids, 0);
  }
};

struct Logspace : Typed {
  double start = 0;
  double stop = 0;
  Dim num;
  bool endpoint = true;
  double base = 10;

  void Declare(auto& s) {
    s.Op("_npi_logspace", "A given count of powers with evenly spaced exponents.");
    s.Attr("start", start, "The first exponent.").Required();
    s.Attr("stop", stop, "The bound of the exponents.").Required();
    s.Attr("num", num, "The count.").Required().AtLeast(0);
    s.Attr("endpoint", endpoint, "End at stop itself, and not one step before it.");
    s.Attr("base", base, "The base.");
    DeclareType(s);
  }

  void Relate(Relations& r) const { r.Equal(r.Output(), {num}); }

  Value Lower(Lowering& b) const {
    return Apply(ScalarOp::kPower, base, EvenlySpaced(b, start, stop, num, endpoint));
  }
};

struct WindowRow {
  Names names;
  const char* doc;
  std::array<double, 3> weights;  // Of 1, cos(t) and cos(2 t), for t from 0 to 2 pi.
};

constexpr auto kWindows = std::to_array<WindowRow>({
    {{"_npi_hanning"}, "The Hann window.", {0.5, -0.5, 0}},
    {{"_npi_hamming"}, "The Hamming window.", {0.54, -0.46, 0}},
    {{"_npi_blackman"}, "The Blackman window.", {0.42, -0.5, 0.08}},
});

struct CosineWindow : RowOf<kWindows>, Typed {
  std::optional<Dim> points;

  static std::vector<CosineWindow> Variants() { return OnePerRow<CosineWindow>(); }

  void Declare(auto& s) {
    DeclareRow(s);
    s.Attr("M", points, "The number of points, which must be given; none if it is negative.");
    DeclareType(s);
    s.Check(points.has_value(), "needs the attribute `M`");
  }

  void Relate(Relations& r) const { r.Equal(r.Output(), {Max(*points, 0)}); }

  Value Lower(Lowering& b) const {
    const Dim count = b.OutputShape()[0];
    const auto [constant, first, second] = Get<&Row::weights>();
    const Value t = EvenlySpaced(b, 0, 2 * std::numbers::pi, count, true);
    const Value window =
        constant + first * Apply(ScalarOp::kCos, t) + second * Apply(ScalarOp::kCos, 2 * t);
    // A lone point is the window's peak.
    return Where(b.Size(count - 1, DType::kFloat64), window, 1);
  }
};

}  // namespace

struct NumpyCreations : OperatorList<FullLike, Eye, Identity, Indices, Logspace, CosineWindow> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyCreations>;
