#include "core/formats/saved_symbol.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#define JSON_NO_IO
#include <nlohmann/json.hpp>

namespace shapewright {
namespace {

using Json = nlohmann::json;

// The parser tells its handler no positions, so its iterator leaves them where the handler looks.
struct TrackedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char& operator*() const { return *at; }
  TrackedIterator& operator++() {
    *last_read = at++;
    return *this;
  }
  bool operator==(const TrackedIterator& other) const { return at == other.at; }

  const char* at;
  const char** last_read;
};

// What a value means, which follows from its container and its key.
enum class Slot : uint8_t {
  kIgnored,
  kRoot,
  kGraphAttributes,
  kNode,
  kParam,
  kAttributes,
  kNodes,
  kHeads,
  kInputs,
  kEntry,
  kControlDependencies,
  kSubgraphs,
  kVersion,
  kNumpyFlag,
  kOp,
  kName,
  kAttribute,
  kIndex,
  kTagged,  // Either half of ["int", 10901].
};

bool IsObject(Slot slot) { return slot >= Slot::kRoot && slot <= Slot::kAttributes; }
bool IsArray(Slot slot) { return slot >= Slot::kNodes && slot <= Slot::kNumpyFlag; }

struct Member {
  Slot container;
  std::string_view key;
  Slot slot;
};

constexpr Member kMembers[] = {
    {Slot::kNode, "op", Slot::kOp},
    {Slot::kNode, "name", Slot::kName},
    {Slot::kNode, "inputs", Slot::kInputs},
    {Slot::kNode, "attrs", Slot::kAttributes},
    {Slot::kNode, "attr", Slot::kAttributes},
    {Slot::kNode, "param", Slot::kParam},
    {Slot::kNode, "control_deps", Slot::kControlDependencies},
    {Slot::kNode, "subgraphs", Slot::kSubgraphs},
    {Slot::kRoot, "nodes", Slot::kNodes},
    {Slot::kRoot, "heads", Slot::kHeads},
    {Slot::kRoot, "attrs", Slot::kGraphAttributes},
    {Slot::kGraphAttributes, "mxnet_version", Slot::kVersion},
    {Slot::kGraphAttributes, "is_np_shape", Slot::kNumpyFlag},
};

Slot SlotOfItems(Slot array) {
  switch (array) {
    case Slot::kNodes:
      return Slot::kNode;
    case Slot::kHeads:
    case Slot::kInputs:
      return Slot::kEntry;
    case Slot::kEntry:
    case Slot::kControlDependencies:
      return Slot::kIndex;
    case Slot::kVersion:
    case Slot::kNumpyFlag:
      return Slot::kTagged;
    default:
      return Slot::kIgnored;
  }
}

// In order of name, as MXNet saves them, so that equal sets compare equal. The last of a name wins.
void Normalize(Attributes& attributes) {
  if (std::ranges::adjacent_find(attributes, std::greater_equal(), &Attribute::name) ==
      attributes.end()) {
    return;
  }
  std::map<std::string, std::string> sorted;
  for (Attribute& attribute : attributes) sorted[attribute.name] = std::move(attribute.value);
  attributes.clear();
  for (auto& [name, value] : sorted) attributes.push_back({name, std::move(value)});
}

// NOLINTBEGIN(readability-identifier-naming): the parser calls these methods by name.
class Handler {
 public:
  explicit Handler(const File& file) : file_(file), last_read_(file.bytes.data()) {}

  SavedSymbol Parse() {
    const char* const begin = file_.bytes.data();
    Json::sax_parse(TrackedIterator{begin, &last_read_},
                    TrackedIterator{begin + file_.bytes.size(), &last_read_}, this);
    if (!has_nodes_ || symbol_.heads.empty()) {
      throw Error("wrong-file",
                  fmt::format("{}: this JSON has no `{}`, so it is not an MXNet symbol", file_.name,
                              has_nodes_ ? "heads" : "nodes"));
    }
    return std::move(symbol_);
  }

  bool start_object(size_t /*count*/) { return Open(IsObject(next_)); }
  bool start_array(size_t /*count*/) { return Open(IsArray(next_)); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }

  bool key(std::string& text) {
    const Slot container = open_.back();
    if (container == Slot::kIgnored) return true;
    key_ = text;
    if (container == Slot::kParam || container == Slot::kAttributes) {
      next_ = Slot::kAttribute;
      return true;
    }
    const auto* const member = std::ranges::find_if(
        kMembers, [&](const Member& m) { return m.container == container && m.key == text; });
    next_ = member == std::end(kMembers) ? Slot::kIgnored : member->slot;
    return true;
  }

  bool string(std::string& text) {
    if (next_ == Slot::kOp) {
      node().op = text;
    } else if (next_ == Slot::kName) {
      node().name = text;
      has_name_ = true;
    } else if (next_ != Slot::kTagged) {
      Scalar(text);
    }
    return true;
  }

  bool number_unsigned(uint64_t number) {
    const auto index = static_cast<uint32_t>(std::min<uint64_t>(number, UINT32_MAX));
    if (next_ == Slot::kIndex) {
      if (index != number) Fail(fmt::format("the index {} is too large", number));
      AddIndex(index);
    } else if (next_ != Slot::kTagged) {
      Scalar(fmt::format_int(number).c_str());
    } else if (open_.back() == Slot::kVersion) {
      symbol_.version = index;
    } else if (number != 0) {
      symbol_.shape_mode = ShapeMode::kNumpy;
    }
    return true;
  }

  // MXNet writes every attribute as a string, but people and converters do not.
  bool number_integer(int64_t number) { return Scalar(fmt::format_int(number).c_str()); }
  bool number_float(double /*number*/, const std::string& text) { return Scalar(text); }
  bool boolean(bool flag) { return Scalar(flag ? "True" : "False"); }
  bool null() { return Scalar("None"); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) {
    if (position > file_.bytes.size()) {
      throw Error("truncated-file", "the JSON ends unfinished; the file may be truncated",
                  LocationIn(file_, file_.bytes.size()));
    }
    // The cause stands between the parser's own account of the place and its quote of the text.
    std::string_view cause = error.what();
    const size_t start = cause.find(" - ");
    cause = start == std::string_view::npos ? "a number is too large" : cause.substr(start + 3);
    Fail(fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read"))));
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  SavedNode& node() { return symbol_.nodes.back(); }
  uint32_t offset() const { return static_cast<uint32_t>(last_read_ - file_.bytes.data()); }

  bool Open(bool fits) {
    if (!fits && next_ != Slot::kIgnored) FailType();
    if (next_ == Slot::kNode) {
      symbol_.nodes.emplace_back().offset = offset();
      has_name_ = false;
    } else if (next_ == Slot::kEntry) {
      entry_ = {.offset = offset()};
      entry_length_ = 0;
    } else if (next_ == Slot::kNodes) {
      if (std::exchange(has_nodes_, true)) Fail("`nodes` is given twice");
    } else if (!open_.empty() && open_.back() == Slot::kSubgraphs) {
      attributes_.push_back({std::string(kSubgraphsAttribute), "True"});
    }
    open_.push_back(next_);
    next_ = SlotOfItems(next_);
    return true;
  }

  bool Close() {
    const Slot closed = open_.back();
    open_.pop_back();
    if (closed == Slot::kNode) FinishNode();
    if (closed == Slot::kEntry) FinishEntry();
    if (!open_.empty()) next_ = SlotOfItems(open_.back());
    return true;
  }

  bool Scalar(std::string_view text) {
    if (next_ == Slot::kAttribute) {
      (open_.back() == Slot::kParam ? params_ : attributes_).push_back({key_, std::string(text)});
    } else if (next_ != Slot::kIgnored) {
      FailType();
    }
    return true;
  }

  void AddIndex(uint32_t index) {
    if (open_.back() == Slot::kControlDependencies) {
      node().control_dependencies.push_back({index, 0, offset()});
      return;
    }
    if (entry_length_ == 0) entry_.node = index;
    if (entry_length_ == 1) entry_.output = index;
    ++entry_length_;
  }

  void FinishEntry() {
    if (entry_length_ != 2 && entry_length_ != 3) {
      Fail("an entry must be [node, output] or [node, output, version]", entry_.offset);
    }
    if (open_.back() == Slot::kHeads) {
      symbol_.heads.push_back(entry_);
    } else {
      node().inputs.push_back(entry_);
    }
  }

  void FinishNode() {
    if (node().op.empty() || !has_name_) {
      Fail(fmt::format("node {} has no `{}`", symbol_.nodes.size() - 1, has_name_ ? "op" : "name"),
           node().offset);
    }
    node().attributes.reserve(params_.size() + attributes_.size());
    for (Attributes* part : {&params_, &attributes_}) {
      std::ranges::move(*part, std::back_inserter(node().attributes));
      part->clear();
    }
    Normalize(node().attributes);
  }

  [[noreturn]] void FailType() const {
    const char* const wanted = IsObject(next_)         ? "an object"
                               : IsArray(next_)        ? "a list"
                               : next_ >= Slot::kIndex ? "a whole number of at least 0"
                                                       : "a string";
    const Slot container = open_.empty() ? Slot::kRoot : open_.back();
    if (!IsArray(container)) Fail(fmt::format("expected {} for `{}`", wanted, key_));
    Fail(fmt::format("expected {} in `{}`", wanted, container == Slot::kNodes ? "nodes" : key_));
  }

  [[noreturn]] void Fail(std::string message, std::optional<uint32_t> at = {}) const {
    throw Error("bad-file", std::move(message), LocationIn(file_, at.value_or(offset())));
  }

  const File& file_;
  const char* last_read_;
  SavedSymbol symbol_;
  std::vector<Slot> open_;
  Slot next_ = Slot::kRoot;
  std::string key_;
  bool has_nodes_ = false;

  // Of the node and the entry that are open.
  bool has_name_ = false;
  Attributes params_;  // Those under `param`, which lose a clash with the others.
  Attributes attributes_;
  SavedEntry entry_;
  size_t entry_length_ = 0;
};

}  // namespace

SavedSymbol ParseSavedSymbol(const File& file) {
  constexpr size_t kLargestFile = size_t{1} << 30;
  if (file.bytes.size() > kLargestFile) {
    throw Error("limit-exceeded", file.name + ": a symbol file may be at most 1 GiB");
  }
  return Handler(file).Parse();
}

Location LocationIn(const File& file, size_t offset) {
  const auto at = [&](size_t byte) {
    return static_cast<uint32_t>(std::min(byte, file.bytes.size()));
  };
  return {std::make_shared<const Source>(file.name, std::string(file.bytes)),
          {at(offset), at(offset + 1)}};
}

}  // namespace shapewright
