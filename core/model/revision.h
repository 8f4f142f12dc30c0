#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/diagnostic.h"

namespace shapewright {

// A text that is edited again and again, and can show all that has changed.
class Revision {
 public:
  explicit Revision(std::string_view original);

  // The spans are in the text as it is now, and in order.
  void Apply(std::span<const TextEdit> edits);

  // A unified diff against the original, with its bytes as they are; empty where nothing changed.
  std::string Diff(std::string_view file_name) const;

 private:
  void Apply(const TextEdit& edit);
  bool IsChanged(size_t line) const { return revised_[line] != original_[line]; }
  std::string Hunk(size_t first, size_t end, ptrdiff_t& growth) const;

  std::vector<std::string> original_;  // Lines, with their endings.
  std::vector<std::string> revised_;   // For each of those, the whole lines that it has become.
};

}  // namespace shapewright
