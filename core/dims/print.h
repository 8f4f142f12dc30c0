#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "core/dims/dim.h"
#include "core/dims/expression.h"

// The parts of printing that conditions and explanations need. ToString(Dim) is in dim.h.
namespace shapewright {

// Prints with other text for each symbol.
using SymbolText = std::function<std::string(const Atom* symbol)>;
std::string ToString(Dim dim, const SymbolText& name);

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
