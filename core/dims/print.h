#pragma once

#include <cstdint>
#include <optional>

#include "core/dims/dim.h"

// The parts of printing that conditions share. ToString(Dim) is declared in dim.h.
namespace shapewright {

// dim == multiple * (dividend % divisor) + rest
struct Remainder {
  int64_t multiple;
  Dim dividend;
  Dim divisor;
  Dim rest;
};

// A remainder that the dim holds in its expanded form, if any.
std::optional<Remainder> FindRemainder(Dim dim);

}  // namespace shapewright
