#include <optional>

#include "core/plan/views.h"
#include "kernels/cuda/elementwise.h"
#include "kernels/cuda/products.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

constexpr int kRanks = 8;

std::optional<View> Reshaped(const View& view, const Ints& shape) {
  const std::optional<Operand> reshaped =
      shapewright::Reshaped({view.dtype, view.shape, view.strides}, shape);
  if (!reshaped) return std::nullopt;
  return View{view.place, view.dtype, shape, reshaped->strides};
}

bool IsOneMatrix(const Operand& operand) {
  for (size_t axis = 0; axis + 2 < operand.shape.size(); ++axis) {
    if (operand.shape[axis] > 1 && operand.strides[axis] != 0) return false;
  }
  return true;
}

// With one matrix on the right, the left's batches are just more rows.
ProductSize SizeOfProduct(const Step& step) {
  const Ints& shape = step.output.shape;
  const int64_t all_rows = step.output.size() / shape.back();
  const int64_t rows = IsOneMatrix(step.inputs[1]) ? all_rows : shape[shape.size() - 2];
  return {all_rows / rows, rows, step.inputs[0].shape.back(), shape.back()};
}

// As it lies if it can be, else as a dense copy.
View AsMatrices(Recipe& recipe, const View& view, const Ints& shape, bool must_be_dense) {
  if (view.size() == 0) return View::Dense(view.place, view.dtype, shape);
  const std::optional<View> as_it_lies = Reshaped(view, shape);
  if (as_it_lies && IsMatrices(*as_it_lies) && (!must_be_dense || as_it_lies->HasPacksOf(4))) {
    return *as_it_lies;
  }
  const View copy = Rearranged(recipe, view, View::Dense({}, view.dtype, view.shape));
  return View::Dense(copy.place, view.dtype, shape);
}

Product ProductOf(Recipe& recipe, const Epilogue& epilogue, bool packs_right) {
  const auto [batches, rows, depth, columns] = SizeOfProduct(recipe.step);
  View right = recipe.Input(1);
  const size_t rank = right.shape.size();
  if (batches == 1)
    right = {right.place, right.dtype, right.shape.slice(rank - 2), right.strides.slice(rank - 2)};
  return {AsMatrices(recipe, recipe.Input(0), {batches, rows, depth}, false),
          AsMatrices(recipe, right, {batches, depth, columns}, packs_right),
          Ending::Of(recipe, epilogue, rank - 1)};
}

}  // namespace

Ways WaysOf(const prim::MatMul& matmul, const Step& step, const Target& target) {
  const ProductSize size = SizeOfProduct(step);
  Ways ways;
  const auto add = [&](const Multipliers& multipliers, bool packs_right) {
    for (const Multiplier& multiplier : multipliers) {
      const auto write = [=, &matmul](Recipe& recipe) {
        return multiplier.write(recipe, ProductOf(recipe, matmul.epilogue, packs_right));
      };
      ways.push_back(
          {(packs_right ? "packed, " : "") + multiplier.name, write, multiplier.is_last_resort});
    }
  };
  add(GeneralMultipliers(size, kRanks), false);
  if (IsTrueFloat32(step.inputs[0].dtype, target) && size.columns % 4 == 0) {
    // Without tensor cores, kernels are fastest where the columns are neighbours.
    if (step.inputs[1].is_constant) add(GeneralMultipliers(size, kRanks / 2), true);
    add(TiledMultipliers(size, *target.device), true);
  }
  return ways;
}

}  // namespace shapewright::cuda
