#pragma once

#include <memory>

#include "core/graph/source.h"

namespace shapewright::python {

// The call in the user's own code that is under way. Null where its text cannot be had.
std::shared_ptr<const CallSite> CurrentOrigin();

}  // namespace shapewright::python
