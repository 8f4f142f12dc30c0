#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/plan/step.h"
#include "core/runtime/fingerprint.h"
#include "kernels/cuda/recipe.h"
#include "native/cuda/cuda_backend.h"

namespace shapewright::cuda {

// Times the ways to run steps. Steps that differ only in where their operands are share a result.
class Tuner {
 public:
  explicit Tuner(const Target& target) : target_(target) {}

  // Does nothing for a step that it has timed before.
  void Time(const Step& step);
  // Fastest first. Empty for a step that has not been timed, or that there was no memory to time.
  std::span<const WayTime> TimesOf(const Step& step) const;

 private:
  const Target& target_;
  std::map<Fingerprint, std::vector<WayTime>> times_;
};

}  // namespace shapewright::cuda
