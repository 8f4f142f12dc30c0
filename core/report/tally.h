#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/dims/dim.h"

namespace shapewright {

// A count past 64 bits, or a formula that grows too long, is reported as not known.
std::optional<Dim> UnlessOverflow(auto count) {
  try {
    return count();
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

// A sum, of which some terms may not be known.
struct Tally {
  void Add(std::optional<Dim> term);
  // Python expressions that add up to `known`: one for each kind of term, unless the whole is
  // much shorter as one polynomial.
  std::vector<std::string> Addends() const;
  std::string Formula() const;

  Dim known = 0;
  std::vector<Dim> symbolic_terms{};
  size_t unknown_terms = 0;
};

}  // namespace shapewright
