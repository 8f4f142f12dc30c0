#include "core/ops/mxnet/dialect.h"

#include "core/ops/family_parts.h"

namespace shapewright::mxnet {

struct Dense;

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

using Families = FamilyList<Dense>;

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
