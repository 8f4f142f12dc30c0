#pragma once

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/primitives/builder.h"

// Slices that are named by coordinates, which lie along axis 0 of the indices and wrap.
namespace shapewright::mxnet {

// States that `selected` holds the slices of `whole` at `indices`.
void RelateCoordinates(Relations& r, Port whole, Port indices, Port selected);

Value TakeSlices(Value whole, Value indices, const Dims& selected);
// A copy of `whole` with those slices replaced. Of two at one place, the later stays.
Value PutSlices(Value whole, Value indices, Value selected);

}  // namespace shapewright::mxnet
