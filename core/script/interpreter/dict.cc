#include "core/script/interpreter/dict.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"

namespace shapewright::script {

namespace {

size_t HomeOf(uint64_t hash) {
  return static_cast<size_t>(((hash ^ hash >> 32) * 0x9E3779B97F4A7C15) >> 32);
}

}  // namespace

Values Dict::Keys() const {
  Values keys;
  for (const Entry& entry : entries_) {
    if (entry.key) keys.push_back(entry.key);
  }
  return keys;
}

uint32_t& Dict::Probe(Interpreter& in, const Value& key, uint64_t hash) {
  const uint32_t version = version_;
  uint32_t* first_free = nullptr;
  for (size_t at = HomeOf(hash);; ++at) {
    uint32_t& bucket = buckets_[at & (buckets_.size() - 1)];
    if (bucket >= kErased && first_free == nullptr) first_free = &bucket;
    if (bucket == kVacant) return *first_free;
    in.heap.Spend(1);
    if (bucket == kErased || entries_[bucket].hash != hash) continue;
    const Value known = entries_[bucket].key;
    const bool is_equal = Equals(in, known, key);
    if (version != version_) Raise("RuntimeError", "dictionary changed during a lookup");
    if (is_equal) return bucket;
  }
}

Value* Dict::Find(Interpreter& in, const Value& key) {
  const uint32_t position = Probe(in, key, Hash(in, key));
  return position >= kErased ? nullptr : &entries_[position].value;
}

uint32_t Dict::Insert(Interpreter& in, const Value& key) {
  const uint64_t hash = Hash(in, key);
  if ((std::max(used_buckets_, entries_.size()) + 1) * 3 > buckets_.size() * 2) Rebuild(in.heap);
  uint32_t& bucket = Probe(in, key, hash);
  if (bucket < kErased) return bucket;
  if (bucket == kVacant) ++used_buckets_;
  bucket = static_cast<uint32_t>(entries_.size());
  entries_.push_back({key, Value(), hash});
  ++size_;
  ++version_;
  return bucket;
}

void Dict::Set(Interpreter& in, const Value& key, Value value) {
  const uint32_t position = Insert(in, key);
  entries_[position].value = std::move(value);
}

Value Dict::Erase(Interpreter& in, const Value& key) {
  uint32_t& bucket = Probe(in, key, Hash(in, key));
  if (bucket >= kErased) return {};
  const uint32_t position = std::exchange(bucket, kErased);
  Value value = std::move(entries_[position].value);
  entries_[position].key = Value();
  while (!entries_.empty() && !entries_.back().key) entries_.pop_back();
  --size_;
  ++version_;
  return value;
}

void Dict::Clear() {
  entries_.clear();
  buckets_.assign(1, kVacant);
  size_ = used_buckets_ = 0;
  ++version_;
}

void Dict::Rebuild(Heap& heap) {
  const size_t count = std::bit_ceil(std::max<size_t>(size_ * 3, 8));
  heap.Hold(*this, count * (sizeof(uint32_t) + sizeof(Entry) * 2 / 3));
  heap.Spend(entries_.size());
  std::erase_if(entries_, [](const Entry& entry) { return !entry.key; });
  entries_.reserve(count * 2 / 3);
  buckets_.assign(count, kVacant);
  for (uint32_t position = 0; position < entries_.size(); ++position) {
    size_t at = HomeOf(entries_[position].hash);
    for (; buckets_[at & (count - 1)] != kVacant; ++at) heap.Spend(1);
    buckets_[at & (count - 1)] = position;
  }
  used_buckets_ = size_;
  ++version_;
}

}  // namespace shapewright::script
