#include "kernels/cpu/window_boxes.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>
#include <variant>

#include "core/dims/checked.h"
#include "kernels/cpu/operands.h"

namespace shapewright::cpu {
namespace {

constexpr size_t kMaxListedTaps = size_t{1} << 20;

// Along one axis, output `first_output + i * output_step` reads, through each tap, the input at
// `position + i * input_step`.
struct Phase {
  struct Tap {
    int64_t position;
    int64_t index;
  };

  int64_t first_output;
  int64_t output_step;
  int64_t input_step;
  std::vector<Tap> taps;  // By position.
};

// The `count` outputs of a phase from the `first` on, and the taps that meet the input there.
struct Stretch {
  const Phase* phase;
  int64_t first;
  int64_t count;
  std::span<const Phase::Tap> taps;
  size_t padded_taps;
};

std::vector<Phase> PhasesOf(const WindowAxis& axis, bool transposed, int64_t outputs) {
  const int64_t size = axis.size.value();
  const int64_t pad = axis.pad_before.value();
  if (!transposed) {
    Phase phase{0, 1, axis.stride, {}};
    for (int64_t tap = 0; tap < size; ++tap) phase.taps.push_back({tap * axis.dilation - pad, tap});
    return {phase};
  }
  std::vector<Phase> phases;
  for (int64_t first = 0; first < std::min(axis.stride, outputs); ++first) {
    phases.push_back({first, axis.stride, 1, {}});
  }
  for (int64_t tap = size; tap-- > 0;) {
    const int64_t output = tap * axis.dilation - pad;  // That which input 0 adds to.
    const int64_t first = CheckedMod(output, axis.stride);
    if (first < outputs) phases[first].taps.push_back({(first - output) / axis.stride, tap});
  }
  return phases;
}

std::vector<Stretch> StretchesOf(std::span<const Phase> phases, int64_t inputs, int64_t pad_after,
                                 int64_t outputs) {
  std::vector<Stretch> stretches;
  for (const Phase& phase : phases) {
    for (int64_t i = 0; phase.first_output + i * phase.output_step < outputs; ++i) {
      const auto taps_before = [&](int64_t position) -> size_t {
        return std::ranges::lower_bound(phase.taps, position - i * phase.input_step, {},
                                        &Phase::Tap::position) -
               phase.taps.begin();
      };
      const size_t skipped = taps_before(0);
      const Stretch next{&phase, i, 1,
                         std::span(phase.taps).subspan(skipped, taps_before(inputs) - skipped),
                         taps_before(inputs + pad_after)};
      Stretch* const last = i > 0 ? &stretches.back() : nullptr;
      if (last && last->taps.data() == next.taps.data() && last->taps.size() == next.taps.size() &&
          last->padded_taps == next.padded_taps) {
        ++last->count;
      } else {
        stretches.push_back(next);
      }
    }
  }
  return stretches;
}

// Adds an axis to a box. `step` is the distance between neighbours along it.
Box Extended(const Box& box, const Stretch& stretch, int64_t window_size, Pixel step) {
  const Phase& phase = *stretch.phase;
  const auto at = [&](int64_t input, int64_t output) {
    return Pixel{static_cast<ptrdiff_t>(input * step.input),
                 static_cast<ptrdiff_t>(output * step.output),
                 static_cast<ptrdiff_t>(output * step.residual)};
  };
  Box extended{box.grid, {}, box.padded_taps * static_cast<float>(stretch.padded_taps)};
  extended.grid.Shift(at(0, phase.first_output + stretch.first * phase.output_step));
  extended.grid.AddAxis(static_cast<size_t>(stretch.count),
                        at(stretch.taps.empty() ? 0 : phase.input_step, phase.output_step));
  extended.taps.reserve(box.taps.size() * stretch.taps.size());
  for (const TapRun& outer : box.taps) {
    for (const Phase::Tap& tap : stretch.taps) {
      const int64_t position = tap.position + stretch.first * phase.input_step;
      extended.taps.push_back({outer.input + at(position, 0).input,
                               static_cast<size_t>(outer.first_tap * window_size + tap.index), 1});
    }
  }
  return extended;
}

// The distance between neighbours along an axis of the step's operands.
Pixel StepAlong(const Step& step, size_t axis) {
  Pixel distance = PixelStep(step);
  for (size_t inner = std::max<size_t>(axis, 1) + 1; inner < step.output.shape.size(); ++inner) {
    distance.input *= static_cast<ptrdiff_t>(step.inputs[0].shape[inner]);
    distance.output *= static_cast<ptrdiff_t>(step.output.shape[inner]);
    distance.residual *= static_cast<ptrdiff_t>(step.output.shape[inner]);
  }
  return distance;
}

}  // namespace

Pixel PixelStep(const Step& step) {
  const auto* convolution = std::get_if<prim::Convolution>(&step.primitive);
  const size_t residual = convolution ? convolution->epilogue.residual : 0;
  const size_t last = step.output.shape.size() - 1;
  return {StrideOf(step.inputs[0], last), StrideOf(step.output, last),
          residual ? StrideOf(step.inputs[residual], last) : 0};
}

WindowBoxes::WindowBoxes(const PixelGrid& grid) { Add({grid, {{0, 0, 1}}}); }

std::optional<WindowBoxes> WindowBoxes::Of(const Step& step) {
  const auto* convolution = std::get_if<prim::Convolution>(&step.primitive);
  const Window& window =
      convolution ? convolution->window : std::get<prim::Pool>(step.primitive).window;
  std::vector<Box> boxes = {{{}, {{0, 0, 1}}}};
  boxes[0].grid.AddAxis(DimOf(step.output, 0), StepAlong(step, 0));
  for (size_t axis = 2; const WindowAxis& along : window) {
    if (std::cmp_greater(along.size.value(), kMaxListedTaps)) return std::nullopt;
    const int64_t inputs = step.inputs[0].shape[axis];
    const int64_t outputs = step.output.shape[axis];
    const std::vector<Phase> phases =
        PhasesOf(along, convolution && convolution->transposed, outputs);
    const std::vector<Stretch> stretches =
        StretchesOf(phases, inputs, convolution ? 0 : along.pad_after.value(), outputs);
    std::vector<Box> extended;
    uint64_t listed = 0;
    for (const Box& box : boxes) {
      for (const Stretch& stretch : stretches) {
        listed += uint64_t{box.taps.size()} * stretch.taps.size() + 1;
        if (listed > kMaxListedTaps) return std::nullopt;
        extended.push_back(Extended(box, stretch, along.size.value(), StepAlong(step, axis)));
      }
    }
    boxes = std::move(extended);
    ++axis;
  }
  WindowBoxes result;
  for (Box& box : boxes) result.Add(std::move(box));
  return result;
}

void WindowBoxes::Add(Box box) {
  ends_.push_back((ends_.empty() ? 0 : ends_.back()) + box.grid.size());
  meetings_ += static_cast<double>(box.grid.size()) * static_cast<double>(box.taps.size());
  boxes_.push_back(std::move(box));
}

void WindowBoxes::JoinAdjacentTaps(size_t channels) {
  for (Box& box : boxes_) {
    std::vector<TapRun> runs;
    for (const TapRun& tap : box.taps) {
      TapRun* const last = runs.empty() ? nullptr : &runs.back();
      if (last && tap.first_tap == last->first_tap + last->tap_count &&
          tap.input == last->input + static_cast<ptrdiff_t>(last->tap_count * channels)) {
        ++last->tap_count;
      } else {
        runs.push_back(tap);
      }
    }
    box.taps = std::move(runs);
  }
}

void WindowBoxes::List(Part pixels, Block& block) const {
  assert(pixels.count <= kMaxBlock);
  size_t box = std::ranges::upper_bound(ends_, pixels.first) - ends_.begin();
  block.segment_count = 0;
  for (size_t done = 0; done < pixels.count; ++box) {
    const PixelGrid& grid = boxes_[box].grid;
    const size_t left = ends_[box] - (pixels.first + done);
    const size_t count = std::min(left, pixels.count - done);
    grid.List(grid.size() - left, count, block.pixels + done);
    block.segment_storage[block.segment_count++] = {&boxes_[box], done, count};
    done += count;
  }
}

}  // namespace shapewright::cpu
