#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/cuda/recipe.h"

namespace shapewright::cuda {

// One way to run a step.
struct Way {
  std::string name;
  // False where this way turns out not to apply.
  std::function<bool(Recipe&)> write;
  bool is_last_resort = false;  // Too slow to be worth timing.
};
using Ways = std::vector<Way>;

// Some way always applies, and the first that does is the best guess. They refer to the step.
Ways WaysOf(const Step& step, const Target& target);

// Null where the way does not apply.
std::unique_ptr<Kernel> MakeKernel(const Way& way, const Step& step, const Target& target,
                                   Packer& packer);

// For the files that list the ways of each primitive.

Way Always(std::string name, std::function<void(Recipe&)> write, bool is_last_resort = false);
// For a body that takes groups: one way for each sensible size of group. `items` each have `length`
// elements to go through, and `is_contiguous` says that those are neighbours in memory.
void AddGroupSizes(Ways& ways, const Target& target, int64_t items, int64_t length,
                   bool is_contiguous, const std::function<void(Recipe&, int lanes)>& write);

Ways WaysOf(const prim::Copy&, const Step& step, const Target& target);
Ways WaysOf(const prim::Map& map, const Step& step, const Target& target);
Ways WaysOf(const prim::Gather& gather, const Step& step, const Target& target);
Ways WaysOf(const prim::Reduce& reduce, const Step& step, const Target& target);
Ways WaysOf(const prim::CumulativeSum&, const Step& step, const Target& target);
Ways WaysOf(const prim::Softmax& softmax, const Step& step, const Target& target);
Ways WaysOf(const prim::Normalize& normalize, const Step& step, const Target& target);
Ways WaysOf(const prim::ArgSort& sort, const Step& step, const Target& target);
Ways WaysOf(const prim::Resize& resize, const Step& step, const Target& target);
Ways WaysOf(const prim::MatMul& matmul, const Step& step, const Target& target);
Ways WaysOf(const prim::Convolution& convolution, const Step& step, const Target& target);
Ways WaysOf(const prim::Pool& pool, const Step& step, const Target& target);
Ways WaysOf(const prim::Recurrence& recurrence, const Step& step, const Target& target);
Ways WaysOf(const prim::Suppress& suppress, const Step& step, const Target& target);
Ways WaysOf(const prim::PoolRegions& pool, const Step& step, const Target& target);
Ways WaysOf(const prim::Scatter& scatter, const Step& step, const Target& target);
Ways WaysOf(const prim::Routine& routine, const Step& step, const Target& target);
Ways WaysOf(const prim::Iota&, const Step& step, const Target& target);
Ways WaysOf(const prim::Random& random, const Step& step, const Target& target);
Ways WaysOf(const prim::Categorical& categorical, const Step& step, const Target& target);

}  // namespace shapewright::cuda
