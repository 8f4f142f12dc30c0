#include "core/infer/valid_sizes.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/dims/substitute.h"
#include "core/infer/shape_solver.h"

namespace shapewright {
namespace {

// `data_2` may be an axis that only inference found. The solver knows it by name once it is given.
void NameFoundAxis(const Graph& graph, const Inference& inference, const std::string& name,
                   Given& given) {
  for (const VariableUse& variable : ListVariables(graph)) {
    ShapeSpec shape;
    for (const Dim dim : inference.ShapeOf(variable.value).value_or(std::span<const Dim>())) {
      shape.push_back(ToString(dim) == name ? DimSpec(name) : DimSpec());
    }
    if (std::ranges::all_of(shape, &DimSpec::is_open)) continue;
    given.shapes.emplace_back(graph.NameOf(variable.value), shape);
    return;
  }
  throw Error("unknown-size",
              "the network has no size `" + name + "`" + DidYouMean(name, inference.symbols));
}

// Nullopt where the solver has no size of that name.
std::optional<ValidSizes> Sweep(const Graph& graph, const Given& given, const std::string& name,
                                Range range, int64_t near) {
  const Premises premises = GatherPremises(graph, given);
  ShapeSolver solver(graph, premises);
  solver.Solve();
  Knowledge& known = solver.knowledge();
  if (!solver.failures().empty()) return ValidSizes();
  if (!known.pool.HasName(name)) return std::nullopt;
  const Dim size = known.sizes.Resolve(known.pool.Named(name));
  const Range possible = Intersect(RangeOf(size), {1, Range::kNoHigh});
  const auto works = [&](int64_t value) {
    return possible.Contains(value) && Accepts(known, {size}, {value});
  };
  const auto nearest = [&](int64_t value, int64_t direction) -> std::optional<int64_t> {
    for (int64_t tried = 0; tried < kMostSizesTried; ++tried, value += direction) {
      if (works(value)) return value;
    }
    return std::nullopt;
  };
  ValidSizes sizes = {.below = nearest(std::min(near - 1, possible.high), -1),
                      .above = nearest(std::max(near + 1, possible.low), 1)};
  for (int64_t value = range.low; value <= range.high; ++value) {
    if (works(value)) sizes.valid.push_back(value);
  }
  return sizes;
}

}  // namespace

bool Accepts(Knowledge& known, const Dims& sizes, const Ints& values) {
  std::map<SymbolId, int64_t> assigned;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const auto terms = TermsOf(sizes[i]);
    if (terms.size() != 1 || terms[0].atom->kind != AtomKind::kSymbol) continue;
    const Range solved = Preimage({values[i], values[i]}, terms[0].coefficient, sizes[i].offset());
    if (Intersect(solved, RangeOf(DimOf(terms[0].atom))).empty()) return false;
    assigned.emplace(terms[0].atom->symbol, solved.low);
  }
  const auto is_false = [&](const Condition& condition) {
    bool is_known = true;
    const auto value_of = [&](const Atom* atom) {
      const auto found = assigned.find(atom->symbol);
      is_known = is_known && found != assigned.end();
      return Dim(is_known ? found->second : 1);
    };
    try {
      return TruthOf({Substitute(condition.dim, value_of), condition.range}) == false && is_known;
    } catch (const std::domain_error&) {
      return is_known;
    }
  };
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (is_false({sizes[i], {values[i], values[i]}})) return false;
  }
  return std::ranges::none_of(known.sizes.waiting(), [&](const SizeSolver::Waiting& waiting) {
    return waiting.is_active && std::ranges::all_of(waiting.clause, is_false);
  });
}

ValidSizes FindValidSizes(const Graph& graph, Given given, const std::string& name, Range range,
                          int64_t near) {
  constexpr int64_t kWidestRange = 1'000'000;
  if (range.high - range.low >= kWidestRange) {
    throw Error("bad-option", "a range may hold at most a million sizes");
  }
  try {
    if (auto sizes = Sweep(graph, given, name, range, near)) return *sizes;
    NameFoundAxis(graph, Infer(graph, given), name, given);
    return Sweep(graph, given, name, range, near).value_or(ValidSizes());
  } catch (const std::overflow_error& overflow) {
    throw Error("size-overflow", overflow.what());
  } catch (const std::domain_error& division) {
    throw Error("empty-axis", division.what());
  }
}

}  // namespace shapewright
