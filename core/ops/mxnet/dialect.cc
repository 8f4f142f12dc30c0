#include "core/ops/mxnet/dialect.h"

#include "core/ops/family_parts.h"

namespace shapewright::mxnet {

struct Activations;
struct Attentions;
struct BinaryMaps;
struct Boxes;
struct Convolutions;
struct Creations;
struct Dense;
struct Draws;
struct Indexings;
struct Joins;
struct Losses;
struct Normalizations;
struct Orderings;
struct Permutations;
struct Pixels;
struct Poolings;
struct Recurrences;
struct Reductions;
struct Regions;
struct Repetitions;
struct Reshapes;
struct Resizings;
struct Sequences;
struct Slicings;
struct Softmaxes;
struct UnaryMaps;
struct Warpings;

namespace {

template <class... Lists>
struct FamilyList {
  static Registry Rules() {
    Registry registry;
    (Family<Lists>::AddRules(registry), ...);
    return registry;
  }
  static Lowerings AllLowerings() {
    Lowerings lowerings;
    (Family<Lists>::AddLowerings(lowerings), ...);
    return lowerings;
  }
  static std::vector<OperatorInfo> Docs() {
    std::vector<OperatorInfo> docs;
    (Family<Lists>::AddDocs(docs), ...);
    return docs;
  }
};

using Families =
    FamilyList<Activations, Attentions, BinaryMaps, Boxes, Convolutions, Creations, Dense, Draws,
               Indexings, Joins, Losses, Normalizations, Orderings, Permutations, Pixels, Poolings,
               Recurrences, Reductions, Regions, Repetitions, Reshapes, Resizings, Sequences,
               Slicings, Softmaxes, UnaryMaps, Warpings>;

}  // namespace

const Registry& Operators() {
  static const Registry registry = Families::Rules();
  return registry;
}

const Lowerings& OperatorLowerings() {
  static const Lowerings lowerings = Families::AllLowerings();
  return lowerings;
}

std::vector<OperatorInfo> OperatorDocs() { return Families::Docs(); }

}  // namespace shapewright::mxnet
