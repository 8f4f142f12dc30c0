#pragma once

#include <vector>

#include "core/ops/family_parts.h"

// Makes one family of several, so that a dialect's list can be kept in parts. Such a part ends with
//
//   struct Layers : FamilyList<Convolutions, Poolings> {};
//   template struct shapewright::FamilyGroup<Layers>;
namespace shapewright {

template <class... Lists>
struct FamilyList {
  static void ForEach([[maybe_unused]] auto visit) { (visit(Family<Lists>()), ...); }
};

template <class List>
struct FamilyGroup {
  static void AddRules(Registry& registry);
  static void AddLowerings(Lowerings& lowerings);
  static void AddDocs(std::vector<OperatorInfo>& docs);
};

template <class List>
void FamilyGroup<List>::AddRules(Registry& registry) {
  List::ForEach([&](auto family) { decltype(family)::AddRules(registry); });
}

template <class List>
void FamilyGroup<List>::AddLowerings(Lowerings& lowerings) {
  List::ForEach([&](auto family) { decltype(family)::AddLowerings(lowerings); });
}

template <class List>
void FamilyGroup<List>::AddDocs(std::vector<OperatorInfo>& docs) {
  List::ForEach([&](auto family) { decltype(family)::AddDocs(docs); });
}

}  // namespace shapewright
