#pragma once

#include <cstdint>

#include "kernels/cuda/recipe.h"

namespace shapewright::cuda {

// What becomes of the sums of a product: an Epilogue and its operands. The output and the residual
// are (rows, channels), with a row for each pixel of a convolution.
struct Ending {
  // Of the recipe's step, whose channels are `axis`.
  static Ending Of(const Recipe& recipe, const Epilogue& epilogue, size_t axis);
  // With no epilogue.
  static Ending Bare(View output) { return {.output = std::move(output)}; }

  bool is_bare() const { return !bias && !residual.place && !slopes && !clips; }
  bool HasPacksOf(int width) const;

  template <class Stored>
  Finisher<Stored> Resolve(const Addresses& at) const {
    using T = Wide<Stored>;
    const bool has_bounds = clips && IsFloat(output.dtype);
    return {at(output.place),
            output.strides[0],
            at(bias),
            at(residual.place),
            residual.place ? residual.strides[0] : 0,
            at(slopes),
            has_bounds,
            static_cast<T>(has_bounds ? low : 0),
            static_cast<T>(has_bounds ? high : 0)};
  }

  View output;
  Place bias{};
  View residual{};
  Place slopes{};
  bool clips = false;
  double low = 0;
  double high = 0;
};

// Adds up `parts` arrays of float sums, which lie one after another, and ends them.
void AddEnding(Recipe& recipe, const View& sums, const Ending& ending, int parts = 1);

}  // namespace shapewright::cuda
