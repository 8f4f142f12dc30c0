#include "core/ops/shared/count.h"

#include <algorithm>

namespace shapewright {
namespace {

// Numbers stay, so that a message gives whole counts.
void CancelSharedSymbols(Dims& a, Dims& b) {
  for (Dim& factor : a) {
    if (factor.is_constant()) continue;
    if (Dim* const twin = std::ranges::find(b, factor); twin != b.end()) *twin = factor = 1;
  }
}

}  // namespace

void EqualCounts(Relations& r, Dims a, Dims b, Reason reason) {
  CancelSharedSymbols(a, b);
  r.Equal(Product(a), Product(b), reason);
}

Dim RemainingCount(Relations& r, Dims whole, Dims part, Reason reason) {
  CancelSharedSymbols(whole, part);
  return r.Quotient(Product(whole), Product(part), reason);
}

}  // namespace shapewright
