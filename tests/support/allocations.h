#pragma once

#include <cstddef>

namespace shapewright {

// How often any thread of the test program has called operator new.
size_t AllocationCount();

}  // namespace shapewright
