#include "core/ops/attribute_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>

#include "core/dims/pool.h"
#include "core/graph/tuple_text.h"

namespace shapewright {
namespace {

template <class T>
concept Tuple = requires(T tuple) { tuple.clear(); } && !std::is_same_v<T, std::string>;

[[noreturn]] void Expected(const char* what) { throw std::invalid_argument(what); }

bool EqualsIgnoringCase(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](unsigned char c) { return std::tolower(c); });
}

void Read(std::string_view text, bool& value, DimPool& /*pool*/) {
  value = text == "1" || EqualsIgnoringCase(text, "true");
  if (!value && text != "0" && !EqualsIgnoringCase(text, "false")) Expected("True or False");
}

void Read(std::string_view text, int64_t& value, DimPool& /*pool*/) {
  const std::optional<int64_t> number = ParseInteger(text);
  if (!number) Expected("a whole number");
  value = *number;
}

void Read(std::string_view text, double& value, DimPool& /*pool*/) {
  const std::string terminated(text);
  char* end = nullptr;
  value = std::strtod(terminated.c_str(), &end);
  if (text.empty() || end != terminated.c_str() + terminated.size()) Expected("a number");
}

void Read(std::string_view text, std::string& value, DimPool& /*pool*/) { value = text; }

void Read(std::string_view text, DType& value, DimPool& /*pool*/) {
  const std::optional<DType> dtype = DTypeNamed(text);
  if (!dtype) Expected("a dtype, such as float32");
  value = *dtype;
}

void Read(std::string_view text, Dim& value, DimPool& pool) {
  if (const std::optional<int64_t> number = ParseInteger(text)) {
    value = *number;
    return;
  }
  try {
    value = pool.Parse(text);
  } catch (const std::invalid_argument&) {
    Expected("a whole number");
  }
}

void Read(std::string_view text, Number& value, DimPool& pool) {
  value = {};
  try {
    return Read(text, value.real, pool);
  } catch (const std::invalid_argument&) {
    try {
      value.size = pool.Parse(text);
    } catch (const std::invalid_argument&) {
      Expected("a number");
    }
  }
  value.real = value.size->is_constant() ? static_cast<double>(value.size->value()) : 0;
  if (value.size->is_constant()) value.size.reset();
}

template <Tuple T>
void Read(std::string_view text, T& values, DimPool& pool);

template <class T>
void Read(std::string_view text, std::optional<T>& value, DimPool& pool) {
  if (text == "None") {
    value.reset();
  } else {
    Read(text, value.emplace(), pool);
  }
}

template <Tuple T>
void Read(std::string_view text, T& values, DimPool& pool) {
  values.clear();
  if (text == "None") return;
  try {
    for (const std::string_view item : SplitTuple(text)) {
      typename T::value_type value{};
      Read(item, value, pool);
      values.push_back(value);
    }
  } catch (const std::invalid_argument&) {
    Expected(std::is_same_v<T, Floats> ? "a tuple of numbers" : "a tuple of whole numbers");
  }
}

template <class T>
void Widen(Extent& extent, const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    extent = {std::min(extent.least, value), std::max(extent.greatest, value)};
  } else if constexpr (std::is_same_v<T, int64_t>) {
    Widen(extent, static_cast<double>(value));
  } else if constexpr (std::is_same_v<T, Dim>) {
    if (value.is_constant()) Widen(extent, value.value());
  } else if constexpr (std::is_same_v<T, Number>) {
    if (!value.size) Widen(extent, value.real);
  } else if constexpr (Tuple<T>) {
    for (const auto& item : value) Widen(extent, item);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) Widen(extent, *value);
  }
}

template <class T>
std::string Write(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "True" : "False";
  } else if constexpr (std::is_same_v<T, Dim>) {
    return ToString(value);
  } else if constexpr (std::is_same_v<T, Number>) {
    return Write(value.real);
  } else if constexpr (std::is_same_v<T, DType>) {
    return std::string(NameOf(value));
  } else if constexpr (Tuple<T>) {
    std::string text = "(";
    for (const auto& item : value) text += (text.size() > 1 ? ", " : "") + Write(item);
    return text + (value.size() == 1 ? ",)" : ")");
  } else if constexpr (requires { value.has_value(); }) {
    return value ? Write(*value) : "None";
  } else {
    return fmt::format("{}", value);
  }
}

template <class T>
constexpr std::string_view TypeName() {
  if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_same_v<T, int64_t> || std::is_same_v<T, Dim>) {
    return "int";
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Number>) {
    return "float";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else if constexpr (std::is_same_v<T, DType>) {
    return "dtype";
  } else if constexpr (Tuple<T>) {
    return std::is_same_v<T, Floats> ? "floats" : "shape";
  } else {
    return TypeName<typename T::value_type>();
  }
}

}  // namespace

void ParseField(std::string_view text, Field field, DimPool& pool) {
  std::visit([&](auto* value) { Read(Trim(text), *value, pool); }, field);
}

Extent ExtentOf(Field field) {
  Extent extent = {std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  std::visit([&](const auto* value) { Widen(extent, *value); }, field);
  return extent;
}

void DescribeField(Field field, AttributeInfo& info) {
  std::visit(
      [&]<class T>(const T* value) {
        info.type = TypeName<T>();
        info.nullable = requires { value->has_value(); };
        info.default_value = Write(*value);
      },
      field);
}

}  // namespace shapewright
