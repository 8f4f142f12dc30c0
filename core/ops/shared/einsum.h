#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/dims/dim.h"
#include "core/infer/relations.h"
#include "core/infer/rule.h"
#include "core/primitives/builder.h"

namespace shapewright {

struct Contraction;

// The subscripts of NumPy's einsum, such as "bij,bjk->bik" or "...ii".
class EinsumEquation {
 public:
  EinsumEquation() = default;
  // Throws Error unless `text` is well formed, and for that many operands.
  EinsumEquation(std::string_view text, size_t operand_count);

  // The node's inputs are the operands.
  void Relate(Relations& r) const;
  Dim MultiplyAdds(const NodeShapes& shapes) const;
  Value Apply(std::span<const Value> operands) const;

 private:
  struct Term {
    static Term Parse(std::string_view text);
    // A letter is its own label. The axes under the ellipsis count up to -1, so that the last ones
    // line up.
    Ints Labels(int rank) const;
    int letter_count() const { return static_cast<int>(letters.size()); }

    Ints letters;
    std::optional<size_t> ellipsis;  // How many letters precede it.
  };

  Term ImplicitOutput() const;
  std::optional<std::vector<Dims>> OperandShapes(Relations& r) const;
  Contraction ContractionOf(std::span<const Dims> shapes) const;

  std::vector<Term> operands_;
  Term output_;
};

}  // namespace shapewright
