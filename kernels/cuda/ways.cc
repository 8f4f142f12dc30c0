#include "kernels/cuda/ways.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>
#include <variant>

namespace shapewright::cuda {

Ways WaysOf(const Step& step, const Target& target) {
  return std::visit(
      [&](const auto& primitive) -> Ways {
        if constexpr (requires { WaysOf(primitive, step, target); }) {
          return WaysOf(primitive, step, target);
        } else {
          throw std::logic_error("a source or a rearrangement became a step");
        }
      },
      step.primitive);
}

std::unique_ptr<Kernel> MakeKernel(const Way& way, const Step& step, const Target& target,
                                   Packer& packer) {
  Recipe recipe(step, target);
  return way.write(recipe) ? std::move(recipe).Finish(packer) : nullptr;
}

Way Always(std::string name, std::function<void(Recipe&)> write, bool is_last_resort) {
  const auto write_all = [write = std::move(write)](Recipe& recipe) {
    write(recipe);
    return true;
  };
  return {std::move(name), write_all, is_last_resort};
}

void AddGroupSizes(Ways& ways, const Target& target, int64_t items, int64_t length,
                   bool is_contiguous, const std::function<void(Recipe&, int lanes)>& write) {
  const int64_t enough_threads = int64_t{target.device->processors} * kBlock;
  int guess = kBlock;
  if (length <= 4 * kWarp || (length <= 4 * kBlock && items * kWarp >= enough_threads))
    guess = kWarp;
  if (length <= 8 || (!is_contiguous && items >= enough_threads)) guess = 1;
  const auto add = [&](int lanes) {
    ways.push_back(
        Always(fmt::format("groups of {}", lanes), [=](Recipe& recipe) { write(recipe, lanes); }));
  };
  add(guess);
  for (const int lanes : {1, kWarp, kBlock}) {
    if (lanes != guess && lanes <= 2 * length && length <= lanes * 4 * kBlock) add(lanes);
  }
}

}  // namespace shapewright::cuda
