#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

#include "core/ops/schema.h"

// For one struct that stands for many operators, each a row of a constant table.
namespace shapewright::mxnet {

// The registered name, then any aliases.
using Names = std::array<const char*, 4>;

// One member of every row, as an array of its own. Reading only these keeps the table out of the
// program, so that names link without docs and lowerings.
template <const auto& kTable, auto kMember>
inline constexpr auto kColumn = [] {
  std::array<std::remove_cvref_t<decltype(kTable[0].*kMember)>, std::size(kTable)> column{};
  for (size_t row = 0; row < column.size(); ++row) column[row] = kTable[row].*kMember;
  return column;
}();

template <const auto& kTable>
struct RowOf {
  using Row = std::remove_cvref_t<decltype(kTable[0])>;

  size_t row = 0;

  template <auto kMember>
  auto Get() const {
    return kColumn<kTable, kMember>[row];
  }

  template <bool kKeepsDocs>
  void DeclareRow(Schema<kKeepsDocs>& s) const {
    const Names names = Get<&Row::names>();
    if constexpr (kKeepsDocs) {
      s.Op(names[0], Get<&Row::doc>());
    } else {
      s.Op(names[0], "");
    }
    for (size_t i = 1; i < names.size() && names[i] != nullptr; ++i) s.Alias({names[i]});
  }

  template <class Op>
  static std::vector<Op> OnePerRow() {
    std::vector<Op> variants(std::size(kTable));
    for (size_t i = 0; i < variants.size(); ++i) variants[i].row = i;
    return variants;
  }
};

}  // namespace shapewright::mxnet
