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
Requirement Within(const std::string& subject, Range range) {
  const auto say = [&](const char* text, const char* words) {
    return Requirement{fmt::format(fmt::runtime(text), subject, range.low, range.high),
                       fmt::format(fmt::runtime(words), subject, range.low, range.high)};
  };
  if (range.is_point()) return say("{0} == {1}", "{0} is {1}");
  if (range.high == Range::kNoHigh) return say("{0} >= {1}", "{0} is at least {1}");
  if (range.low == Range::kNoLow) return say("{0} <= {2}", "{0} is at most {2}");
  return say("{1} <= {0} <= {2}",
             range.high - 1 == range.low ? "{0} is {1} or {2}" : "{0} is from {1} to {2}");
}

Requirement Compared(const std::string& left, const char* sign, const std::string& right) {
  const char* const words = sign[0] == '='   ? "equals"
                            : sign[0] == '<' ? "is at most"
                                             : "is at least";
  return {fmt::format("{} {} {}", left, sign, right), fmt::format("{} {} {}", left, words, right)};
}

Requirement Congruent(const std::string& size, const std::string& remainder, Dim modulus,
                      int64_t residue) {
  std::string words = fmt::format("{} more than a multiple of {}", residue, ToString(modulus));
  if (residue == 0) words = "a multiple of " + ToString(modulus);
  if (modulus == 2) words = residue == 0 ? "even" : "odd";
  return {fmt::format("{} == {}", remainder, residue), size + " is " + words};
}

void AddAlternative(Requirement& requirement, const Requirement& alternative) {
  const char* const separator = requirement.text.empty() ? "" : " or ";
  requirement.text += separator + alternative.text;
  requirement.words += separator + alternative.words;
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

Requirement Word(Dim dim, Range range) {
  if (const std::optional<Remainder> found = FindRemainder(dim);
      found && found->rest.is_constant()) {
    const std::string remainder = ToString(Mod(found->dividend, found->divisor));
    range = Preimage(range, found->multiple, found->rest.value());
    if (!range.is_point()) return Within(remainder, range);
    return Congruent(ToString(found->dividend), remainder, found->divisor, range.low);
  }
  if (const std::optional<int64_t> missing =
          HasProduct(dim) ? CompletionOfProduct(dim) : std::nullopt) {
    const int64_t sign = Factor(dim + *missing).constant < 0 ? -1 : 1;
    return Within(ToString((dim + *missing) * sign),
                  (range + Range{*missing, *missing}) * Range{sign, sign});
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
  if (right == 0 || (has_two_ends && !range.is_point()))
    return Within(ToString(left - right), range);
  const char* const sign = range.is_point() ? "==" : range.low == Range::kNoLow ? "<=" : ">=";
  const int64_t bound = range.low == Range::kNoLow ? range.high : range.low;
  return Compared(ToString(left), sign, ToString(right + bound));
}

Requirement Word(const Clause& clause, SizeNames& names) {
  Requirement requirement;
  for (const Condition& condition : clause) {
    requirement.about.push_back(names.Translate(condition.dim));
    AddAlternative(requirement, Word(requirement.about.back(), condition.range));
  }
  return requirement;
}

// "H % 16 <= 3", "H == 21 or 25 <= H <= 30". Nullopt where that would be long.
std::optional<Requirement> Word(const Solutions& solutions, const SizeNames::Shown& shown) {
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
  Requirement requirement;
  for (Range run : runs) {
    if (modulus != 0 && !run.is_point()) {
      if (run.low == 0) {
        run.low = Range::kNoLow;
      } else if (run.high == modulus - 1) {
        run.high = Range::kNoHigh;
      }
    }
    AddAlternative(requirement, Within(subject, run));
  }
  return requirement;
}

// The range and the congruence of one symbol, and the clauses that speak of it alone.
void WordSymbol(SymbolId symbol, std::span<const Clause> clauses, Knowledge& knowledge,
                SizeNames& names, std::vector<Requirement>& requirements) {
  const SizeNames::Shown shown = names.ShownAs(symbol);
  const std::string size = ToString(shown.size);
  const auto add = [&](Requirement requirement) {
    requirement.about = {shown.size};
    requirements.push_back(std::move(requirement));
  };
  const Range range = knowledge.pool.RangeOf(symbol);
  const Range natural = names.natural_ranges[symbol];

  std::optional<Solutions> solutions;
  if (!clauses.empty()) solutions = ListSolutions(clauses, range);
  const auto listed = solutions && solutions->is_exact ? Word(*solutions, shown) : std::nullopt;
  if (shown.step > 1) {
    add(Congruent(size, fmt::format("{} % {}", size, shown.step), shown.step,
                  CheckedMod(shown.start, shown.step)));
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
    requirements.push_back(value.is_constant() ? Within(name, {value.value(), value.value()})
                                               : Compared(name, "==", ToString(value)));
    requirements.back().about = {value};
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
