#include "kernels/cuda/ending.h"

namespace shapewright::cuda {
namespace {

View AsRows(const View& view, size_t axis) {
  const size_t rank = view.shape.size();
  const size_t row_axis = axis + 1 == rank ? rank - 2 : rank - 1;
  const int64_t channels = view.shape[axis];
  return {view.place, view.dtype, {view.size() / channels, channels}, {view.strides[row_axis], 1}};
}

template <class Stored, int kWidth>
void LaunchEnding(Recipe& recipe, const View& sums, const Ending& ending, int parts) {
  recipe.Launch(sums.size() / kWidth, [=](const Addresses& at) {
    return FinishSums<Stored, kWidth>{at(sums.place),
                                      sums.strides[0],
                                      parts,
                                      sums.shape[0] * sums.strides[0],
                                      Divisor::Of(sums.shape[1] / kWidth),
                                      ending.Resolve<Stored>(at)};
  });
}

}  // namespace

Ending Ending::Of(const Recipe& recipe, const Epilogue& epilogue, size_t axis) {
  Ending ending = Bare(AsRows(recipe.Output(), axis));
  if (epilogue.bias != 0) ending.bias = recipe.Input(epilogue.bias).place;
  if (epilogue.residual != 0) ending.residual = AsRows(recipe.Input(epilogue.residual), axis);
  if (epilogue.slopes != 0) ending.slopes = recipe.Input(epilogue.slopes).place;
  ending.clips = epilogue.activation == Epilogue::Activation::kClip;
  ending.low = epilogue.low;
  ending.high = epilogue.high;
  return ending;
}

bool Ending::HasPacksOf(int width) const {
  const auto has_packs = [&](Place place) {
    return View::Dense(place, output.dtype, {output.shape[1]}).HasPacksOf(width);
  };
  return output.HasPacksOf(width) && has_packs(bias) && has_packs(slopes) &&
         (!residual.place || residual.HasPacksOf(width));
}

void AddEnding(Recipe& recipe, const View& sums, const Ending& ending, int parts) {
  if (!IsTuned(sums.dtype)) return LaunchEnding<double, 1>(recipe, sums, ending, parts);
  WithTunedType(sums.dtype, [&]<class Stored>(Stored) {
    constexpr int kWidth = kWidthOf<Stored>;
    if (sums.HasPacksOf(kWidth) && ending.HasPacksOf(kWidth)) {
      LaunchEnding<Stored, kWidth>(recipe, sums, ending, parts);
    } else {
      LaunchEnding<Stored, 1>(recipe, sums, ending, parts);
    }
  });
}

}  // namespace shapewright::cuda
