#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/script/values/value.h"

namespace shapewright::script {

class Interpreter;

// A hash table in order of insertion: a dict, a set, or the attributes of something. A pointer
// into it is good until the next insertion.
class Dict : public Object {
 public:
  struct Entry {
    Value key;  // Unset once it is erased.
    Value value;
    uint64_t hash;
  };

  size_t size() const { return size_; }
  std::vector<Entry>& entries() { return entries_; }
  Values Keys() const;

  Value* Find(Interpreter& in, const Value& key);
  // The position of the key's entry, which is added with an unset value if need be. Positions
  // change only after an erasure.
  uint32_t Insert(Interpreter& in, const Value& key);
  void Set(Interpreter& in, const Value& key, Value value);
  // Gives the value, or unset.
  Value Erase(Interpreter& in, const Value& key);
  void Clear();

 private:
  static constexpr uint32_t kVacant = UINT32_MAX;
  static constexpr uint32_t kErased = kVacant - 1;

  // The bucket that holds the key, or else the free one where it belongs.
  uint32_t& Probe(Interpreter& in, const Value& key, uint64_t hash);
  void Rebuild(Heap& heap);

  std::vector<Entry> entries_;
  std::vector<uint32_t> buckets_ = std::vector<uint32_t>(1, kVacant);
  size_t size_ = 0;
  size_t used_buckets_ = 0;
  uint32_t version_ = 0;
};

}  // namespace shapewright::script
