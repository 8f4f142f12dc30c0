#include <algorithm>
#include <limits>

#include "kernels/cuda/layouts.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

template <class Stored>
Wide<Stored> IdentityOf(PoolOp op) {
  if (op != PoolOp::kMax) return 0;
  // A window that meets no element has to give a finite number, also once that is stored.
  if constexpr (std::is_same_v<Stored, Half>) return ToFloat(Half{0xFBFF});
  if constexpr (std::is_same_v<Stored, Bfloat>) return ToFloat(Bfloat{0xFF7F});
  return std::numeric_limits<Wide<Stored>>::lowest();
}

template <class Stored, int kWidth, int kSide>
void LaunchWindows(Recipe& recipe, const prim::Pool& pool) {
  const View data = recipe.Input(0);
  const View output = PixelsOf(recipe.Output());
  const Windows windows = WindowsOf(pool.window, data, recipe.step.output.shape);
  recipe.Launch(output.size() / kWidth, [=, op = pool.op](const Addresses& at) {
    return PoolWindows<Stored, kWidth, kSide>{at(data.place),
                                              at(output.place),
                                              output.strides[0],
                                              windows,
                                              Divisor::Of(output.shape[1] / kWidth),
                                              op,
                                              IdentityOf<Stored>(op)};
  });
}

template <class Stored>
void AddWindows(Recipe& recipe, const prim::Pool& pool) {
  if constexpr (std::is_same_v<Wide<Stored>, float>) {
    constexpr int kWidth = kWidthOf<Stored>;
    const View data = PixelsOf(recipe.Input(0));
    if (data.size() > 0 && data.HasPacksOf(kWidth) &&
        PixelsOf(recipe.Output()).HasPacksOf(kWidth)) {
      const auto is_three = [](const WindowAxis& axis) { return axis.size == 3; };
      const bool is_3x3 = pool.window.size() == 2 && std::ranges::all_of(pool.window, is_three);
      return is_3x3 ? LaunchWindows<Stored, kWidth, 3>(recipe, pool)
                    : LaunchWindows<Stored, kWidth, 0>(recipe, pool);
    }
  }
  LaunchWindows<Stored, 1, 0>(recipe, pool);
}

bool IsGlobal(const prim::Pool& pool, const Step& step) {
  for (size_t i = 2; const WindowAxis& axis : pool.window) {
    if (axis.size != step.inputs[0].shape[i] || step.output.shape[i++] != 1) return false;
    if (axis.dilation != 1 || axis.pad_before != 0 || axis.pad_after != 0) return false;
  }
  return step.inputs[0].size() > 0;
}

void AddWholeImages(Recipe& recipe, PoolOp op, int lanes) {
  const View data = PixelsOf(recipe.Input(0));
  const View output = PixelsOf(recipe.Output());
  const int64_t pixels = data.shape[0] / output.shape[0];
  const bool is_max = op == PoolOp::kMax;
  WithTunedType(data.dtype, [&]<class Stored>(Stored) {
    const auto body = [=](const Addresses& at) {
      return PoolImages<Stored>{at(data.place),
                                at(output.place),
                                data.strides[0],
                                output.strides[0],
                                pixels,
                                Divisor::Of(output.shape[1]),
                                is_max,
                                IdentityOf<Stored>(op),
                                is_max || op == PoolOp::kSum ? 1 : static_cast<float>(pixels)};
    };
    recipe.Launch(output.size(), body, lanes);
  });
}

}  // namespace

Ways WaysOf(const prim::Pool& pool, const Step& step, const Target& target) {
  Ways ways;
  const DType dtype = step.output.dtype;
  if (IsTuned(dtype) && IsGlobal(pool, step)) {
    const int64_t count = step.output.size();
    AddGroupSizes(ways, target, count, step.inputs[0].size() / count, false,
                  [&](Recipe& recipe, int lanes) { AddWholeImages(recipe, pool.op, lanes); });
  } else {
    ways.push_back(Always("windows", [&, dtype](Recipe& recipe) {
      WithLayerType(dtype, [&]<class Stored>(Stored) { AddWindows<Stored>(recipe, pool); });
    }));
  }
  ways.push_back({"cuDNN", [&](Recipe& recipe) {
                    const View data = recipe.Input(0);
                    const View output = recipe.Output();
                    const std::optional<PoolProblem> problem = DescribePool(pool, data, output);
                    return problem && recipe.Call(*problem, 0, {data.place, output.place});
                  }});
  return ways;
}

}  // namespace shapewright::cuda
