#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/infer/inference.h"
#include "core/report/report.h"

// Text for terminals.
namespace shapewright {

// Valid UTF-8 on one line, with whatever a terminal would obey written as an escape: `\x1b`.
std::string Printable(std::string_view text);

// The columns that printable text takes.
size_t DisplayWidth(std::string_view text);

enum class Style : uint8_t { kPlain, kStrong, kFaint, kError, kWarning, kGuide, kHelp };

std::string Paint(std::string_view text, Style style, Colour colour);

// "(N, ?, 64)", with a "?" for each dim that is not shown.
std::string DescribeShape(std::span<const Dim> shape, const std::function<bool(Dim)>& is_shown);

// The settled dims and the open ones in `named`, then the dtype unless that is float32; "?" where
// the rank is open.
std::string DescribeValue(const Inference& inference, ValueId value,
                          const std::set<std::string_view>& named = {});

// The names, numbers and operators of a formula.
std::set<std::string_view> WordsOf(std::string_view formula);

}  // namespace shapewright
