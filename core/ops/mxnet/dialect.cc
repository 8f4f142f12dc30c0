#include "core/ops/mxnet/dialect.h"

#include "core/ops/family_list.h"
#include "core/ops/mxnet/other_names.h"

namespace shapewright {

namespace mxnet {
struct CommonFamilies;
struct NumpyLayoutFamilies;
struct NumpyMathsFamilies;
struct RareFamilies;
struct SpecialFamilies;
}  // namespace mxnet

extern template struct FamilyGroup<mxnet::CommonFamilies>;
extern template struct FamilyGroup<mxnet::NumpyLayoutFamilies>;
extern template struct FamilyGroup<mxnet::NumpyMathsFamilies>;
extern template struct FamilyGroup<mxnet::RareFamilies>;
extern template struct FamilyGroup<mxnet::SpecialFamilies>;

}  // namespace shapewright

namespace shapewright::mxnet {
namespace {

void ForEachList(auto visit) {
  visit(FamilyGroup<CommonFamilies>());
  visit(FamilyGroup<SpecialFamilies>());
  visit(FamilyGroup<RareFamilies>());
  visit(FamilyGroup<NumpyMathsFamilies>());
  visit(FamilyGroup<NumpyLayoutFamilies>());
}

}  // namespace

const Registry& CommonOperators() {
  static const Registry operators = [] {
    Registry registry;
    FamilyGroup<CommonFamilies>::AddRules(registry);
    return registry;
  }();
  return operators;
}

const Registry& AllOperators() {
  static const Registry operators = [] {
    Registry registry;
    ForEachList([&]<class List>(List) { List::AddRules(registry); });
    for (const auto& [alias, name] : NumpyAliases()) registry.AddAlias(alias, name);
    for (const LeftOut& kind : LeftOutOperators()) {
      for (const std::string_view name : kind.names) registry.LeaveOut(name, kind.reason);
    }
    return registry;
  }();
  return operators;
}

const Registry::Entry* FindOperator(std::string_view name) {
  const Registry::Entry* const common = CommonOperators().Find(name);
  return common != nullptr ? common : Operators().Find(name);
}

Lowerings CommonLowerings() {
  Lowerings lowerings;
  FamilyGroup<CommonFamilies>::AddLowerings(lowerings);
  return lowerings;
}

Lowerings AllLowerings() {
  Lowerings lowerings;
  ForEachList([&]<class List>(List) { List::AddLowerings(lowerings); });
  return lowerings;
}

std::vector<OperatorInfo> OperatorDocs() {
  std::vector<OperatorInfo> docs;
  ForEachList([&]<class List>(List) { List::AddDocs(docs); });
  for (OperatorInfo& op : docs) op.aliases = AllOperators().Find(op.name)->info.aliases;
  return docs;
}

}  // namespace shapewright::mxnet
