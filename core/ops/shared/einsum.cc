#include "core/ops/shared/einsum.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "core/graph/diagnostic.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/contraction.h"

namespace shapewright {
namespace {

constexpr size_t kMostOperands = 32;  // NumPy's limit. Ordering the products is more than cubic.
constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kArrow = "->";

[[noreturn]] void Refuse(std::string message) { throw Error("bad-attribute", std::move(message)); }

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

EinsumEquation::Term EinsumEquation::Term::Parse(std::string_view text) {
  Term term;
  for (size_t i = 0; i < text.size(); ++i) {
    if (IsLetter(text[i])) {
      term.letters.push_back(text[i]);
    } else if (!term.ellipsis && text.substr(i).starts_with(kEllipsis)) {
      term.ellipsis = term.letters.size();
      i += kEllipsis.size() - 1;
    } else if (text[i] != ' ') {
      Refuse(fmt::format("needs letters and at most one `...` as subscripts, but gets `{}`", text));
    }
  }
  return term;
}

Ints EinsumEquation::Term::Labels(int rank) const {
  const size_t cut = ellipsis.value_or(0);
  Ints labels = letters.slice(0, cut);
  labels.append(AxesFrom(letter_count() - rank, 0));
  labels.append(letters.slice(cut));
  return labels;
}

EinsumEquation::EinsumEquation(std::string_view text, size_t operand_count) {
  if (operand_count > kMostOperands) {
    Refuse(fmt::format("takes at most {} operands, but gets {}", kMostOperands, operand_count));
  }
  const size_t arrow = text.find(kArrow);
  const std::string_view inputs = text.substr(0, arrow);
  for (size_t start = 0; start <= inputs.size();) {
    const size_t end = std::min(inputs.find(',', start), inputs.size());
    operands_.push_back(Term::Parse(inputs.substr(start, end - start)));
    start = end + 1;
  }
  if (operands_.size() != operand_count) {
    Refuse(fmt::format("has subscripts for {} operands, but gets {}", operands_.size(),
                       operand_count));
  }
  output_ = arrow == std::string_view::npos ? ImplicitOutput()
                                            : Term::Parse(text.substr(arrow + kArrow.size()));
  for (const int64_t label : output_.letters) {
    const char letter = static_cast<char>(label);
    if (!inputs.contains(letter)) {
      Refuse(fmt::format("has `{}` in its output's subscripts, but in no operand's", letter));
    }
    if (std::ranges::count(output_.letters, label) > 1) {
      Refuse(fmt::format("has `{}` twice in its output's subscripts", letter));
    }
  }
}

// What the ellipses stand for, and then the letters that occur once, capitals first.
EinsumEquation::Term EinsumEquation::ImplicitOutput() const {
  Term output;
  Ints all;
  for (const Term& operand : operands_) {
    all.append(operand.letters);
    if (operand.ellipsis) output.ellipsis = 0;
  }
  for (int64_t letter = 'A'; letter <= 'z'; ++letter) {
    if (std::ranges::count(all, letter) == 1) output.letters.push_back(letter);
  }
  return output;
}

std::optional<std::vector<Dims>> EinsumEquation::OperandShapes(Relations& r) const {
  const auto has_ellipsis = [](const Term& term) { return term.ellipsis.has_value(); };
  const auto ellipses = std::ranges::count_if(operands_, has_ellipsis);
  std::vector<Dims> shapes;
  for (int i = 0; i < r.input_count(); ++i) {
    const Term& term = operands_[i];
    // An ellipsis may stand for axes only if the output keeps them.
    if (!term.ellipsis || !output_.ellipsis) {
      r.Rank(r.Input(i), term.letter_count());
    } else if (ellipses == 1 && !r.RankOf(r.Input(i))) {
      r.SameRank(r.Input(i), r.Output(), term.letter_count() - output_.letter_count());
    }
    if (const std::optional<Dims> shape = r.ShapeOf(r.Input(i))) {
      NeedAxes(r, *shape, term.letter_count(), "an operand");
      shapes.push_back(*shape);
    }
  }
  if (shapes.size() < operands_.size()) return std::nullopt;
  return shapes;
}

Contraction EinsumEquation::ContractionOf(std::span<const Dims> shapes) const {
  Contraction contraction;
  int unlettered = 0;
  for (size_t i = 0; i < operands_.size(); ++i) {
    contraction.operands.push_back(operands_[i].Labels(CountAxes(shapes[i])));
    unlettered = std::max(unlettered, CountAxes(shapes[i]) - operands_[i].letter_count());
  }
  contraction.output = output_.Labels(output_.letter_count() + unlettered);
  return contraction;
}

void EinsumEquation::Relate(Relations& r) const {
  const std::optional<std::vector<Dims>> shapes = OperandShapes(r);
  if (!shapes) return;
  const Contraction contraction = ContractionOf(*shapes);
  Ints labels = contraction.output;
  Dims sizes(labels.size(), 1);
  for (size_t i = 0; i < shapes->size(); ++i) {
    const Ints& own = contraction.operands[i];
    const Dims& shape = (*shapes)[i];
    for (int axis = 0; axis < CountAxes(shape); ++axis) {
      if (const auto first = std::ranges::find(own, own[axis]) - own.begin(); first != axis) {
        r.Equal(shape[first], shape[axis], {"takes a diagonal of unequal sizes, {0} and {1}"});
        continue;
      }
      const size_t known = std::ranges::find(labels, own[axis]) - labels.begin();
      if (known == labels.size()) {
        labels.push_back(own[axis]);
        sizes.push_back(1);
      }
      sizes[known] =
          r.Broadcast(sizes[known], shape[axis],
                      {"gets {0} and {1} for one subscript: they must be equal, or one of them 1"});
    }
  }
  r.Equal(r.Output(), sizes.slice(0, contraction.output.size()));
}

Dim EinsumEquation::MultiplyAdds(const NodeShapes& shapes) const {
  return ContractionOf(shapes.inputs).MultiplyAdds(shapes.inputs);
}

Value EinsumEquation::Apply(std::span<const Value> operands) const {
  std::vector<Dims> shapes;
  for (const Value operand : operands) shapes.push_back(operand.shape());
  return ContractionOf(shapes).Apply(operands);
}

}  // namespace shapewright
