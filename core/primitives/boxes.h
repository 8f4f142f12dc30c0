#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "core/primitives/functions.h"

// What the lowerings of detection operators are written with.
namespace shapewright {

// Broadcasts the values to one shape, and joins them on a new last axis.
Value Columns(std::initializer_list<Value> values);
// One position of the last axis, without that axis.
Value Column(Value rows, Dim position);
Value Vector(Builder& builder, std::span<const double> numbers, DType dtype);

struct Corners {
  // From the four columns at `start`.
  static Corners Of(Value rows, int64_t start = 0);
  static Corners Around(Value x, Value y, Value width, Value height);

  Value Rows() const { return Columns({left, top, right, bottom}); }
  Value width() const { return right - left; }
  Value height() const { return bottom - top; }
  Value x() const { return (left + right) / 2; }
  Value y() const { return (top + bottom) / 2; }

  Value left;
  Value top;
  Value right;
  Value bottom;
};

// Takes (lists, count, numbers) in the order of (lists, taken) positions.
Value TakeRows(Value rows, Value positions);
// For flags (lists, count): the positions of those that are set, and then of the others.
Value SetFirst(Value flags);

// All are (lists, count), or broadcast to that. See prim::Suppress.
Value Suppress(const Corners& boxes, Value classes, Value takes_part, prim::Suppress how);

// Numbers that broadcast to one shape.
struct RegionValues {
  Value image;
  Value top;
  Value left;
  Value height;
  Value width;
};
// Of (images, height, width, channels). The result has the regions' shape, and then the channels.
Value PoolRegions(Value images, const RegionValues& regions, prim::PoolRegions how);
// The same, for regions that are points.
Value Interpolate(Value images, Value image, Value y, Value x);

}  // namespace shapewright
