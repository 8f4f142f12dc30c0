#pragma once

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/ops/schema.h"

namespace shapewright::mxnet {

// What the entries of a target mean, besides sizes. The numbers are those of `_npx_reshape`.
inline constexpr Dim kInfer = -1;
inline constexpr Dim kCopy = -2;
inline constexpr Dim kDropOne = -3;
inline constexpr Dim kCopyRest = -4;
inline constexpr Dim kMerge = -5;
inline constexpr Dim kSplit = -6;  // Into the next two entries.

// The shape that a reshape asks for: sizes, and codes that read the data's dims in turn.
struct ReshapeTarget {
  // Refuses entries that fit no data. `bad_split` is the message for a malformed kSplit.
  void Check(Declaration& s, const char* bad_split) const;
  // States that the output is the first input under this shape.
  void Relate(Relations& r) const;

  Dims entries;
  bool reverse = false;  // Both the entries and the data's dims are read from the right.
};

// States that a reshape keeps the number of elements.
void KeepCount(Relations& r, const Dims& before, const Dims& after);

}  // namespace shapewright::mxnet
