#include "core/infer/requirements.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/dims/polynomial.h"
#include "core/dims/print.h"
#include "core/infer/narrowing.h"

namespace shapewright {
namespace {

constexpr size_t kMostRuns = 8;

// `range` has at least one end.
std::string Within(const std::string& subject, Range range) {
  if (range.is_point()) return fmt::format("{} == {}", subject, range.low);
  if (range.high == Range::kNoHigh) return fmt::format("{} >= {}", subject, range.low);
  if (range.low == Range::kNoLow) return fmt::format("{} <= {}", subject, range.high);
  return fmt::format("{} <= {} <= {}", range.low, subject, range.high);
}

// The number that makes x*y - x - y into (x - 1) * (y - 1), if there is one.
std::optional<int64_t> CompletionOfProduct(Dim dim) {
  const Atom* const x = FactorsOf(TermsOf(dim).back().atom).front();
  const Dim with = CoefficientOf(dim, x, 1);
  const Dim without = CoefficientOf(dim, x, 0);
  const std::optional<Dim> ratio = DivideExactly(without - without.offset(), with - with.offset());
  if (!ratio || !ratio->is_constant()) return std::nullopt;
  const int64_t missing = (*ratio * with.offset() - without.offset()).value();
  return Factor(dim + missing).factors.size() > 1 ? std::optional(missing) : std::nullopt;
}

std::string Word(Dim dim, Range range) {
  if (const std::optional<Remainder> found = FindRemainder(dim); found && found->rest.is_constant()) {
    return Within(ToString(Mod(found->dividend, found->divisor)),
                  Preimage(range, found->multiple, found->rest.value()));
  }
  if (const std::optional<int64_t> missing = HasProduct(dim) ? CompletionOfProduct(dim) : std::nullopt) {
    return Within(ToString(dim + *missing), range + Range{*missing, *missing});
  }
  range = Preimage(range, 1, dim.offset());
  Dim left;
  Dim right;
  for (const Term& term : TermsOf(dim)) {
    if (term.coefficient > 0) {
      left += DimOf(term);
    } else {
      right -= DimOf(term);
    }
  }
  if (left == 0) return Within(ToString(right), Preimage(range, -1, 0));
  const bool has_two_ends = range.low != Range::kNoLow && range.high != Range::kNoHigh;
  if (right == 0 || (has_two_ends && !range.is_point())) return Within(ToString(left - right), range);
  const char* const sign = range.is_point() ? "==" : range.low == Range::kNoLow ? "<=" : ">=";
  const int64_t bound = range.low == Range::kNoLow ? range.high : range.low;
  return fmt::format("{} {} {}", ToString(left), sign, ToString(right + bound));
}

Requirement Word(const Clause& clause, SizeNames& names) {
  Requirement requirement;
  for (const Condition& condition : clause) {
    requirement.about.push_back(names.Translate(condition.dim));
    if (!requirement.text.empty()) requirement.text += " or ";
    requirement.text += Word(requirement.about.back(), condition.range);
  }
  return requirement;
}

// "H % 16 <= 3", "H == 21 or 25 <= H <= 30". Nullopt where that would be long.
std::optional<std::string> Word(const Solutions& solutions, const SizeNames::Shown& shown) {
  const int64_t modulus = CheckedMul(solutions.period, shown.step);
  std::vector<int64_t> values;
  for (const int64_t k : solutions.values) {
    const int64_t value = CheckedAdd(CheckedMul(k, shown.step), shown.start);
    values.push_back(modulus == 0 ? value : CheckedMod(value, modulus));
  }
  std::ranges::sort(values);
  std::vector<Range> runs;
  for (const int64_t value : values) {
    if (runs.empty() || runs.back().high + shown.step != value) runs.push_back({value, value});
    runs.back().high = value;
  }
  if (runs.empty() || runs.size() > kMostRuns) return std::nullopt;
  const std::string size = ToString(shown.size);
  const std::string subject = modulus == 0 ? size : fmt::format("{} % {}", size, modulus);
  std::string text;
  for (Range run : runs) {
    if (modulus != 0 && !run.is_point()) {
      if (run.low == 0) {
        run.low = Range::kNoLow;
      } else if (run.high == modulus - 1) {
        run.high = Range::kNoHigh;
      }
    }
    text += (text.empty() ? "" : " or ") + Within(subject, run);
  }
  return text;
}

// The range and the congruence of one symbol, and the clauses that speak of it alone.
void WordSymbol(SymbolId symbol, std::span<const Clause> clauses, Knowledge& knowledge,
                SizeNames& names, std::vector<Requirement>& requirements) {
  const SizeNames::Shown shown = names.ShownAs(symbol);
  const std::string size = ToString(shown.size);
  const auto add = [&](std::string text) { requirements.push_back({std::move(text), {shown.size}}); };
  const Range range = knowledge.pool.RangeOf(symbol);
  const Range natural = names.natural_ranges[symbol];

  std::optional<Solutions> solutions;
  if (!clauses.empty()) solutions = ListSolutions(clauses, range);
  const auto listed = solutions && solutions->is_exact ? Word(*solutions, shown) : std::nullopt;
  if (shown.step > 1) {
    add(fmt::format("{} % {} == {}", size, shown.step, CheckedMod(shown.start, shown.step)));
  }
  if (!range.Contains(natural) && !(listed && solutions->period == 0)) {
    Range sizes = range * Range{shown.step, shown.step} + Range{shown.start, shown.start};
    if (range.low <= natural.low) sizes.low = Range::kNoLow;
    if (range.high >= natural.high) sizes.high = Range::kNoHigh;
    add(Within(size, sizes));
  }
  if (listed) return add(*listed);
  for (const Clause& clause : clauses) requirements.push_back(Word(clause, names));
}

}  // namespace

std::vector<Requirement> ListRequirements(Knowledge& knowledge, SizeNames& names) {
  std::vector<Requirement> requirements;
  for (const auto& [name, value] : names.bound_names) {
    requirements.push_back({fmt::format("{} == {}", name, ToString(value)), {value}});
  }
  std::map<SymbolId, std::vector<Clause>> on_one_symbol;
  std::vector<const Clause*> on_several;
  const auto& waiting = knowledge.sizes.waiting();
  for (size_t i = 0; i < waiting.size(); ++i) {
    if (!waiting[i].is_active || names.is_definition[i]) continue;
    if (const SymbolIds symbols = SymbolsOf(waiting[i].clause); symbols.size() == 1) {
      on_one_symbol[symbols[0]].push_back(waiting[i].clause);
    } else {
      on_several.push_back(&waiting[i].clause);
    }
  }
  std::vector<Requirement> joint;
  joint.reserve(on_several.size());
  for (const Clause* clause : on_several) joint.push_back(Word(*clause, names));
  for (const SymbolId symbol : names.in_order()) {
    const auto found = on_one_symbol.find(symbol);
    WordSymbol(symbol, found == on_one_symbol.end() ? std::span<const Clause>() : found->second,
               knowledge, names, requirements);
  }
  requirements.insert(requirements.end(), joint.begin(), joint.end());
  return requirements;
}

}  // namespace shapewright
