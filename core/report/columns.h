#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/report/text.h"

namespace shapewright {

enum class Align : uint8_t { kLeft, kRight };

struct Row {
  std::vector<std::string> cells;  // Printable, and no more than there are columns.
  Style style = Style::kPlain;
};

// A line for each row. A cell of unusual width pushes the rest of its own row along, and no other.
std::string LayOut(const std::vector<Row>& rows, const std::vector<Align>& columns, Colour colour);

}  // namespace shapewright
