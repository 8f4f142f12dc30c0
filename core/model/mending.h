#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/infer/inference.h"
#include "core/model/model.h"
#include "core/model/revision.h"

namespace shapewright {

struct Mending {
  Model model;        // With the edits made.
  Revision revision;  // Of its text.
  std::vector<Fix> made{};
  std::vector<Fix> advice{};  // Fixes that ranked above one that was made, but edit no text.
  std::vector<Diagnostic> conflicts_left{};
};

// Makes the best fix that has edits, again and again, until no conflict is left or none has one.
// `pick` chooses among the first conflict's fixes instead, counting from 1.
Mending Mend(const Model& model, const Given& given, std::optional<size_t> pick = std::nullopt);

}  // namespace shapewright
