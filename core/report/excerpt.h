#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/source.h"
#include "core/report/text.h"

namespace shapewright {

// A span to underline, with what to write beside it.
struct Mark {
  Span span{};
  char underline = '-';
  Style style = Style::kGuide;
  std::string label{};
};

inline bool IsSamePlace(const Location& a, const Location& b) {
  return a.source == b.source && a.span == b.span;
}

// A cause's message, after its node's name unless the reader can see that already: one line of a
// helper function makes many nodes.
std::string LabelOf(const Cause& cause);

// The marked lines of `source` in order, each after its number, which takes `gutter` columns.
std::string RenderExcerpt(const Source& source, const std::vector<Mark>& marks, size_t gutter,
                          Colour colour);

}  // namespace shapewright
