#pragma once

#include <span>

#include "core/primitives/program.h"

namespace shapewright {

// A rough picture of a tensor's elements, as draws from one normal distribution.
struct Moments {
  double mean = 0;
  double variance = 1;

  double mean_square() const { return mean * mean + variance; }
};

// An open dim counts as a small one.
double CountOf(Dim dim);
double CountOf(std::span<const Dim> dims);

// How many products a convolution, a matmul or a recurrence adds up for each result.
double FanIn(const Program& program, const Instruction& instruction);

// Of the result of anything but a variable, taking its inputs to be independent.
Moments EstimateMoments(const Program& program, const Instruction& instruction,
                        std::span<const Moments> inputs);

}  // namespace shapewright
