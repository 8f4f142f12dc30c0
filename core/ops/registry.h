#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/operation.h"
#include "core/infer/rule.h"
#include "core/ops/schema.h"

namespace shapewright {

// A Rule that can also declare itself. core/ops/family.h makes one from each operator struct.
class DeclaredRule : public Rule {
 public:
  virtual std::unique_ptr<DeclaredRule> Clone() const = 0;
  virtual void Declare(Schema<false>& schema) = 0;
  std::unique_ptr<Rule> With(const Attributes& attributes, DimPool& pool) const final;

  const DeclaredRule* prototype = this;  // The registered rule, whose fields hold the defaults.
  std::shared_ptr<DimPool>
      own_pool;  // Of the named sizes in its fields, until `With` replaces them.
};

// The operators of one dialect: their schemas and their shape and type rules.
class Registry {
 public:
  struct Entry {
    OperatorInfo info;
    std::unique_ptr<DeclaredRule> prototype;
  };

  void Add(std::unique_ptr<DeclaredRule> prototype);
  void AddAlias(std::string_view alias, std::string_view name);
  void LeaveOut(std::string_view name, std::string_view reason) { left_out_[name] = reason; }

  const std::deque<Entry>& entries() const { return entries_; }
  // By name or alias; null where there is none.
  const Entry* Find(std::string_view name) const;
  // Empty unless the dialect has this operator and it is not here on purpose.
  std::string_view WhyLeftOut(std::string_view name) const;
  // "; did you mean `Convolution`?", or "".
  std::string Suggest(std::string_view name) const;

 private:
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, Entry*> by_name_;
  std::unordered_map<std::string_view, std::string_view> left_out_;
};

// Parses `attributes` for the operator, passing over those that it does not declare. A variadic
// operator that lacks its count attribute gets `input_count` for it. Throws an Error whose message
// continues "`conv1` ...": see `AtNode`.
std::shared_ptr<const Operation> Instantiate(const Registry::Entry& entry, Attributes attributes,
                                             size_t input_count);

// The names among `attributes` that the operator does not declare, apart from `__such__` ones.
std::vector<std::string> UndeclaredAttributes(const OperatorInfo& info,
                                              const Attributes& attributes);

// An operator that no registry knows. Its outputs stay open, and inference warns of it.
std::shared_ptr<const Operation> UnknownOperation(std::string op, Attributes attributes,
                                                  size_t input_count, size_t output_count,
                                                  std::string_view why_left_out = {});

// An Error from `Instantiate`, with the node's name and place put in.
Error AtNode(const Error& error, std::string_view node, Location location = {});

}  // namespace shapewright
