#include <algorithm>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/distributions.h"

namespace shapewright::reference {
namespace {

scalar::ElementBits BitsOf(const Call& call, uint32_t stream, int64_t element) {
  const auto [seed, round] = call.arguments.random;
  return {seed, round, stream, static_cast<uint64_t>(element)};
}

template <class T>
void DrawInBlocks(const prim::Random& random, const Call& call, int64_t count) {
  constexpr int64_t kCount = scalar::Draws<T>::kCount;
  for (int64_t first = 0; first < count; first += kCount) {
    scalar::ElementBits bits = BitsOf(call, random.stream, first);
    const scalar::Draws<T> draws = random.distribution == Distribution::kNormal
                                       ? scalar::Normals<T>(bits)
                                       : scalar::Uniforms<T>(bits);
    std::copy_n(draws.values, std::min(kCount, count - first), call.Output<T>() + first);
  }
}

template <class T>
void DrawForEachParameter(const prim::Random& random, const Call& call, int64_t count) {
  const auto sample = random.distribution == Distribution::kGamma ? scalar::Gamma : scalar::Poisson;
  for (int64_t i = 0; i < count; ++i) {
    scalar::ElementBits bits = BitsOf(call, random.stream, i);
    call.Output<T>()[i] = static_cast<T>(sample(bits, call.Input<T>(0)[i]));
  }
}

}  // namespace

void Run(const prim::Random& random, const Call& call) {
  const int64_t count = call.step.output.size();
  if (random.distribution == Distribution::kBits) {
    uint64_t* const words = call.Output<uint64_t>();
    for (int64_t i = 0; i < count; ++i) words[i] = BitsOf(call, random.stream, i).Next();
    return;
  }
  WithFloatType(call.step.output.dtype, [&]<class T>(T) {
    if (call.step.inputs.empty()) return DrawInBlocks<T>(random, call, count);
    DrawForEachParameter<T>(random, call, count);
  });
}

size_t ScratchBytes(const prim::Categorical&, const Step& step) {
  return ByteSize(DType::kFloat64, step.inputs[0].shape.slice(1));
}

void Run(const prim::Categorical& categorical, const Call& call) {
  const int64_t classes = call.step.inputs[0].shape[1];
  const int64_t draws = call.step.output.shape[1];
  double* const totals = call.Scratch<double>();
  for (int64_t row = 0; row < call.step.output.shape[0]; ++row) {
    double total = 0;
    WithFloatType(call.step.inputs[0].dtype, [&]<class T>(T) {
      const T* const weights = call.Input<T>(0) + row * classes;
      for (int64_t i = 0; i < classes; ++i) totals[i] = total += weights[i] > 0 ? weights[i] : 0;
    });
    for (int64_t element = row * draws; element < (row + 1) * draws; ++element) {
      scalar::ElementBits bits = BitsOf(call, categorical.stream, element);
      const double point = scalar::Uniform(bits) * total;
      call.Output<int64_t>()[element] =
          std::upper_bound(totals, totals + classes - 1, point) - totals;
    }
  }
}

}  // namespace shapewright::reference
