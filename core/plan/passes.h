#pragma once

#include <span>
#include <vector>

#include "core/primitives/program.h"

// Rewrites that keep what a program computes, up to rounding. Each takes linear time.
namespace shapewright {

// Drops the instructions that no output depends on, and renumbers the rest.
void RemoveDeadCode(Program& program);
// By instruction: whether any of `results` depends on it.
std::vector<bool> FindNeeded(const Program& program, std::span<const InstructionId> results);

// Puts casts around arithmetic on narrow dtypes, so that kernels know only the four widened ones.
void WidenArithmetic(Program& program);

// Takes what follows a convolution or a matmul into it: constant per-channel factors (BatchNorm)
// into its weights, and a bias, a residual and an activation into its epilogue.
void FuseEpilogues(Program& program);

// Joins chains of elementwise primitives into one formula each, with their numbers written in.
void FuseMaps(Program& program);

}  // namespace shapewright
