#pragma once

// The instruction sets that the kernels are compiled for: AVX-512, AVX2, NEON, WASM SIMD and the
// platform's baseline. The others (HWY_NEON is NEON with AES) add only compile time, and SVE's
// sizeless vectors cannot form the arrays that a register tile is. Comes before any Highway header.
#define HWY_DISABLED_TARGETS                                                                       \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | \
   HWY_NEON | HWY_NEON_BF16 | HWY_RVV)
