#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

void AddDraws(Recipe& recipe, const prim::Random& random) {
  const Source source = {recipe.target.seed, random.stream};
  const Distribution distribution = random.distribution;
  const Place output = recipe.Output().place;
  const int64_t count = recipe.step.output.size();
  if (distribution == Distribution::kBits) {
    recipe.Launch(count, [=](const Addresses& at) { return DrawBits{source, at(output)}; });
    return;
  }
  WithFloatType(recipe.step.output.dtype, [&]<class T>(T) {
    if (recipe.step.inputs.empty()) {
      recipe.Launch(DivideUp(count, DrawBlocks<T>::kCount), [=](const Addresses& at) {
        return DrawBlocks<T>{source, at(output), count, distribution == Distribution::kNormal};
      });
    } else {
      recipe.Launch(count, [=, parameters = recipe.Input(0).place](const Addresses& at) {
        return DrawForParameters<T>{source, at(parameters), at(output),
                                    distribution == Distribution::kGamma};
      });
    }
  });
}

void AddClassDraws(Recipe& recipe, uint32_t stream) {
  const View weights = recipe.Input(0);
  const View output = recipe.Output();
  const Lines rows = {weights.shape[1], Divisor::Of(1)};
  const Place totals = recipe.Scratch(weights.size() * int64_t{sizeof(double)});
  WithFloatType(weights.dtype, [&]<class T>(T) {
    const auto scan = [=](const Addresses& at) {
      return ScanLines<T, double>{at(weights.place), at(totals), rows, true};
    };
    recipe.Launch(weights.shape[0], scan, rows.length > kWarp ? kBlock : 1);
  });
  const Source source = {recipe.target.seed, stream};
  recipe.Launch(output.size(), [=](const Addresses& at) {
    return DrawClasses{source, at(totals), at(output.place), rows.length,
                       Divisor::Of(output.shape[1])};
  });
}

}  // namespace

Ways WaysOf(const prim::Iota&, const Step& step, const Target&) {
  return {Always("plain", [&](Recipe& recipe) {
    const Place output = recipe.Output().place;
    recipe.Launch(step.output.size(), [=](const Addresses& at) { return Count{at(output)}; });
  })};
}

Ways WaysOf(const prim::Random& random, const Step&, const Target&) {
  return {Always("plain", [&](Recipe& recipe) { AddDraws(recipe, random); })};
}

Ways WaysOf(const prim::Categorical& categorical, const Step&, const Target&) {
  return {Always("plain", [&](Recipe& recipe) { AddClassDraws(recipe, categorical.stream); })};
}

}  // namespace shapewright::cuda
