#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shapewright::script {

class Heap;
struct Native;

enum class Kind : uint8_t {
  kUnset,  // No value: an unbound name, an argument left out, a lookup that found nothing.
  kNone,
  kBool,
  kInt,
  kFloat,
  kNative,
  // The rest are objects on the heap.
  kText,
  kTuple,
  kList,
  kSlice,  // A Sequence of start, stop and step.
  kDict,
  kSet,
  kFunction,
  kMethod,
  kClass,
  kInstance,
  kModule,
  kMissingImport,  // The Text of a dotted name that could not be imported.
  kIterator,
  kCell,
  kExtension,
};

// Made by Heap::New, which puts a Header before it.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

// Apart from its object, so that it stays valid while the objects of a cycle are destroyed.
struct alignas(8) Header {
  Header* previous;
  Header* next;
  Heap* heap;
  size_t held_bytes;
  uint32_t own_bytes;
  uint32_t references;
};

inline Header& HeaderOf(Object& object) { return reinterpret_cast<Header*>(&object)[-1]; }

// A Python value: a small one in place, or a counted reference to an object.
class Value {
 public:
  Value() = default;
  Value(Kind kind, Object& object) : kind_(kind), data_{.object = &object} { Retain(); }
  static Value None() { return {Kind::kNone, {.integer = 0}}; }
  static Value Bool(bool truth) { return {Kind::kBool, {.integer = truth ? 1 : 0}}; }
  static Value Int(int64_t integer) { return {Kind::kInt, {.integer = integer}}; }
  static Value Size(size_t size) { return Int(static_cast<int64_t>(size)); }
  static Value Float(double real) { return {Kind::kFloat, {.real = real}}; }
  static Value Of(const Native& native) { return {Kind::kNative, {.native = &native}}; }

  Value(const Value& other) : kind_(other.kind_), data_(other.data_) {
    if (is_object()) Retain();
  }
  Value(Value&& other) noexcept
      : kind_(std::exchange(other.kind_, Kind::kUnset)), data_(other.data_) {}
  Value& operator=(Value other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Value() {
    if (is_object()) Release();
  }

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  explicit operator bool() const { return kind_ != Kind::kUnset; }
  // Neither left out nor None.
  bool is_given() const { return kind_ > Kind::kNone; }
  bool is_integer() const { return is(Kind::kInt) || is(Kind::kBool); }
  bool is_number() const { return is_integer() || is(Kind::kFloat); }
  bool is_sequence() const { return is(Kind::kTuple) || is(Kind::kList); }
  bool is_object() const { return kind_ >= Kind::kText; }

  int64_t integer() const { return data_.integer; }
  double real() const { return is(Kind::kFloat) ? data_.real : static_cast<double>(integer()); }
  const Native& native() const { return *data_.native; }
  template <class T>
  T& as() const {
    assert(is_object());
    return static_cast<T&>(*data_.object);
  }
  const std::string& text() const;
  std::vector<Value>& items() const;

  // Python's `is`.
  bool IsSame(const Value& other) const;

 private:
  union Data {
    int64_t integer;
    double real;
    const Native* native;
    Object* object;
  };

  Value(Kind kind, Data data) : kind_(kind), data_(data) {}
  void Retain() const { ++HeaderOf(*data_.object).references; }
  void Release() const;

  Kind kind_ = Kind::kUnset;
  Data data_{.integer = 0};
};

using Values = std::vector<Value>;

struct Text : Object {
  explicit Text(std::string text);
  bool is_ascii() const { return length == utf8.size(); }

  std::string utf8;
  size_t length;  // In code points.
};

struct Sequence : Object {
  explicit Sequence(Values values) : items(std::move(values)) {}
  Values items;
};

// A variable that a closure shares.
struct Cell : Object {
  Value value;
};

inline const std::string& Value::text() const { return as<Text>().utf8; }
inline Values& Value::items() const { return as<Sequence>().items; }

inline constexpr size_t kMaxTextBytes = size_t{1} << 26;
inline constexpr size_t kMaxItems = size_t{1} << 24;

// Owns a script's objects and counts its memory and steps. An object goes with its last reference,
// without recursion; those on cycles go with the heap, which must outlive every Value outside it.
class Heap {
 public:
  Heap(int64_t memory_limit, int64_t step_limit);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // T's constructor must not throw.
  template <class T, class... Fields>
  Value New(Kind kind, Fields&&... fields) {
    static_assert(alignof(T) <= alignof(Header));
    return Value(kind, *new (Allocate(sizeof(T))) T(std::forward<Fields>(fields)...));
  }
  Value NewText(std::string text);
  Value NewText(std::string_view text) { return NewText(std::string(text)); }
  Value NewText(const char* text) { return NewText(std::string(text)); }
  Value NewSequence(Kind kind, Values items);
  Value NewTuple(Values items) { return NewSequence(Kind::kTuple, std::move(items)); }
  Value NewList(Values items = {}) { return NewSequence(Kind::kList, std::move(items)); }
  Value NewPair(Value first, Value second);
  void Append(const Value& list, Value item);

  // Notes what an object now holds beyond its own size.
  void Hold(Object& object, size_t bytes);
  void HoldItems(const Value& sequence);
  // Counts memory that is held until the script ends.
  void Keep(size_t bytes);
  // Stops the script unless there is room for so much more.
  void CheckRoom(uint64_t bytes) const;
  static void CheckTextSize(uint64_t bytes);
  static void CheckItemCount(uint64_t count);

  void Spend(uint64_t steps) {
    steps_left_ -= static_cast<int64_t>(steps);
    if (steps_left_ < 0) [[unlikely]] {
      StopForSteps();
    }
  }
  void SpendOnBytes(size_t bytes) { Spend(bytes / 16); }

 private:
  friend class Value;

  void* Allocate(size_t bytes);
  void Destroy(Header& header);
  [[noreturn]] void StopForSteps() const;

  Header live_{&live_, &live_, this, 0, 0, 0};  // The head of a ring.
  Header* doomed_ = nullptr;
  bool is_destroying_ = false;
  uint64_t used_bytes_ = 0;
  int64_t memory_limit_;
  int64_t step_limit_;
  int64_t steps_left_;
};

}  // namespace shapewright::script
