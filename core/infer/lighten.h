#pragma once

#include "core/dims/dim.h"

namespace shapewright {

// The lightest dim that equals `dim` wherever `zero` is zero, among those easily found.
Dim Lighten(Dim dim, Dim zero);

}  // namespace shapewright
