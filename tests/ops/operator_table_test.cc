#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "core/ops/mxnet/dialect.h"
#include "core/ops/mxnet/other_names.h"

namespace shapewright {
namespace {

std::string Quoted(const auto& words) {
  return words.empty() ? "" : fmt::format("`{}`", fmt::join(words, "`, `"));
}

std::string Signature(const AttributeInfo& attribute) {
  if (attribute.type == "ignored") return fmt::format("[{}]", attribute.name);
  if (attribute.required) return std::string(attribute.name);
  return fmt::format("{}={}", attribute.name, attribute.default_value);
}

std::string Row(const OperatorInfo& op) {
  std::vector<std::string_view> names = {op.name};
  names.insert(names.end(), op.aliases.begin(), op.aliases.end());
  std::vector<std::string> attributes;
  std::ranges::transform(op.attributes, std::back_inserter(attributes), Signature);
  std::string doc;
  for (const char c : op.doc) doc += c == '*' ? "\\*" : std::string(1, c);
  return fmt::format("| {} | {} | {} | {} | {} |\n", Quoted(names),
                     op.variadic ? "`*inputs`" : Quoted(op.inputs), Quoted(attributes),
                     mxnet::OperatorLowerings().contains(op.name) ? "yes" : "no", doc);
}

std::string SortKey(const OperatorInfo& op) {
  std::string key(op.name.substr(op.name.find_first_not_of('_')));
  for (char& c : key) c = static_cast<char>(std::tolower(c));
  return key;
}

TEST(OperatorTable, MatchesTheRegistry) {
  constexpr const char* kPath = "docs/operators.md";
  const std::string heading = "| Names | Inputs | Attributes | Runs | What it gives |\n";
  std::vector<OperatorInfo> operators = mxnet::OperatorDocs();
  std::ranges::stable_sort(operators, {}, SortKey);
  std::string table = heading + "|---|---|---|---|---|\n";
  for (const OperatorInfo& op : operators) table += Row(op);
  table += "\n## Left out\n\n| The error says | Names |\n|---|---|\n";
  for (const auto& [reason, names] : mxnet::LeftOutOperators())
    table += fmt::format("| {} | {} |\n", reason, Quoted(names));

  std::ifstream file(kPath);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const size_t start = page.find(heading);
  ASSERT_NE(start, std::string::npos);
  if (std::getenv("SHAPEWRIGHT_UPDATE_DOCS") != nullptr) {
    std::ofstream(kPath) << page.substr(0, start) << table;
    GTEST_SKIP() << "rewrote " << kPath;
  }
  EXPECT_EQ(page.substr(start), table) << "Run this test with SHAPEWRIGHT_UPDATE_DOCS=1.";
}

TEST(OperatorTable, HoldsNoNameTwice) {
  std::set<std::string_view> names;
  for (const OperatorInfo& op : mxnet::OperatorDocs()) {
    EXPECT_TRUE(names.insert(op.name).second) << op.name;
    for (const std::string_view alias : op.aliases)
      EXPECT_TRUE(names.insert(alias).second) << alias;
  }
}

}  // namespace
}  // namespace shapewright
