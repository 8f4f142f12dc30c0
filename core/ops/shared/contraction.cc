#include "core/ops/shared/contraction.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/ops/shared/axes.h"
#include "core/ops/shared/diagonal.h"
#include "core/primitives/functions.h"

namespace shapewright {
namespace {

// Stands for a named size where only the order of the products depends on it.
constexpr double kTypicalSize = 64;

bool Has(const Ints& labels, int64_t label) { return std::ranges::contains(labels, label); }

int64_t PositionOf(int64_t label, const Ints& labels) {
  return std::ranges::find(labels, label) - labels.begin();
}

// Those of `labels` that are in `others`, or else those that are not, each once.
Ints Select(const Ints& labels, const Ints& others, bool inside) {
  Ints selected;
  for (const int64_t label : labels) {
    if (Has(others, label) == inside && !Has(selected, label)) selected.push_back(label);
  }
  return selected;
}
Ints Within(const Ints& labels, const Ints& others) { return Select(labels, others, true); }
Ints Outside(const Ints& labels, const Ints& others) { return Select(labels, others, false); }

Ints Chained(Ints front, const Ints& back) {
  front.append(back);
  return front;
}

class LabelSizes {
 public:
  void Note(const Ints& labels, const Dims& shape) {
    for (size_t axis = 0; axis < labels.size(); ++axis) {
      if (!Has(labels_, labels[axis])) {
        labels_.push_back(labels[axis]);
        sizes_.push_back(1);
      }
      Dim& size = sizes_[PositionOf(labels[axis], labels_)];
      size = BroadcastShapes({size}, {shape[axis]})[0];
    }
  }

  Dims Of(const Ints& labels) const {
    Dims shape;
    for (const int64_t label : labels) shape.push_back(sizes_[PositionOf(label, labels_)]);
    return shape;
  }

  double RoughCount(const Ints& labels) const {
    double count = 1;
    for (const Dim size : Of(labels)) {
      count *= size.is_constant() ? static_cast<double>(size.value()) : kTypicalSize;
    }
    return count;
  }

 private:
  Ints labels_;
  Dims sizes_;
};

// A product of two operands, which takes the place of the first while the second goes.
struct Pairing {
  size_t first = 0;
  size_t second = 0;
  Ints batch{};
  Ints rows{};
  Ints inner{};
  Ints columns{};

  Ints Result() const { return Chained(Chained(batch, rows), columns); }
};

Pairing Pair(const std::vector<Ints>& operands, const Ints& output, size_t first, size_t second) {
  Ints needed = output;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (i != first && i != second) needed.append(operands[i]);
  }
  const Ints shared = Within(operands[first], operands[second]);
  return {.first = first,
          .second = second,
          .batch = Within(shared, needed),
          .rows = Within(Outside(operands[first], shared), needed),
          .inner = Outside(shared, needed),
          .columns = Within(Outside(operands[second], shared), needed)};
}

std::vector<Pairing> Schedule(std::vector<Ints> operands, const Ints& output,
                              const LabelSizes& sizes) {
  std::vector<Pairing> schedule;
  while (operands.size() > 1) {
    Pairing best = Pair(operands, output, 0, 1);
    for (size_t second = 2; second < operands.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        Pairing pairing = Pair(operands, output, first, second);
        if (sizes.RoughCount(pairing.Result()) < sizes.RoughCount(best.Result())) {
          best = std::move(pairing);
        }
      }
    }
    operands[best.first] = best.Result();
    operands.erase(operands.begin() + static_cast<ptrdiff_t>(best.second));
    schedule.push_back(std::move(best));
  }
  return schedule;
}

struct Labelled {
  Value value;
  Ints labels;

  void MergeRepeatedLabels() {
    for (size_t axis = 1; axis < labels.size(); ++axis) {
      const int64_t label = labels[axis];
      const int64_t earlier = PositionOf(label, labels);
      if (std::cmp_equal(earlier, axis)) continue;
      value = MoveAxis(TakeDiagonal(value, 0, earlier, static_cast<int64_t>(axis)), -1, earlier);
      labels.erase(labels.begin() + axis--);
    }
  }

  // Has the axes of `wanted` in that order, and is summed over the others.
  Value Arranged(const Ints& wanted, const LabelSizes& sizes) const {
    Ints order;
    for (const int64_t label : Chained(wanted, Outside(labels, wanted))) {
      order.push_back(PositionOf(label, labels));
    }
    const Value x = Transpose(BroadcastTo(value, sizes.Of(labels)), order);
    const Ints summed = AxesFrom(static_cast<int>(wanted.size()), x.rank());
    return summed.empty() ? x : Reshape(Reduce(ReduceOp::kSum, x, summed), sizes.Of(wanted));
  }
};

Value Multiply(const Labelled& a, const Labelled& b, const Pairing& pairing,
               const LabelSizes& sizes) {
  const auto matrices = [&](const Labelled& x, const Ints& rows, const Ints& columns) {
    return Reshape(
        x.Arranged(Chained(Chained(pairing.batch, rows), columns), sizes),
        Joined(sizes.Of(pairing.batch), Dims{Product(sizes.Of(rows)), Product(sizes.Of(columns))}));
  };
  const Value left = matrices(a, pairing.rows, pairing.inner);
  const Value right = matrices(b, pairing.inner, pairing.columns);
  return Reshape(pairing.inner.empty() ? left * right : MatMul(left, right),
                 sizes.Of(pairing.Result()));
}

}  // namespace

Dim Contraction::MultiplyAdds(std::span<const Dims> shapes) const {
  LabelSizes sizes;
  for (size_t i = 0; i < operands.size(); ++i) sizes.Note(operands[i], shapes[i]);
  Dim total = 0;
  for (const Pairing& pairing : Schedule(operands, output, sizes)) {
    if (!pairing.inner.empty())
      total += Product(sizes.Of(Chained(pairing.Result(), pairing.inner)));
  }
  return total;
}

Value Contraction::Apply(std::span<const Value> values) const {
  LabelSizes sizes;
  std::vector<Labelled> pending;
  for (size_t i = 0; i < operands.size(); ++i) {
    sizes.Note(operands[i], values[i].shape());
    pending.push_back({values[i], operands[i]});
    pending.back().MergeRepeatedLabels();
  }
  for (const Pairing& pairing : Schedule(operands, output, sizes)) {
    Labelled& first = pending[pairing.first];
    first = {Multiply(first, pending[pairing.second], pairing, sizes), pairing.Result()};
    pending.erase(pending.begin() + static_cast<ptrdiff_t>(pairing.second));
  }
  return pending[0].Arranged(output, sizes);
}

}  // namespace shapewright
