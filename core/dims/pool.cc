#include "core/dims/pool.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <stdexcept>

namespace shapewright {
namespace {

// Far above what inference keeps, so only runaway arithmetic meets it. It bounds the time of each
// operation and the depth of each recursion over an expression.
constexpr uint32_t kMaxWeight = 4000;

uint64_t Mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

uint64_t Mix(uint64_t hash, Dim dim) {
  hash = Mix(hash, static_cast<uint64_t>(dim.offset()));
  return dim.is_constant() ? hash : Mix(hash, uint64_t{dim.sum()->id} + 1);
}

uint32_t CheckedWeight(size_t weight) {
  if (weight > kMaxWeight) throw std::overflow_error("the formula of a size grows too long");
  return static_cast<uint32_t>(weight);
}

// A set of pointers, with open addressing.
template <class T>
class InternTable {
 public:
  // The item with this hash that `matches`, or else the result of `make`, which is kept.
  const T* FindOrAdd(uint64_t hash, auto matches, auto make) {
    if (2 * (count_ + 1) > slots_.size()) Grow();
    const size_t mask = slots_.size() - 1;
    size_t index = hash & mask;
    for (; slots_[index].item != nullptr; index = (index + 1) & mask) {
      if (slots_[index].hash == hash && matches(*slots_[index].item)) return slots_[index].item;
    }
    slots_[index] = {hash, make()};
    ++count_;
    return slots_[index].item;
  }

 private:
  struct Slot {
    uint64_t hash = 0;
    const T* item = nullptr;
  };

  void Grow() {
    std::vector<Slot> grown(std::max<size_t>(64, 2 * slots_.size()));
    for (const Slot& slot : slots_) {
      if (slot.item == nullptr) continue;
      size_t index = slot.hash & (grown.size() - 1);
      while (grown[index].item != nullptr) index = (index + 1) & (grown.size() - 1);
      grown[index] = slot;
    }
    slots_.swap(grown);
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace

struct DimPool::Storage {
  // Copies the items to where they stay until the pool ends.
  template <class T>
  T* Keep(std::span<const T> items) {
    const size_t words = (items.size_bytes() + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (words > unused.size()) {
      const size_t block_words =
          std::max(words, size_t{1024} << std::min<size_t>(blocks.size(), 6));
      blocks.emplace_back(new uint64_t[block_words]);
      unused = {blocks.back().get(), block_words};
    }
    T* const kept = reinterpret_cast<T*>(unused.data());
    unused = unused.subspan(words);
    std::uninitialized_copy(items.begin(), items.end(), kept);
    return kept;
  }

  std::vector<std::unique_ptr<uint64_t[]>> blocks;  // NOLINT(modernize-avoid-c-arrays)
  std::span<uint64_t> unused;
  InternTable<Sum> sums;
  InternTable<Atom> atoms;
};

DimPool::DimPool() = default;
DimPool::~DimPool() = default;

DimPool::Storage& DimPool::storage() {
  if (!storage_) storage_ = std::make_unique<Storage>();
  return *storage_;
}

Dim DimPool::Named(std::string_view name) {
  const auto found = by_name_.find(name);
  if (found != by_name_.end()) return found->second;
  return DimOf(AddSymbol({1, Range::kNoHigh}, std::string(name)));
}

SymbolId DimPool::AddSymbol(Range range, std::string name) {
  const auto symbol = static_cast<SymbolId>(symbols_.size());
  symbols_.push_back({range, AddAtom({.symbol = symbol}), {}});
  if (!name.empty()) {
    symbols_.back().name = by_name_.emplace(std::move(name), DimOf(symbol)).first->first;
  }
  return symbol;
}

void DimPool::Narrow(SymbolId symbol, Range range) {
  symbols_[symbol].range = Intersect(symbols_[symbol].range, range);
  ++epoch_;
}

void DimPool::Reuse(SymbolId symbol, Range range) {
  if (std::exchange(symbols_[symbol].range, range) != range) ++epoch_;
}

const Atom* DimPool::AddAtom(Atom atom) {
  atom.id = atom_count_++;
  Atom* const kept = storage().Keep<Atom>({&atom, 1});
  const Term term = {1, kept};
  kept->alone = AddSum({&term, 1});
  return kept;
}

const Sum* DimPool::AddSum(std::span<const Term> terms) {
  size_t weight = 0;
  for (const Term& term : terms) {
    // Such a coefficient could not be negated.
    if (term.coefficient == std::numeric_limits<int64_t>::min()) ThrowOverflow();
    weight += term.atom->weight;
  }
  const Sum sum = {.pool = this,
                   .terms = {storage().Keep(terms), terms.size()},
                   .id = sum_count_++,
                   .weight = CheckedWeight(weight)};
  return storage().Keep<Sum>({&sum, 1});
}

const Sum* DimPool::Intern(std::span<const Term> terms) {
  if (terms.empty()) return nullptr;
  if (terms.size() == 1 && terms[0].coefficient == 1) return terms[0].atom->alone;
  uint64_t hash = 1;
  for (const Term& term : terms) {
    hash = Mix(Mix(hash, uint64_t{term.atom->id}), static_cast<uint64_t>(term.coefficient));
  }
  return storage().sums.FindOrAdd(
      hash, [&](const Sum& sum) { return std::ranges::equal(sum.terms, terms); },
      [&] { return AddSum(terms); });
}

const Atom* DimPool::Intern(AtomKind kind, Dim left, Dim right) {
  return storage().atoms.FindOrAdd(
      Mix(Mix(static_cast<uint64_t>(kind), left), right),
      [&](const Atom& atom) {
        return atom.kind == kind && atom.left == left && atom.right == right;
      },
      [&] {
        const uint32_t weight = CheckedWeight(size_t{1} + WeightOf(left) + WeightOf(right));
        return AddAtom({.kind = kind, .weight = weight, .left = left, .right = right});
      });
}

const Atom* DimPool::Intern(std::span<const Atom* const> factors) {
  uint64_t hash = 1;
  size_t weight = 0;
  for (const Atom* factor : factors) {
    hash = Mix(hash, uint64_t{factor->id});
    weight += factor->weight;
  }
  return storage().atoms.FindOrAdd(
      hash, [&](const Atom& atom) { return std::ranges::equal(atom.factors, factors); },
      [&] {
        return AddAtom({.kind = AtomKind::kProduct,
                        .weight = CheckedWeight(weight),
                        .factors = {storage().Keep(factors), factors.size()}});
      });
}

}  // namespace shapewright
