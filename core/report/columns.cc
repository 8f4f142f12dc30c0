#include "core/report/columns.h"

#include <algorithm>

namespace shapewright {

std::string LayOut(const std::vector<Row>& rows, const std::vector<Align>& columns, Colour colour) {
  constexpr size_t kWidestColumn = 60;
  constexpr size_t kGap = 2;
  std::vector<size_t> widths(columns.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      const size_t width = DisplayWidth(row.cells[i]);
      if (width <= kWidestColumn) widths[i] = std::max(widths[i], width);
    }
  }
  std::string text;
  std::string line;
  for (const Row& row : rows) {
    line.clear();
    size_t used = 0;
    size_t column_start = 0;
    for (size_t i = 0; i < row.cells.size(); column_start += widths[i++] + kGap) {
      if (row.cells[i].empty()) continue;
      const size_t width = DisplayWidth(row.cells[i]);
      const size_t indent =
          columns[i] == Align::kRight ? widths[i] - std::min(width, widths[i]) : 0;
      const size_t start = std::max(column_start + indent, used == 0 ? 0 : used + kGap);
      line.append(start - used, ' ').append(row.cells[i]);
      used = start + width;
    }
    text.append(Paint(line, row.style, colour)).push_back('\n');
  }
  return text;
}

}  // namespace shapewright
