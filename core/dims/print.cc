#include "core/dims/print.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/dims/expression.h"
#include "core/dims/polynomial.h"
#include "core/dims/pool.h"

namespace shapewright {
namespace {

// How tightly the outermost operator of a text binds, in Python.
enum class Binding : uint8_t { kSum, kQuotient, kProduct, kPrimary };

struct Text {
  std::string text;
  Binding binding;
};

struct Summand {
  int64_t multiple;
  Text text;  // Empty for a plain number.
};

Text Print(Dim dim, const SymbolText& name);

std::string AtLeast(Binding binding, const Text& text) {
  return text.binding >= binding ? text.text : "(" + text.text + ")";
}

Text PrintQuotient(Dim a, const char* sign, Dim b, const SymbolText& name) {
  return {AtLeast(Binding::kProduct, Print(a, name)) + sign +
              AtLeast(Binding::kPrimary, Print(b, name)),
          Binding::kQuotient};
}

Text PrintProduct(std::span<const Dim> factors, const SymbolText& name) {
  if (factors.size() == 1) return Print(factors[0], name);
  std::string text;
  for (const Dim factor : factors) {
    text += (text.empty() ? "" : " * ") + AtLeast(Binding::kProduct, Print(factor, name));
  }
  return {text, Binding::kProduct};
}

Text PrintAtom(const Atom& atom, const SymbolText& name) {
  if (atom.kind == AtomKind::kSymbol) return {name(&atom), Binding::kPrimary};
  if (atom.kind == AtomKind::kProduct) {
    Dims factors;
    for (const Atom* factor : atom.factors) factors.push_back(DimOf(factor));
    return PrintProduct(factors, name);
  }
  if (atom.kind == AtomKind::kFloorDiv) return PrintQuotient(atom.left, " // ", atom.right, name);
  const std::string call = atom.kind == AtomKind::kMin ? "min(" : "max(";
  return {call + Print(atom.left, name).text + ", " + Print(atom.right, name).text + ")",
          Binding::kPrimary};
}

Text PrintSum(std::vector<Summand> summands) {
  const auto first_positive =
      std::ranges::find_if(summands, [](auto& s) { return s.multiple > 0; });
  if (first_positive != summands.end())
    std::rotate(summands.begin(), first_positive, first_positive + 1);
  Text sum = {"", Binding::kSum};
  for (const auto& [multiple, text] : summands) {
    const bool leads = sum.text.empty();
    const std::string number = std::to_string(multiple).substr(multiple < 0 ? 1 : 0);
    sum.text += multiple < 0 ? (leads ? "-" : " - ") : (leads ? "" : " + ");
    if (text.text.empty()) {
      sum.text += number;
    } else if (number == "1") {
      // Python reads -a // b as (-a) // b.
      sum.text += AtLeast(leads && multiple < 0 ? Binding::kProduct : Binding::kQuotient, text);
    } else {
      sum.text += number + " * " + AtLeast(Binding::kProduct, text);
    }
  }
  if (summands.size() == 1 && summands[0].multiple > 0) {
    if (summands[0].multiple == 1) return summands[0].text;
    sum.binding = Binding::kProduct;
  }
  return sum;
}

Text Print(Dim dim, const SymbolText& name) {
  if (dim.is_constant()) {
    return {std::to_string(dim.value()), dim.value() < 0 ? Binding::kSum : Binding::kPrimary};
  }
  if (const Atom* const atom = AtomOf(dim)) return PrintAtom(*atom, name);
  // (H + 1) // 2 - 1 reads better as (H - 1) // 2.
  if (const Atom* const atom = AtomOf(dim - dim.offset());
      atom != nullptr && atom->kind == AtomKind::kFloorDiv && atom->right.is_constant() &&
      atom->left.offset() != 0 && dim.offset() < 0 && dim.offset() > -(1 << 20) &&
      atom->right.value() < (1 << 20)) {
    return PrintQuotient(atom->left + atom->right * dim.offset(), " // ", atom->right, name);
  }
  std::vector<Summand> remainders;
  while (const std::optional<Remainder> found = FindRemainder(dim)) {
    remainders.push_back(
        {found->multiple, PrintQuotient(found->dividend, " % ", found->divisor, name)});
    dim = found->rest;
  }
  std::vector<Summand> summands;
  if (const Factorization product = HasProduct(dim) ? Factor(dim) : Factorization();
      product.factors.size() > 1) {
    summands.push_back({product.constant, PrintProduct(product.factors, name)});
    dim = 0;
  }
  for (const Term& term : TermsOf(dim))
    summands.push_back({term.coefficient, PrintAtom(*term.atom, name)});
  summands.insert(summands.end(), remainders.begin(), remainders.end());
  if (dim.offset() != 0) summands.push_back({dim.offset(), {"", Binding::kPrimary}});
  return PrintSum(std::move(summands));
}

}  // namespace

std::optional<Remainder> FindRemainder(Dim dim) {
  if (TermsOf(dim).empty() || (TermsOf(dim).size() == 1 && dim.offset() == 0)) return std::nullopt;
  for (const Term& term : TermsOf(dim)) {
    for (const Atom* quotient : FactorsOf(term.atom)) {
      if (quotient->kind != AtomKind::kFloorDiv) continue;
      const std::optional<Dim> multiple =
          DivideExactly(-CoefficientOf(dim, quotient, 1), quotient->right);
      if (!multiple || !multiple->is_constant() || *multiple == 0) continue;
      const Dim expanded = quotient->left - quotient->right * DimOf(quotient);
      const Dim rest = dim - expanded * *multiple;
      if (TermsOf(rest).size() + TermsOf(expanded).size() == TermsOf(dim).size()) {
        return Remainder{multiple->value(), quotient->left, quotient->right, rest};
      }
    }
  }
  return std::nullopt;
}

std::string ToString(Dim dim, const SymbolText& name) { return Print(dim, name).text; }

std::string ToString(Dim dim) {
  if (dim.is_constant()) return std::to_string(dim.value());
  return ToString(dim, [](const Atom* atom) {
    const std::string_view name = atom->alone->pool->NameOf(atom->symbol);
    return name.empty() ? "_" + std::to_string(atom->symbol) : std::string(name);
  });
}

std::string ToString(std::span<const Dim> dims) {
  std::string text = "(";
  for (const Dim dim : dims) text += (text.size() > 1 ? ", " : "") + ToString(dim);
  return text + (dims.size() == 1 ? ",)" : ")");
}

std::string ToString(std::span<const int64_t> sizes) { return ToString(ToDims(sizes)); }

}  // namespace shapewright
