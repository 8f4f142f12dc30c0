#include "core/ops/registry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <stdexcept>
#include <utility>

#include "core/dims/pool.h"

namespace shapewright {
namespace {

std::unique_ptr<DeclaredRule> Parse(const DeclaredRule& prototype, const Attributes& attributes,
                                    Operation& operation, DimPool& pool) {
  std::unique_ptr<DeclaredRule> rule = prototype.Clone();
  Schema<false> schema(attributes, operation, pool);
  try {
    rule->Declare(schema);
  } catch (const std::overflow_error&) {
    throw Error("size-overflow", "has an attribute whose size does not fit in 64 bits");
  }
  return rule;
}

}  // namespace

std::unique_ptr<Rule> DeclaredRule::With(const Attributes& attributes, DimPool& pool) const {
  Operation unused;
  return Parse(*prototype, attributes, unused, pool);
}

void Registry::Add(std::unique_ptr<DeclaredRule> prototype) {
  Entry& entry = entries_.emplace_back(Entry{{}, std::move(prototype)});
  Schema<false> schema(entry.info);
  entry.prototype->Clone()->Declare(schema);
  const auto claim = [&](std::string_view name) {
    [[maybe_unused]] const bool is_new = by_name_.emplace(name, &entry).second;
    assert(is_new);
  };
  claim(entry.info.name);
  for (const std::string_view alias : entry.info.aliases) claim(alias);
}

void Registry::AddAlias(std::string_view alias, std::string_view name) {
  Entry* const entry = by_name_.at(name);
  entry->info.aliases.push_back(alias);
  by_name_.emplace(alias, entry);
}

std::string_view Registry::WhyLeftOut(std::string_view name) const {
  const auto found = left_out_.find(name);
  return found == left_out_.end() ? "" : found->second;
}

const Registry::Entry* Registry::Find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

std::string Registry::Suggest(std::string_view name) const {
  std::vector<std::string_view> known;
  for (const Entry& entry : entries_) {
    known.push_back(entry.info.name);
    known.insert(known.end(), entry.info.aliases.begin(), entry.info.aliases.end());
  }
  return DidYouMean(name, known);
}

std::shared_ptr<const Operation> Instantiate(const Registry::Entry& entry, Attributes attributes,
                                             size_t input_count) {
  const std::string_view count_attribute = entry.info.count_attribute;
  if (entry.info.variadic && FindAttribute(attributes, count_attribute) == nullptr) {
    if (input_count == 0) throw Error("bad-inputs", "needs at least one input");
    SetAttribute(attributes, count_attribute, std::to_string(input_count));
  }
  auto operation = std::make_shared<Operation>();
  operation->attributes = std::move(attributes);
  auto pool = std::make_shared<DimPool>();
  std::unique_ptr<DeclaredRule> rule =
      Parse(*entry.prototype, operation->attributes, *operation, *pool);
  if (pool->symbol_count() > 0) {
    rule->has_named_sizes = true;
    rule->own_pool = std::move(pool);
  }
  operation->rule = std::move(rule);
  return operation;
}

std::vector<std::string> UndeclaredAttributes(const OperatorInfo& info,
                                              const Attributes& attributes) {
  std::vector<std::string> undeclared;
  for (const auto& [name, value] : attributes) {
    if (name.size() > 4 && name.starts_with("__") && name.ends_with("__")) continue;
    if (name == info.count_attribute) continue;
    if (std::ranges::find(info.attributes, name, &AttributeInfo::name) == info.attributes.end()) {
      undeclared.push_back(name);
    }
  }
  return undeclared;
}

std::shared_ptr<const Operation> UnknownOperation(std::string op, Attributes attributes,
                                                  size_t input_count, size_t output_count,
                                                  std::string_view why_left_out) {
  auto operation = std::make_shared<Operation>();
  operation->why_left_out = why_left_out;
  operation->op = std::move(op);
  operation->attributes = std::move(attributes);
  for (size_t i = 0; i < input_count; ++i) operation->inputs.push_back({"arg" + std::to_string(i)});
  for (size_t i = 0; i < output_count; ++i) {
    operation->output_suffixes.push_back(output_count == 1 ? "_output"
                                                           : "_output" + std::to_string(i));
  }
  return operation;
}

Error AtNode(const Error& error, std::string_view node, Location location) {
  Diagnostic diagnostic = error.diagnostic();
  diagnostic.message = fmt::format("`{}` {}", node, diagnostic.message);
  diagnostic.node = node;
  diagnostic.location = std::move(location);
  return Error(std::move(diagnostic));
}

}  // namespace shapewright
