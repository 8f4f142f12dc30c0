#pragma once

#include <cstdint>
#include <optional>

#include "core/model/model.h"
#include "core/report/report.h"

namespace shapewright {

// The batch is the one named size that the peak of the activations depends on; the answer meets the
// network's requirements. Throws Error where there is no such size, or more than one.
LargestBatch FindLargestBatch(const Built& built, const Analysis& analysis, int64_t memory_bytes);

// The weights and the peak of the activations. Nullopt unless all their sizes are numbers.
std::optional<int64_t> BytesToRun(const Analysis& analysis);

}  // namespace shapewright
