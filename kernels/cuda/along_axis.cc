#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/cuda/elementwise.h"
#include "kernels/cuda/layouts.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

Lines LinesOf(const Step& step) {
  const Ints& shape = step.inputs[0].shape;
  return {shape[1], Divisor::Of(shape[2])};
}

int64_t LineCount(const Step& step) { return step.output.shape[0] * step.output.shape[2]; }

// For a body that takes a group for each line: make(T, input, output, lines) gives it.
template <class Make>
Ways ForEachLine(const Step& step, const Target& target, auto with_type, Make make) {
  const Lines lines = LinesOf(step);
  Ways ways;
  AddGroupSizes(ways, target, LineCount(step), lines.length, lines.inner.count == 1,
                [=, &step](Recipe& recipe, int lanes) {
                  const Place input = recipe.Input(0).place;
                  const Place output = recipe.Output().place;
                  with_type(step.inputs[0].dtype, [&](auto zero) {
                    const auto body = [=](const Addresses& at) {
                      return make(zero, at(input), at(output), lines);
                    };
                    recipe.Launch(LineCount(step), body, lanes);
                  });
                });
  return ways;
}

constexpr auto kAnyType = [](DType dtype, auto visit) { WithWidenedType(dtype, visit); };
constexpr auto kFloatType = [](DType dtype, auto visit) { WithFloatType(dtype, visit); };

template <class T>
T IdentityOf(ReduceOp op) {
  using Limits = std::numeric_limits<T>;
  if (op == ReduceOp::kSum || op == ReduceOp::kProduct) return op == ReduceOp::kSum ? 0 : 1;
  if (op == ReduceOp::kMin) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  return Limits::has_infinity ? scalar::Negate(Limits::infinity()) : Limits::lowest();
}

// In rounds that each leave a lane a short stretch, which keeps the GPU full and the sums exact.
template <class T>
void AddReduction(Recipe& recipe, ReduceOp op, int lanes) {
  const int64_t chunk = lanes * (lanes == 1 ? 64 : 32);
  const int64_t count = LineCount(recipe.step);
  Lines lines = LinesOf(recipe.step);
  Place input = recipe.Input(0).place;
  do {
    const int64_t parts = std::max<int64_t>(DivideUp(lines.length, chunk), 1);
    const Place output =
        parts == 1 ? recipe.Output().place : recipe.Scratch(count * parts * int64_t{sizeof(T)});
    const auto body = [=](const Addresses& at) {
      return ReduceLines<T>{at(input), at(output),       lines, Divisor::Of(parts), chunk,
                            op,        IdentityOf<T>(op)};
    };
    recipe.Launch(count * parts, body, lanes);
    input = output;
    lines.length = parts;
  } while (lines.length > 1);
}

void AddLibraryWay(Ways& ways, LineProblem::Kind kind, double epsilon = 0) {
  const auto write = [=](Recipe& recipe) {
    const std::optional<LineProblem> problem = DescribeLines(kind, recipe.Input(0), epsilon);
    if (!problem) return false;
    std::vector<Place> operands = {recipe.Input(0).place, recipe.Output().place};
    if (kind == LineProblem::Kind::kNormalize) {
      const int64_t channels = problem->layout.dims[1];
      for (const int number : {1, 0}) {
        operands.push_back(recipe.Scratch(channels * int64_t{sizeof(float)}));
        AddFill(recipe, number, View::Dense(operands.back(), DType::kFloat32, {channels}));
      }
    }
    return recipe.Call(*problem, 0, operands);
  };
  ways.push_back({"cuDNN", write});
}

void AddSort(Recipe& recipe, bool descending) {
  const Step& step = recipe.step;
  const Lines lines = LinesOf(step);
  const Divisor length = Divisor::Of(lines.length);
  const int64_t count = step.inputs[0].size();
  const auto words = [&] { return recipe.Scratch(count * int64_t{sizeof(uint64_t)}); };
  const Place keys = words();
  const Place sorted_keys = words();
  Place items = words();
  Place sorted_items = words();
  const auto sort = [&](int bits) {
    recipe.Call(SortProblem{count, bits}, 0, {keys, items, sorted_keys, sorted_items});
    std::swap(items, sorted_items);
  };
  WithWidenedType(step.inputs[0].dtype, [&]<class T>(T) {
    recipe.Launch(count, [=, input = recipe.Input(0).place](const Addresses& at) {
      return MakeSortKeys<T>{at(input), at(keys), at(items), lines, length, descending};
    });
  });
  sort(64);
  if (LineCount(step) > 1) {
    recipe.Launch(count,
                  [=](const Addresses& at) { return MakeLineKeys{at(items), at(keys), length}; });
    sort(std::bit_width(static_cast<uint64_t>(LineCount(step) - 1)));
  }
  const Divisor kept = Divisor::Of(step.output.shape[1]);
  recipe.Launch(step.output.size(), [=, output = recipe.Output().place](const Addresses& at) {
    return WritePositions{at(items), at(output), lines, kept};
  });
}

}  // namespace

Ways WaysOf(const prim::Reduce& reduce, const Step& step, const Target& target) {
  if (reduce.op == ReduceOp::kArgMax || reduce.op == ReduceOp::kArgMin) {
    return ForEachLine(step, target, kAnyType, [&]<class T>(T, auto x, auto y, Lines lines) {
      return FindExtremes<T>{x, y, lines, reduce.op == ReduceOp::kArgMax};
    });
  }
  const Lines lines = LinesOf(step);
  // Long lines are cut up, so they keep as many threads busy as more lines would.
  const int64_t items = LineCount(step) * DivideUp(lines.length, 64);
  Ways ways;
  AddGroupSizes(ways, target, lines.inner.count == 1 ? LineCount(step) : items, lines.length,
                lines.inner.count == 1, [&](Recipe& recipe, int lanes) {
                  WithWidenedType(step.output.dtype,
                                  [&]<class T>(T) { AddReduction<T>(recipe, reduce.op, lanes); });
                });
  return ways;
}

Ways WaysOf(const prim::CumulativeSum&, const Step& step, const Target& target) {
  return ForEachLine(step, target, kAnyType, []<class T>(T, auto x, auto y, Lines lines) {
    return ScanLines<T>{x, y, lines, false};
  });
}

Ways WaysOf(const prim::Softmax& softmax, const Step& step, const Target& target) {
  Ways ways = ForEachLine(step, target, kFloatType, [&]<class T>(T, auto x, auto y, Lines lines) {
    return SoftmaxLines<T>{x, y, lines, softmax.log};
  });
  AddLibraryWay(ways, softmax.log ? LineProblem::Kind::kLogSoftmax : LineProblem::Kind::kSoftmax);
  return ways;
}

Ways WaysOf(const prim::Normalize& normalize, const Step& step, const Target& target) {
  Ways ways = ForEachLine(step, target, kFloatType, [&]<class T>(T, auto x, auto y, Lines lines) {
    return NormalizeLines<T>{x, y, lines, static_cast<T>(normalize.epsilon)};
  });
  AddLibraryWay(ways, LineProblem::Kind::kNormalize, normalize.epsilon);
  return ways;
}

Ways WaysOf(const prim::ArgSort& sort, const Step&, const Target&) {
  return {Always("CUB", [&](Recipe& recipe) { AddSort(recipe, sort.descending); })};
}

Ways WaysOf(const prim::Resize& resize, const Step& step, const Target&) {
  return {Always("plain", [&](Recipe& recipe) {
    const Place input = recipe.Input(0).place;
    const Place output = recipe.Output().place;
    WithWidenedType(step.output.dtype, [&]<class T>(T) {
      recipe.Launch(step.output.size(), [=, &step, &resize](const Addresses& at) {
        return ResizeLines<T>{at(input), at(output), LinesOf(step),
                              Divisor::Of(step.output.shape[1]), resize.mode};
      });
    });
  })};
}

}  // namespace shapewright::cuda
