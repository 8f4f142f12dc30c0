#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/scalar/host_device.h"
#include "kernels/scalar/maths.h"
#include "kernels/scalar/matrices.h"

// The routines that walk one sequence. RoutineOp says what they are given.
namespace shapewright::scalar {

SHAPEWRIGHT_HOST_DEVICE inline double LogOfSum(double log_a, double log_b) {
  const double greater = Maximum(log_a, log_b);
  if (greater == -HUGE_VAL) return greater;
  return greater + std::log1p(std::exp(Minimum(log_a, log_b) - greater));
}

// `paths` is scratch for a state before, at and after each label.
SHAPEWRIGHT_HOST_DEVICE inline double CtcLoss(const double* log_chances, int64_t steps,
                                              int64_t classes, const double* task,
                                              int64_t most_labels, double* paths) {
  const double* const labels = task + 3;
  const int64_t states = 2 * Within(task[2], most_labels) + 1;
  FillRow(-HUGE_VAL, states, paths);
  paths[0] = 0;
  for (int64_t step = 0; classes > 0 && step < Within(task[0], steps); ++step) {
    for (int64_t state = states - 1; state >= 0; --state) {
      const bool is_label = state % 2 == 1;
      double total = state > 0 ? LogOfSum(paths[state], paths[state - 1]) : paths[0];
      if (is_label && state > 1 && labels[state / 2] != labels[state / 2 - 1]) {
        total = LogOfSum(total, paths[state - 2]);
      }
      const int64_t emitted = Within(is_label ? labels[state / 2] : task[1], classes - 1);
      paths[state] = total + log_chances[step * classes + emitted];
    }
  }
  return -(states > 1 ? LogOfSum(paths[states - 1], paths[states - 2]) : paths[0]);
}

SHAPEWRIGHT_HOST_DEVICE inline void MatchGreedily(const double* pairs, int64_t count, double most,
                                                  int64_t vertices, double* partners) {
  FillRow(-1, vertices, partners);
  int64_t left = Within(most, count);
  for (int64_t i = 0; i < count && left > 0; ++i) {
    const int64_t a = Within(pairs[2 * i], vertices - 1);
    const int64_t b = Within(pairs[2 * i + 1], vertices - 1);
    if (pairs[2 * i] < 0 || partners[a] >= 0 || partners[b] >= 0) continue;
    partners[a] = static_cast<double>(b);
    partners[b] = static_cast<double>(a);
    --left;
  }
}

// `times` is scratch for the time of each mark's latest event.
SHAPEWRIGHT_HOST_DEVICE inline double HawkesLikelihood(const double* marks, int64_t mark_count,
                                                       const double* events, int64_t event_count,
                                                       double* memories, double* times) {
  double total = 0;
  // Takes away what was expected of the mark up to then, and gives its intensity.
  const auto advance = [&](int64_t mark, double time) {
    const double* const own = marks + 4 * mark;
    const double decay = std::exp(-own[2] * (time - times[mark]));
    total -= own[0] * (time - times[mark]) + own[1] * memories[mark] * (1 - decay);
    memories[mark] *= decay;
    times[mark] = time;
    return own[0] + own[1] * own[2] * memories[mark];
  };
  for (int64_t mark = 0; mark < mark_count; ++mark) memories[mark] = marks[4 * mark + 3];
  FillRow(0, mark_count, times);
  double now = 0;
  for (int64_t i = 1; mark_count > 0 && i <= Within(std::ceil(events[0]), event_count); ++i) {
    const int64_t mark = Within(events[2 * i + 1], mark_count - 1);
    now += events[2 * i];
    const double intensity = advance(mark, now);
    total += std::log(intensity);
    memories[mark] += 1;
  }
  for (int64_t mark = 0; mark < mark_count; ++mark) advance(mark, events[1]);
  return total;
}

}  // namespace shapewright::scalar
