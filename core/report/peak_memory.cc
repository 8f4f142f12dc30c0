#include "core/report/peak_memory.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/dims/polynomial.h"
#include "core/dims/pool.h"
#include "core/report/size_ratio.h"

namespace shapewright {
namespace {

// Past these the formula would be of no use, and finding it would not be linear.
constexpr size_t kMostUnitsAlive = 32;
constexpr size_t kMostCandidates = 32;

// A unit is a product of symbolic sizes, such as N * H * W. Each tensor takes a whole number of
// bytes for each one of its unit.
using UnitId = uint32_t;
using Bytes = std::map<UnitId, int64_t>;

struct TensorBytes {
  UnitId unit = 0;
  int64_t per_unit = 0;
};

std::pair<uint32_t, int64_t> KeyOf(Dim dim) { return {dim.sum()->id, dim.offset()}; }

class PeakFinder {
 public:
  explicit PeakFinder(const Inference& inference) : inference_(inference) {}

  // Nullopt where the shape is not settled.
  std::optional<TensorBytes> Measure(ValueId value) {
    const auto shape = inference_.ShapeOf(value);
    const std::optional<DType> dtype = inference_.TypeOf(value);
    if (!shape || !dtype || !inference_.IsSettled(value)) return std::nullopt;
    auto per_unit = static_cast<int64_t>(SizeOf(*dtype));
    Dims factors;
    for (const Dim dim : *shape) {
      const Factorization parts = dim.is_constant() ? Factorization{dim.value(), {}} : Factor(dim);
      // A dim such as 9 - H stays whole, so that no count of bytes is negative.
      const bool is_whole = parts.constant < 0;
      per_unit = CheckedMul(per_unit, is_whole ? 1 : parts.constant);
      factors.append(is_whole ? Dims{dim} : parts.factors);
    }
    std::ranges::sort(factors, {}, KeyOf);
    std::vector<std::pair<uint32_t, int64_t>> key(factors.size());
    std::ranges::transform(factors, key.begin(), KeyOf);
    const auto [entry, is_new] =
        unit_ids_.try_emplace(std::move(key), static_cast<UnitId>(units_.size()));
    if (is_new) units_.push_back(factors);
    return TensorBytes{entry->second, per_unit};
  }

  void Add(TensorBytes tensor, int sign) {
    int64_t& alive = alive_[tensor.unit];
    alive = CheckedAdd(alive, sign * tensor.per_unit);
    if (alive == 0) alive_.erase(tensor.unit);
  }

  // Notes what is alive now. False once there is too much to follow.
  bool Consider() {
    if (alive_.size() > kMostUnitsAlive) return false;
    Offer(alive_);
    return candidates_.size() <= kMostCandidates;
  }

  PeakActivations Finish() {
    constexpr size_t kFewEnough = 2;
    PeakActivations peak = {Peaks()};
    if (peak.candidates.size() <= kFewEnough) return peak;
    SymbolIds divided;
    for (const Bytes& candidate : candidates_) {
      for (const auto& [unit, per_unit] : candidate) {
        for (const Dim factor : units_[unit]) {
          if (!SymbolOf(factor)) CollectSymbols(factor, divided);
        }
      }
    }
    std::ranges::sort(divided);
    for (const int64_t floor : {16, 32, 64, 128, 256}) {
      std::string names;
      for (const SymbolId symbol : divided) {
        if (Least(symbol) >= floor) continue;
        least_[symbol] = floor;
        names.append(names.empty() ? "" : " and ").append(inference_.pool->NameOf(symbol));
        names += " >= " + std::to_string(floor);
      }
      ratios_.clear();
      const size_t before = candidates_.size();
      for (const Bytes& candidate : std::exchange(candidates_, {})) Offer(candidate);
      if (candidates_.size() < before) peak = {std::move(peak.candidates), Peaks(), names};
      if (candidates_.size() <= kFewEnough) break;
    }
    return peak;
  }

 private:
  void Offer(const Bytes& alive) {
    if (std::ranges::any_of(candidates_,
                            [&](const Bytes& known) { return IsAtMost(alive, known); }))
      return;
    std::erase_if(candidates_, [&](const Bytes& known) { return IsAtMost(known, alive); });
    candidates_.push_back(alive);
  }

  int64_t Least(SymbolId symbol) {
    const auto [entry, is_new] = least_.try_emplace(symbol);
    if (is_new) entry->second = StatedRange(inference_, symbol).low;
    return entry->second;
  }

  std::vector<Tally> Peaks() const {
    std::vector<Tally> peaks(std::max<size_t>(candidates_.size(), 1));
    for (size_t i = 0; i < candidates_.size(); ++i) {
      for (const auto& [unit, per_unit] : candidates_[i])
        peaks[i].Add(Product(units_[unit]) * per_unit);
      if (peaks[i].unknown_terms > 0) return {peaks[i]};
    }
    return peaks;
  }

  double Ratio(UnitId a, UnitId b) {
    if (a == b) return 1;
    const auto [entry, is_new] = ratios_.try_emplace({a, b});
    if (is_new)
      entry->second =
          BoundRatio(units_[a], units_[b], [&](SymbolId symbol) { return Least(symbol); });
    return entry->second;
  }

  // Whether a <= b at every size: each term of `a` is paid for out of the terms of `b`, first out
  // of the one with its own unit.
  bool IsAtMost(const Bytes& a, const Bytes& b) {
    std::map<UnitId, double> owed;
    Bytes spare = b;
    for (const auto& [unit, per_unit] : a) {
      const int64_t paid = std::min(per_unit, spare[unit]);
      spare[unit] -= paid;
      if (paid < per_unit) owed[unit] = static_cast<double>(per_unit - paid);
    }
    for (const auto& [source, per_unit] : spare) {
      auto funds = static_cast<double>(per_unit);
      for (auto& [unit, debt] : owed) {
        if (funds <= 0 || debt <= 0) continue;
        const double price = Ratio(unit, source);
        if (!(price < std::numeric_limits<double>::infinity())) continue;
        const double cost = debt * price;
        debt = cost <= funds ? 0 : debt - funds / price;
        funds -= cost;
      }
    }
    return std::ranges::all_of(owed, [](const auto& entry) { return entry.second <= 0; });
  }

  const Inference& inference_;
  std::map<SymbolId, int64_t> least_;
  std::vector<Dims> units_;
  std::map<std::vector<std::pair<uint32_t, int64_t>>, UnitId> unit_ids_;
  std::map<std::pair<UnitId, UnitId>, double> ratios_;
  Bytes alive_;
  std::vector<Bytes> candidates_;
};

std::optional<PeakActivations> FindPeaks(const Graph& graph, const Inference& inference,
                                         std::span<const TensorKind> kinds) {
  PeakFinder finder(inference);
  std::vector<TensorBytes> sizes(graph.value_count());
  std::vector<uint32_t> uses_left(graph.value_count());
  for (ValueId value = 0; value < sizes.size(); ++value) {
    if (IsWeight(kinds[value]) || kinds[value] == TensorKind::kLabel) continue;
    const std::optional<TensorBytes> size = finder.Measure(value);
    if (!size) return std::nullopt;
    sizes[value] = *size;
    if (kinds[value] == TensorKind::kInput) finder.Add(*size, 1);
  }
  for (const ValueId output : graph.outputs) ++uses_left[output];
  for (const Node& node : graph.nodes()) {
    for (const ValueId input : node.inputs) ++uses_left[input];
  }
  if (!finder.Consider()) return std::nullopt;
  for (const Node& node : graph.nodes()) {
    if (node.is_variable()) continue;
    const ValueId end = node.first_output + node.output_count();
    for (ValueId output = node.first_output; output < end; ++output) finder.Add(sizes[output], 1);
    if (!finder.Consider()) return std::nullopt;
    for (const ValueId input : node.inputs) {
      if (--uses_left[input] == 0) finder.Add(sizes[input], -1);
    }
    for (ValueId output = node.first_output; output < end; ++output) {
      if (uses_left[output] == 0) finder.Add(sizes[output], -1);
    }
  }
  return finder.Finish();
}

}  // namespace

PeakActivations FindPeakActivations(const Graph& graph, const Inference& inference,
                                    std::span<const TensorKind> kinds) {
  try {
    if (auto peaks = FindPeaks(graph, inference, kinds)) return std::move(*peaks);
  } catch (const std::overflow_error&) {
    // It is then not known.
  }
  return {{Tally{.unknown_terms = 1}}};
}

}  // namespace shapewright
