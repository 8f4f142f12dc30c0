#include "core/script/values/value.h"

#include <bit>

#include "core/script/values/failure.h"
#include "core/script/values/utf8.h"

namespace shapewright::script {
namespace {

Object& ObjectOf(Header& header) { return *reinterpret_cast<Object*>(&header + 1); }

}  // namespace

bool Value::IsSame(const Value& other) const {
  if (kind_ != other.kind_) return false;
  if (is_object()) return data_.object == other.data_.object;
  if (is(Kind::kNative)) return data_.native == other.data_.native;
  return std::bit_cast<int64_t>(data_) == std::bit_cast<int64_t>(other.data_);
}

void Value::Release() const {
  Header& header = HeaderOf(*data_.object);
  if (--header.references == 0) header.heap->Destroy(header);
}

Text::Text(std::string text) : utf8(std::move(text)), length(CountCodePoints(utf8)) {}

Heap::Heap(int64_t memory_limit, int64_t step_limit)
    : memory_limit_(memory_limit), step_limit_(step_limit), steps_left_(step_limit) {}

Heap::~Heap() {
  for (Header* header = live_.next; header != &live_; header = header->next) ++header->references;
  for (Header* header = live_.next; header != &live_; header = header->next) {
    ObjectOf(*header).~Object();
  }
  for (Header* header = live_.next; header != &live_;) {
    ::operator delete(std::exchange(header, header->next));
  }
}

void* Heap::Allocate(size_t bytes) {
  constexpr uint64_t kStepsPerObject = 4;
  Spend(kStepsPerObject);
  bytes += sizeof(Header);
  Keep(bytes);
  auto* const header = new (::operator new(bytes))
      Header{&live_, live_.next, this, 0, static_cast<uint32_t>(bytes), 0};
  live_.next->previous = header;
  live_.next = header;
  return header + 1;
}

void Heap::Destroy(Header& header) {
  header.previous->next = header.next;
  header.next->previous = header.previous;
  header.next = std::exchange(doomed_, &header);
  if (std::exchange(is_destroying_, true)) return;
  while (doomed_ != nullptr) {
    Header* const next = std::exchange(doomed_, doomed_->next);
    used_bytes_ -= next->own_bytes + next->held_bytes;
    ObjectOf(*next).~Object();
    ::operator delete(next);
  }
  is_destroying_ = false;
}

Value Heap::NewText(std::string text) {
  CheckTextSize(text.size());
  SpendOnBytes(text.size());
  Value value = New<Text>(Kind::kText, std::move(text));
  Hold(value.as<Text>(), value.text().capacity());
  return value;
}

Value Heap::NewSequence(Kind kind, Values items) {
  Spend(items.size());
  Value value = New<Sequence>(kind, std::move(items));
  HoldItems(value);
  return value;
}

Value Heap::NewPair(Value first, Value second) {
  return NewTuple({std::move(first), std::move(second)});
}

void Heap::Append(const Value& list, Value item) {
  list.items().push_back(std::move(item));
  HoldItems(list);
}

void Heap::Hold(Object& object, size_t bytes) {
  used_bytes_ -= std::exchange(HeaderOf(object).held_bytes, bytes);
  Keep(bytes);
}

void Heap::HoldItems(const Value& sequence) {
  CheckItemCount(sequence.items().size());
  Hold(sequence.as<Sequence>(), sequence.items().capacity() * sizeof(Value));
}

void Heap::Keep(size_t bytes) {
  used_bytes_ += bytes;
  CheckRoom(0);
}

void Heap::CheckRoom(uint64_t bytes) const {
  const auto limit = static_cast<uint64_t>(memory_limit_);
  if (bytes > limit || used_bytes_ + bytes > limit) {
    StopAtLimit("the script needs more than {} MiB of memory", {std::to_string(limit >> 20)});
  }
}

void Heap::CheckTextSize(uint64_t bytes) {
  if (bytes > kMaxTextBytes) {
    StopAtLimit("a string may hold at most {} bytes", {std::to_string(kMaxTextBytes)});
  }
}

void Heap::CheckItemCount(uint64_t count) {
  if (count > kMaxItems) {
    StopAtLimit("a list or tuple may hold at most {} items", {std::to_string(kMaxItems)});
  }
}

void Heap::StopForSteps() const {
  StopAtLimit("the script did not end within {} steps", {std::to_string(step_limit_)});
}

}  // namespace shapewright::script
