#pragma once

#include <cstddef>

namespace shapewright::cpu {

// Where channel 0 of one output pixel, or one row of a matrix product, lies in each operand.
// Counted in floats from the operand's start.
struct Pixel {
  ptrdiff_t input;
  ptrdiff_t output;
  ptrdiff_t residual;

  friend bool operator==(Pixel, Pixel) = default;
  friend Pixel operator+(Pixel a, Pixel b) {
    return {a.input + b.input, a.output + b.output, a.residual + b.residual};
  }
  friend Pixel operator*(Pixel step, size_t count) {
    const auto times = static_cast<ptrdiff_t>(count);
    return {step.input * times, step.output * times, step.residual * times};
  }
};

// Neighbouring taps of a window whose inputs follow each other in memory, as their weights do.
struct TapRun {
  ptrdiff_t input;  // From the pixel's input offset.
  size_t first_tap;
  size_t tap_count;
};

// What becomes of a tile's sums while they are in registers:
// output = activation(sum + bias + residual). A null pointer leaves its term out.
struct TileEpilogue {
  float* output = nullptr;
  const float* residual = nullptr;
  const float* bias = nullptr;    // One per channel.
  const float* slopes = nullptr;  // One per channel, for a leaky activation.
  bool clips = false;
  float low = 0;
  float high = 0;
};

}  // namespace shapewright::cpu
