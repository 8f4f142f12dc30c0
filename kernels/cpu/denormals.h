#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace shapewright::cpu {

// While it lives, this thread reads and writes denormal numbers as zero. Trained weights that have
// decayed breed them, and many x86 processors take a hundred times longer to multiply one.
class [[maybe_unused]] DenormalsAsZero {
#ifdef __x86_64__
 public:
  DenormalsAsZero() { _mm_setcsr(saved_ | kReadAsZero | kWriteAsZero); }
  DenormalsAsZero(const DenormalsAsZero&) = delete;
  DenormalsAsZero& operator=(const DenormalsAsZero&) = delete;
  ~DenormalsAsZero() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kReadAsZero = 0x0040;
  static constexpr unsigned kWriteAsZero = 0x8000;

  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace shapewright::cpu
