#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/tuple_text.h"
#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/mirror.h"

namespace shapewright::mxnet {
namespace {

struct Margins {
  int64_t before = 0;
  int64_t after = 0;
};

// Reads "2" or "(2, 3)".
std::optional<Margins> ParsePair(std::string_view text) {
  const TupleItems items = SplitTuple(text);
  if (items.empty() || items.size() > 2) return std::nullopt;
  const std::optional<int64_t> before = ParseInteger(items.front());
  const std::optional<int64_t> after = ParseInteger(items.back());
  if (!before || !after || *before < 0 || *after < 0) return std::nullopt;
  return Margins{*before, *after};
}

// Reads one pair or a tuple of them. Gives none for anything else.
std::vector<Margins> ParseMargins(std::string_view text) {
  if (const std::optional<Margins> pair = ParsePair(text)) return {*pair};
  std::vector<Margins> margins;
  for (const std::string_view item : SplitTuple(text)) {
    const std::optional<Margins> pair = ParsePair(item);
    if (!pair || ParseInteger(item)) return {};
    margins.push_back(*pair);
  }
  return margins;
}

struct Padding {
  enum class Mode : uint8_t { kConstant, kEdge, kMaximum, kMinimum, kReflect, kSymmetric };

  std::string pad_width;
  Mode mode = Mode::kConstant;
  double constant_value = 0;
  std::vector<Margins> margins;

  void Declare(auto& s) {
    s.Op("_npi_pad", "Pads both ends of each axis in turn.");
    s.Attr("pad_width", pad_width, "A pair (before, after) for each axis, or one for all.")
        .Required();
    s.Choice("mode", mode, {"constant", "edge", "maximum", "minimum", "reflect", "symmetric"},
             "Fill with a number, the edge or the axis's extreme, or mirror without or with the "
             "edge.");
    s.Attr("constant_value", constant_value, "The number to fill with.");
    s.Ignore({"reflect_type"});
    margins = ParseMargins(pad_width);
    s.Check(!margins.empty(), "needs pairs of whole numbers, none negative, for `pad_width`");
    s.Input("data");
  }

  Margins Along(size_t axis) const { return margins[margins.size() == 1 ? 0 : axis]; }

  void Relate(Relations& r) const {
    if (margins.size() > 1) r.Rank(r.Input(), static_cast<int>(margins.size()));
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output());
    if (!shape) return;
    for (int axis = 0; axis < CountAxes(*shape); ++axis) {
      const Dim added = Dim(Along(axis).before) + Along(axis).after;
      if (mode != Mode::kConstant && added != 0) {
        r.AtLeast((*shape)[axis], 1, {"has nothing on axis {2} to pad with", axis, "empty-axis"});
      }
      (*shape)[axis] += added;
    }
    r.Equal(r.Output(), *shape);
  }

  Value PadAxis(Value x, int axis) const {
    const auto [before, after] = Along(axis);
    if (before == 0 && after == 0) return x;
    if (mode == Mode::kConstant)
      return Pad(x, axis, before, after, PadMode::kConstant, constant_value);
    if (mode == Mode::kEdge) return Pad(x, axis, before, after, PadMode::kEdge);
    if (mode == Mode::kReflect || mode == Mode::kSymmetric) {
      return PadMirrored(x, axis, before, after, mode == Mode::kSymmetric);
    }
    const Value extreme =
        Reduce(mode == Mode::kMaximum ? ReduceOp::kMax : ReduceOp::kMin, x, {axis});
    const auto margin = [&](int64_t width) {
      Dims shape = x.shape();
      shape[axis] = width;
      return BroadcastTo(extreme, shape);
    };
    return Concat(Values{margin(before), x, margin(after)}, axis);
  }

  Value Lower(Lowering& b) const {
    Value x = b.Input();
    for (int axis = 0; axis < x.rank(); ++axis) x = PadAxis(x, axis);
    return x;
  }
};

}  // namespace

struct NumpyPaddings : OperatorList<Padding> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::NumpyPaddings>;
