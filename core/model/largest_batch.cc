#include "core/model/largest_batch.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/dims/pool.h"
#include "core/dims/substitute.h"
#include "core/report/peak_memory.h"
#include "core/report/size_ratio.h"

namespace shapewright {
namespace {

[[noreturn]] void Refuse(const std::string& why) {
  throw Error("open-shape", "the largest batch cannot be found, as " + why);
}

Tally WeightBytes(const Inference& inference, const std::vector<TensorKind>& kinds) {
  Tally bytes;
  for (ValueId value = 0; value < kinds.size(); ++value) {
    if (!IsWeight(kinds[value])) continue;
    const auto shape = inference.ShapeOf(value);
    const auto width =
        static_cast<int64_t>(SizeOf(inference.TypeOf(value).value_or(DType::kFloat32)));
    bytes.Add(shape ? UnlessOverflow([&] { return Product(*shape) * width; }) : std::nullopt);
  }
  return bytes;
}

SymbolId BatchSymbol(const std::vector<Tally>& peaks, const Tally& weights, const DimPool& pool) {
  if (peaks[0].unknown_terms > 0 || weights.unknown_terms > 0) Refuse("some sizes are not known");
  SymbolIds symbols;
  for (const Tally& peak : peaks) CollectSymbols(peak.known, symbols);
  CollectSymbols(weights.known, symbols);
  if (symbols.empty()) Refuse("no size is named; name the batch, as in data=N,3,224,224");
  if (symbols.size() > 1) {
    std::string names;
    for (const SymbolId symbol : symbols)
      names.append(names.empty() ? "" : ", ").append(pool.NameOf(symbol));
    Refuse("all but one of " + names + " need a number");
  }
  return symbols[0];
}

Dim At(Dim dim, int64_t size) {
  return Substitute(dim, [&](const Atom*) { return Dim(size); });
}

// The greatest size from `size` down at which the network works, or 0.
int64_t DownToValid(const Built& built, const std::string& symbol, int64_t size, int64_t least) {
  constexpr int kMostTried = 1024;
  Given given = built.given;
  given.sizes.emplace_back(symbol, 0);
  for (int tried = 0; size >= least; --size) {
    if (++tried > kMostTried) Refuse("the sizes that work are too far apart");
    given.sizes.back().second = size;
    if (Infer(*built.graph, given).errors.empty()) return size;
  }
  return 0;
}

}  // namespace

std::optional<int64_t> BytesToRun(const Analysis& analysis) {
  const std::vector<TensorKind> kinds = ClassifyTensors(*analysis.graph, analysis.weights);
  const Tally peak = FindPeakActivations(*analysis.graph, analysis.inference, kinds).candidates[0];
  Tally bytes = WeightBytes(analysis.inference, kinds);
  bytes.Add(peak.known);
  if (peak.unknown_terms + bytes.unknown_terms > 0 || !bytes.known.is_constant()) return {};
  return bytes.known.value();
}

LargestBatch FindLargestBatch(const Built& built, const Analysis& analysis, int64_t memory_bytes) {
  const Inference& inference = analysis.inference;
  const std::vector<TensorKind> kinds = ClassifyTensors(*analysis.graph, analysis.weights);
  const std::vector<Tally> peaks =
      FindPeakActivations(*analysis.graph, inference, kinds).candidates;
  const Tally weights = WeightBytes(inference, kinds);
  const SymbolId symbol = BatchSymbol(peaks, weights, *inference.pool);
  const auto fits = [&](int64_t size) {
    return std::ranges::all_of(peaks, [&](const Tally& peak) {
      const auto bytes =
          UnlessOverflow([&] { return At(peak.known, size) + At(weights.known, size); });
      return bytes && bytes->value() <= memory_bytes;
    });
  };
  const Range range = StatedRange(inference, symbol);
  const int64_t least = std::max<int64_t>(range.low, 1);
  int64_t size = least - 1;
  for (int64_t most = std::min(range.high, memory_bytes); size < most;) {
    const int64_t middle = most - (most - size) / 2;
    if (fits(middle)) {
      size = middle;
    } else {
      most = middle - 1;
    }
  }
  const std::string name(inference.pool->NameOf(symbol));
  size = DownToValid(built, name, size, least);
  return {name, size, memory_bytes, At(weights.known, std::max(size, least)).value()};
}

}  // namespace shapewright
