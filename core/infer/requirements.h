#pragma once

#include <string>
#include <vector>

#include "core/infer/size_names.h"
#include "core/infer/solving_relations.h"

namespace shapewright {

struct Requirement {
  std::string text;  // A Python condition.
  std::string words;
  Dims about{};  // Shown dims that between them hold its symbols.
};

// All that the solver holds true of its symbols, as a person would say it.
std::vector<Requirement> ListRequirements(Knowledge& knowledge, SizeNames& names);

}  // namespace shapewright
