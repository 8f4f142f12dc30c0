#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/dims/dim.h"
#include "core/plan/step.h"

// The arithmetic of strided views. An order lists axes from the outermost in memory to the
// innermost.
namespace shapewright {

Ints RowMajorOrder(size_t rank);
// Row-major, but with `axis` innermost: channels-last, for axis 1.
Ints OrderEndingIn(size_t axis, size_t rank);
// The order in which the view's axes lie. Row-major where it repeats elements.
Ints OrderOf(const Operand& view);
// Whether a stride of zero gives the same element more than once.
bool Repeats(const Operand& view);

Ints DenseStrides(const Ints& shape, const Ints& order);

// Each of these gives the same elements of the same buffer, or nullopt where no strides can.

// With no gaps in that order.
std::optional<Operand> AsDense(const Operand& view, const Ints& order);
// As runs along `axis` that lie evenly apart, in row-major order of the other axes. Strides that
// meant nothing are set to match.
std::optional<Operand> AsRuns(const Operand& view, size_t axis);
std::optional<Operand> Reshaped(const Operand& view, const Ints& shape);

Operand Transposed(const Operand& view, const Ints& order);
Operand Broadcasted(const Operand& view, const Ints& shape);
Operand Sliced(const Operand& view, int axis, int64_t begin, int64_t count, int64_t step = 1);
// A view that is dense in `order`, as (outer, the axis, inner).
Operand AroundAxis(const Operand& view, const Ints& order, int axis);

// Leaves an elementwise step with the fewest axes that walk its output in memory order.
void MergeAxes(Step& step);

}  // namespace shapewright
