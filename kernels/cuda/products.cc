#include "kernels/cuda/products.h"

#include <fmt/format.h>

namespace shapewright::cuda {
namespace {

using Solve = std::function<bool(Recipe&, const GemmProblem&, const Product&)>;

bool AddFused(Recipe& recipe, const Product& product, const Solve& solve) {
  const std::optional<GemmProblem> problem =
      DescribeProduct(product, recipe.target.precision == Precision::kTf32);
  return problem && solve(recipe, *problem, product);
}

bool AddWithEndingApart(Recipe& recipe, const Product& product, const Solve& solve) {
  const View& output = product.ending.output;
  if (product.ending.is_bare()) return false;
  if (!AddFused(recipe, {product.left, product.right, Ending::Bare(output)}, solve)) return false;
  AddEnding(recipe, output, product.ending);
  return true;
}

Solve ByLibrary(int rank) {
  return [rank](Recipe& recipe, const GemmProblem& problem, const Product& product) {
    const Ending& ending = product.ending;
    return SuitsLibrary(problem) &&
           recipe.Call(problem, rank,
                       {product.right.place, product.left.place, ending.residual.place, ending.bias,
                        ending.output.place});
  };
}

template <class In, class Out>
void LaunchPlain(Recipe& recipe, const GemmProblem& problem, const Product& product, int lanes) {
  const auto body = [=](const Addresses& at) {
    const Ending& ending = product.ending;
    return Multiply<In, Out>{
        problem,         at(product.right.place), at(product.left.place), at(ending.residual.place),
        at(ending.bias), at(ending.output.place), Divisor::Of(problem.m), Divisor::Of(problem.n)};
  };
  recipe.Launch(problem.batches * problem.m * problem.n, body, lanes);
}

bool Plainly(Recipe& recipe, const GemmProblem& problem, const Product& product) {
  const bool reads_along_depth = problem.a.transposed && problem.k >= kWarp;
  const int lanes = !reads_along_depth ? 1 : (problem.k > 4 * kBlock ? kBlock : kWarp);
  WithLayerType(problem.input_type, [&]<class In>(In) {
    if (problem.output_type == problem.input_type) {
      LaunchPlain<In, In>(recipe, problem, product, lanes);
    } else {
      LaunchPlain<In, Wide<In>>(recipe, problem, product, lanes);
    }
  });
  return true;
}

}  // namespace

Multipliers GeneralMultipliers(const ProductSize& size, int ranks) {
  Multipliers multipliers;
  for (const bool fuses : {true, false}) {
    // An ending apart is a last pass over the results, and so seldom worth many trials.
    for (int rank = 0; rank < (fuses ? ranks : DivideUp(ranks, 2)); ++rank) {
      multipliers.push_back({fmt::format("cuBLASLt {}{}", rank, fuses ? "" : ", ending apart"),
                             [=](Recipe& recipe, const Product& product) {
                               return (fuses ? AddFused : AddWithEndingApart)(recipe, product,
                                                                              ByLibrary(rank));
                             }});
    }
  }
  const auto write = [](Recipe& recipe, const Product& product) {
    return AddFused(recipe, product, Plainly) || AddWithEndingApart(recipe, product, Plainly);
  };
  multipliers.push_back({"plain", write, size.batches * size.rows > 4});
  return multipliers;
}

}  // namespace shapewright::cuda
