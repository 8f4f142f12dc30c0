#include "core/ops/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/graph/diagnostic.h"
#include "core/graph/tuple_text.h"
#include "core/ops/attribute_text.h"

namespace shapewright {
namespace {

// Above the longest unrolled sequence that anyone splits or joins.
constexpr int64_t kMaxPorts = 2'000'000;

[[noreturn]] void Refuse(std::string message) { throw Error("bad-attribute", std::move(message)); }

[[noreturn]] void RefuseValue(std::string_view name, std::string_view text, std::string_view want) {
  Refuse(fmt::format("needs {} for `{}`, but gets `{}`", want, name, text));
}

}  // namespace

void Declaration::DeclareOp(std::string_view name) {
  if (info_ != nullptr) {
    info_->name = name;
  } else {
    operation_->op = name;
    operation_->output_suffixes = {"_output"};
  }
}

Declaration& Declaration::Alias(std::initializer_list<std::string_view> names) {
  if (info_ != nullptr) info_->aliases.insert(info_->aliases.end(), names);
  return *this;
}

void Declaration::DocumentOp(std::string_view doc) { info_->doc = doc; }
void Declaration::DocumentAttribute(std::string_view doc) { info_->attributes.back().doc = doc; }

void Declaration::DeclareAttribute(std::string_view name, Field field) {
  if (info_ != nullptr) {
    info_->attributes.push_back({.name = name});
    DescribeField(field, info_->attributes.back());
    return;
  }
  name_ = name;
  field_ = field;
  text_ = FindAttribute(*attributes_, name);
  if (text_ == nullptr) return;
  try {
    ParseField(*text_, field, *pool_);
  } catch (const std::invalid_argument& expected) {
    RefuseValue(name, *text_, expected.what());
  }
}

size_t Declaration::DeclareChoice(std::string_view name, std::span<const std::string_view> choices,
                                  size_t fallback) {
  if (info_ != nullptr) {
    info_->attributes.push_back({.name = name,
                                 .type = "choice",
                                 .default_value = std::string(choices[fallback]),
                                 .choices = {choices.begin(), choices.end()}});
    return fallback;
  }
  name_ = name;
  field_.reset();
  text_ = FindAttribute(*attributes_, name);
  if (text_ == nullptr) return fallback;
  const auto chosen = std::ranges::find(choices, Trim(*text_));
  if (chosen != choices.end()) return chosen - choices.begin();
  std::string listed;
  for (const std::string_view choice : choices) {
    listed.append(listed.empty() ? "one of " : ", ").append(choice);
  }
  RefuseValue(name, *text_, listed);
}

Declaration& Declaration::Required() {
  if (info_ != nullptr) {
    info_->attributes.back().required = true;
    info_->attributes.back().default_value.clear();
  } else if (text_ == nullptr) {
    Refuse(fmt::format("needs the attribute `{}`", name_));
  }
  return *this;
}

void Declaration::CheckRange(int64_t least, int64_t most) const {
  if (text_ == nullptr || !field_) return;
  const Extent extent = ExtentOf(*field_);
  if (extent.least < static_cast<double>(least)) {
    RefuseValue(name_, *text_, fmt::format("at least {}", least));
  }
  if (extent.greatest > static_cast<double>(most)) {
    RefuseValue(name_, *text_, fmt::format("at most {}", most));
  }
}

Declaration& Declaration::AtLeast(int64_t least) {
  CheckRange(least, std::numeric_limits<int64_t>::max());
  return *this;
}

Declaration& Declaration::AtMost(int64_t most) {
  CheckRange(std::numeric_limits<int64_t>::min(), most);
  return *this;
}

void Declaration::Ignore(std::initializer_list<std::string_view> names) {
  if (info_ == nullptr) return;
  for (const std::string_view name : names) {
    info_->attributes.push_back({.name = name, .type = "ignored"});
  }
}

Declaration& Declaration::AddInput(std::string_view name, Role role, Typical typical) {
  if (info_ != nullptr) {
    info_->inputs.push_back(name);
  } else {
    operation_->inputs.push_back({std::string(name), role, typical});
  }
  return *this;
}

Declaration& Declaration::Input(std::string_view name, Typical typical) {
  return AddInput(name, Role::kData, typical);
}
Declaration& Declaration::Learned(std::string_view name, Typical typical) {
  return AddInput(name, Role::kLearned, typical);
}
Declaration& Declaration::State(std::string_view name, Typical typical) {
  return AddInput(name, Role::kState, typical);
}
Declaration& Declaration::Label(std::string_view name) {
  return AddInput(name, Role::kLabel, Typical::kIndex);
}

Declaration& Declaration::If(bool present) {
  if (info_ == nullptr && !present) operation_->inputs.pop_back();
  return *this;
}

int64_t Declaration::InputCount(std::string_view count_attribute) {
  if (info_ != nullptr) {
    info_->variadic = true;
    info_->count_attribute = count_attribute;
    return 1;
  }
  int64_t count = 0;
  DeclareAttribute(count_attribute, &count);
  Required().AtLeast(1).AtMost(kMaxPorts);
  field_.reset();
  return count;
}

int64_t Declaration::VariadicInputs(std::string_view count_attribute) {
  const int64_t count = InputCount(count_attribute);
  if (info_ != nullptr) return count;
  operation_->inputs.reserve(operation_->inputs.size() + static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) Input("arg" + std::to_string(i));
  return count;
}

void Declaration::Outputs(std::initializer_list<std::string_view> names, int hidden) {
  if (info_ != nullptr) return;
  operation_->output_suffixes.clear();
  for (const std::string_view name : names) {
    operation_->output_suffixes.push_back("_" + std::string(name));
  }
  operation_->hidden_outputs = hidden;
}

void Declaration::NumberedOutputs(int64_t count, int hidden) {
  if (info_ != nullptr) return;
  if (count < 1 || count > kMaxPorts) {
    Refuse(fmt::format("asks for {} outputs, and from 1 to {} are supported", count, kMaxPorts));
  }
  operation_->output_suffixes.clear();
  for (int64_t i = 0; i < count; ++i) {
    operation_->output_suffixes.push_back("_output" + std::to_string(i));
  }
  operation_->hidden_outputs = hidden;
}

void Declaration::Check(bool holds, const char* message) {
  if (info_ == nullptr && !holds) Refuse(message);
}

}  // namespace shapewright
