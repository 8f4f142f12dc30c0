#include "core/report/tally.h"

#include <map>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/dims/expression.h"

namespace shapewright {
namespace {

// Adds up the terms that are multiples of one another. Each sum is still a product, as a layer's
// cost is, and so reads well. The last is what `total` holds besides, if anything.
std::vector<Dim> GroupMultiples(const std::vector<Dim>& terms, Dim total) {
  std::vector<Dim> groups;
  std::map<std::pair<uint32_t, int64_t>, size_t> group_of_unit;
  for (const Dim term : terms) {
    const Dim unit = FloorDiv(term, std::gcd(ContentOf(term), term.offset()));
    const auto [entry, is_new] =
        group_of_unit.try_emplace({unit.sum()->id, unit.offset()}, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]) += term;
    total -= term;
  }
  if (total != Dim(0)) groups.push_back(total);
  return groups;
}

}  // namespace

void Tally::Add(std::optional<Dim> term) {
  // Each addition copies the sum, so one over thousands of different sizes would take too long.
  constexpr size_t kMostTerms = 512;
  const bool fits = term && (term->is_constant() || TermsOf(known).size() < kMostTerms);
  const std::optional<Dim> sum =
      fits ? UnlessOverflow([&] { return known + *term; }) : std::nullopt;
  if (!sum) {
    ++unknown_terms;
    return;
  }
  known = *sum;
  if (!term->is_constant()) symbolic_terms.push_back(*term);
}

std::vector<std::string> Tally::Addends() const {
  const std::string whole = ToString(known);
  if (symbolic_terms.empty()) return {whole};
  std::vector<std::string> addends;
  size_t length = 0;
  try {
    for (const Dim group : GroupMultiples(symbolic_terms, known)) {
      length += addends.emplace_back(ToString(group)).size() + std::string_view(" + ").size();
      if (length > 2 * whole.size()) return {whole};
    }
  } catch (const std::overflow_error&) {
    return {whole};
  }
  return addends;
}

std::string Tally::Formula() const {
  std::string formula;
  for (const std::string& addend : Addends()) formula += (formula.empty() ? "" : " + ") + addend;
  return formula;
}

}  // namespace shapewright
