// Multiply-adds on registers alone, with the instruction that the kernels use: the most that one
// core can do in WebAssembly.
#include <wasm_simd128.h>

#include <array>

namespace {

v128_t MulAdd(v128_t a, v128_t b, v128_t c) {
#ifdef __wasm_relaxed_simd__
  return wasm_f32x4_relaxed_madd(a, b, c);
#else
  return wasm_f32x4_add(wasm_f32x4_mul(a, b), c);
#endif
}

// Each accumulator is a factor of its next value, so that no product can leave the loop.
template <int kAccumulators>
float Loop(int rounds, float factor, float term) {
  const v128_t factors = wasm_f32x4_splat(factor);
  const v128_t terms = wasm_f32x4_splat(term);
  std::array<v128_t, kAccumulators> sums{};
  for (int i = 0; i < kAccumulators; ++i) sums[i] = wasm_f32x4_splat(term + static_cast<float>(i));
#pragma clang loop unroll_count(4)
  for (int round = 0; round < rounds; ++round) {
    for (v128_t& sum : sums) sum = MulAdd(sum, factors, terms);
  }
  v128_t total = terms;
  for (const v128_t sum : sums) total = wasm_f32x4_add(total, sum);
  return wasm_f32x4_extract_lane(total, 0) + wasm_f32x4_extract_lane(total, 1) +
         wasm_f32x4_extract_lane(total, 2) + wasm_f32x4_extract_lane(total, 3);
}

}  // namespace

// Does `rounds * accumulators` multiply-adds of four lanes. Too few accumulators wait for each
// other and too many spill, so the caller tries 8, 10, 12 and 24 and takes the best.
[[clang::export_name("multiplyAdd")]] float MultiplyAdd(int accumulators, int rounds, float factor,
                                                        float term) {
  switch (accumulators) {
    case 8:
      return Loop<8>(rounds, factor, term);
    case 10:
      return Loop<10>(rounds, factor, term);
    case 12:
      return Loop<12>(rounds, factor, term);
    default:
      return Loop<24>(rounds, factor, term);
  }
}
