#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "core/dims/pool.h"
#include "core/infer/inference.h"
#include "core/infer/relations.h"
#include "core/infer/rule.h"
#include "tests/support/evaluate.h"
#include "tests/support/formula.h"

namespace shapewright {
namespace {

using Statements = std::function<void(Relations&, const Dims&)>;
constexpr Reason kReason = {"gets {0} and {1}"};

class StatingRule : public Rule {
 public:
  explicit StatingRule(Statements statements) : statements_(std::move(statements)) {}

  void Relate(Relations& r) const override {
    statements_(r, *r.ShapeOf(r.Input()));
    r.Equal(r.Output(), r.Input());
  }
  void RelateTypes(TypeRelations& /*relations*/) const override {}
  Dim MultiplyAdds(const NodeShapes& /*shapes*/) const override { return 0; }
  std::unique_ptr<Rule> With(const Attributes& /*attributes*/, DimPool& /*pool*/) const override {
    return std::make_unique<StatingRule>(*this);
  }

 private:
  Statements statements_;
};

// One variable `x`, and one node that says something of its dims.
Inference Solve(const ShapeSpec& shape, Statements statements) {
  Operation variable;
  variable.output_suffixes = {""};
  variable.declared_shape = shape;
  Operation stating;
  stating.op = "Stating";
  stating.inputs = {{"data"}};
  stating.output_suffixes = {"_output"};
  stating.rule = std::make_shared<StatingRule>(std::move(statements));
  Graph graph;
  graph.Add({.name = "x", .operation = std::make_shared<Operation>(variable)});
  graph.Add({.name = "y", .operation = std::make_shared<Operation>(stating), .inputs = {0}});
  graph.outputs = {1};
  return Infer(graph);
}

// Each statement is "a == b" or "a >= b" over H and W.
Inference SolveText(const std::vector<std::string>& statements) {
  return Solve({"H", "W"}, [&](Relations& r, const Dims& dims) {
    for (const std::string& statement : statements) {
      const size_t at = statement.find_first_of(">=");
      DimPool& pool = *dims[0].sum()->pool;
      const Dim a = pool.Parse(statement.substr(0, at));
      const Dim b = pool.Parse(statement.substr(at + 2));
      statement[at] == '=' ? r.Equal(a, b, kReason) : r.AtLeast(a, b, kReason);
    }
  });
}

TEST(SizeSolver, SaysRequirementsAsAPersonWould) {
  const std::pair<std::vector<std::string>, std::vector<std::string>> cases[] = {
      {{"H >= 1", "H - H // 2 >= 1"}, {}},
      {{"H >= 3", "(H - 1) // 2 >= 3"}, {"H >= 7"}},
      {{"(H + 31) // 32 == 7"}, {"193 <= H <= 224"}},
      {{"8 * ((H + 31) // 32) * ((H + 31) // 32) == 392"}, {"193 <= H <= 224"}},
      {{"2 * (H // 16) == H // 8", "16 * (H // 16) == H"}, {"H % 16 == 0"}},
      {{"H % 4 == 0", "H % 6 == 0", "H >= 13"}, {"H % 12 == 0", "H >= 24"}},
      {{"2 * ((H + 1) // 2) - 1 == H"}, {"H % 2 == 1"}},
      {{"2 * (H // 16) == H // 8", "H >= 16"}, {"H >= 16", "H % 16 <= 7"}},
      {{"W == H"}, {"W == H"}},
      {{"H * W * 30 == 3000 * W"}, {"H == 100"}},
      {{"H + W >= 3", "H + W >= 5"}, {"H + W >= 5"}},
      {{"H * W == 1"}, {"H == 1", "W == 1"}},
      {{"H - min(H, 4) >= 1"}, {"H >= 5"}},
  };
  for (const auto& [statements, requirements] : cases) {
    const Inference inference = SolveText(statements);
    EXPECT_TRUE(inference.errors.empty()) << statements[0];
    EXPECT_EQ(inference.requirements, requirements) << statements[0];
  }
}

TEST(SizeSolver, FindsContradictions) {
  const std::vector<std::string> cases[] = {
      {"H == H + 1"},           {"2 * H == 2 * W + 1"},       {"H >= 5", "H == 3"},
      {"H * H == 50"},          {"H % 4 == 1", "H % 2 == 0"}, {"H >= W + 1", "W >= H + 1"},
      {"H // 2 == H // 2 + 1"}, {"H * W == 7", "H == 2"},
  };
  for (const auto& statements : cases) {
    EXPECT_EQ(SolveText(statements).errors.size(), 1) << statements[0];
  }
}

TEST(SizeSolver, NarrowingThatNeverEndsIsCutOff) {
  const Inference inference = SolveText({"H >= W + 1", "W >= H + H // 1000000"});
  const Evaluator sizes(inference, {{"H", 1000}, {"W", 1000}});
  EXPECT_TRUE(!inference.errors.empty() || !sizes.MeetsRequirements());
}

struct RandomStatement {
  RandomStatement(std::mt19937& random, int count)
      : kind(random() % 5), a(random, count, 3), b(random, count, static_cast<int>(random() % 3)) {}

  void State(Relations& r, const Dims& dims) const {
    if (kind <= 1) r.Equal(a.On(dims), b.On(dims), kReason);
    if (kind == 2) r.AtLeast(a.On(dims), b.On(dims), kReason);
    if (kind == 3) r.EqualOrOne(a.On(dims), b.On(dims), kReason);
    if (kind == 4) r.Quotient(a.On(dims), b.On(dims), kReason);
  }
  bool HoldsAt(const Ints& values) const {
    const int64_t x = a.On(values);
    const int64_t y = b.On(values);
    if (kind == 2) return x >= y;
    if (kind == 4) return y >= 1 && x % y == 0;
    return x == y || (kind == 3 && x == 1);
  }

  size_t kind;
  Formula a;
  Formula b;
};

TEST(SizeSolver, RequirementsHoldExactlyWhereRandomStatementsDo) {
  std::mt19937 random(11);
  int satisfiable = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const int count = 1 + trial % 2;
    std::vector<RandomStatement> statements;
    for (size_t i = 1 + random() % 3; i > 0; --i) statements.emplace_back(random, count);
    const Inference inference = Solve({"H", "W"}, [&](Relations& r, const Dims& dims) {
      for (const RandomStatement& statement : statements) statement.State(r, dims);
    });
    bool any = false;
    for (int64_t h = 1; h <= (count == 1 ? 60 : 12); ++h) {
      for (int64_t w = 1; w <= (count == 1 ? 1 : 12); ++w) {
        const bool holds =
            std::ranges::all_of(statements, [&](auto& s) { return s.HoldsAt({h, w}); });
        const Evaluator sizes(inference, {{"H", h}, {"W", w}});
        ASSERT_EQ(inference.errors.empty() && sizes.MeetsRequirements(), holds)
            << "trial " << trial << " at " << h << ", " << w << " with "
            << testing::PrintToString(inference.requirements);
        if (!holds) continue;
        any = true;
        ASSERT_EQ(sizes.ValueOf(ToString((*inference.ShapeOf(1))[0])), h) << "trial " << trial;
        ASSERT_EQ(sizes.ValueOf(ToString((*inference.ShapeOf(1))[1])), w) << "trial " << trial;
      }
    }
    satisfiable += any ? 1 : 0;
  }
  EXPECT_GT(satisfiable, 500);
}

}  // namespace
}  // namespace shapewright
