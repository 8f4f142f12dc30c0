#include "core/infer/explain/trace.h"

#include <algorithm>
#include <stdexcept>

#include "core/dims/substitute.h"

namespace shapewright {
namespace {

// A node with more is not looked into: its formulas would be too long to read.
constexpr size_t kMostPortsTraced = 512;

constexpr const char* kPortIsShape = "is";
constexpr const char* kPortsAreEqual = "equals";
constexpr const char* kSizeIsValid = "is valid";

class Recorder final : public Relations {
 public:
  Recorder(Tracer& tracer, NodeId node)
      : Relations(tracer.solved().graph.node(node), tracer.solved().graph.shape_mode),
        tracer_(tracer),
        node_(node) {}

  using Relations::Equal;

  std::optional<int> RankOf(Port port) override {
    return tracer_.solved().knowledge.shapes.RankOf(port.value);
  }

  void Rank(Port port, int rank) override {
    if (RankOf(port).value_or(rank) != rank || rank < 0 || rank > kMaxRank) Reject("");
  }

  Dims Ranked(Port port, int rank) override {
    Rank(port, rank);
    Dims dims;
    for (int axis = 0; axis < rank; ++axis) dims.push_back(tracer_.PortSymbol(port.slot, axis));
    return dims;
  }

  void Equal(Port port, const Dims& shape) override {
    const bool is_output = port.slot >= input_count();
    Equate(is_output ? Link::Kind::kOutput : Link::Kind::kCondition, port, shape, kPortIsShape);
    for (int axis = 0; is_output && axis < std::ssize(shape); ++axis) {
      trace.shapes_its_output =
          trace.shapes_its_output || shape[axis] != tracer_.PortSymbol(0, axis);
    }
    if (!is_output || shape_mode() != ShapeMode::kClassic) return;
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
      if (SymbolOf(shape[axis])) continue;
      Require({AtLeastCondition(shape[axis], 1)},
              {{kSizeIsValid, axis}, shape[axis], 1, port.slot});
    }
  }

  void Equal(Port a, Port b) override {
    if (a.slot > b.slot) std::swap(a, b);
    const std::optional<int> rank = RankOf(a) ? RankOf(a) : RankOf(b);
    if (!rank) return;
    if (b.slot >= input_count())
      return Equate(Link::Kind::kOutput, b, Ranked(a, *rank), kPortsAreEqual);
    Equate(Link::Kind::kCondition, a, Ranked(b, *rank), kPortsAreEqual, b.slot);
  }

  void Default(Port port, const Dims& shape) override {
    if (RankOf(port) == std::ssize(shape)) Equate(Link::Kind::kDefault, port, shape, "defaults to");
  }

  Dim Unknown() override {
    return tracer_.pool().DimOf(tracer_.pool().AddSymbol({1, Range::kNoHigh}));
  }

  std::optional<bool> Decide(const Condition& condition) override {
    asked_of_sizes = true;
    const std::optional<Dim> actual = tracer_.Actual(node_, condition.dim);
    return actual ? tracer_.solved().knowledge.sizes.Decide({*actual, condition.range})
                  : std::nullopt;
  }

  void Require(const Clause& clause, const Claim& claim) override {
    trace.links.push_back({Link::Kind::kCondition, clause, claim});
  }

  Trace trace;
  bool asked_of_sizes = false;

 private:
  void Equate(Link::Kind kind, Port port, const Dims& shape, const char* text,
              int other_slot = -1) {
    const Dims dims = Ranked(port, static_cast<int>(shape.size()));
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
      if (dims[axis] == shape[axis]) continue;
      trace.links.push_back({kind,
                             {EqualCondition(dims[axis], shape[axis])},
                             {{text, axis}, dims[axis], shape[axis], port.slot, other_slot}});
    }
  }

  Tracer& tracer_;
  NodeId node_;
};

bool IsSameStatement(const Link& a, const Link& b) {
  return a.claim.reason.text == b.claim.reason.text && a.claim.reason.axis == b.claim.reason.axis &&
         a.claim.slot_a == b.claim.slot_a && a.claim.slot_b == b.claim.slot_b;
}

}  // namespace

std::string Knob::TextOf(const std::vector<std::string>& items) const {
  if (!is_tuple) return items.front();
  std::string text = "(";
  for (const std::string& item : items) text += (text.size() > 1 ? ", " : "") + item;
  return text + (items.size() == 1 ? ",)" : ")");
}

std::string Knob::TextOf(const Ints& numbers) const {
  return is_tuple ? ToString(numbers) : std::to_string(numbers.front());
}

const Link* Trace::CounterpartOf(const Trace& other, size_t index) const {
  const auto is_alike = [&](const Link& link) { return IsSameStatement(link, other.links[index]); };
  auto earlier = std::ranges::count_if(std::span(other.links).first(index), is_alike);
  for (const Link& link : links) {
    if (is_alike(link) && earlier-- == 0) return &link;
  }
  return nullptr;
}

Dim Tracer::SymbolFor(Meaning meaning) {
  const uint64_t key = uint64_t{meaning.index} << 16 | static_cast<uint64_t>(meaning.axis) << 8 |
                       static_cast<uint64_t>(meaning.kind);
  const auto [entry, is_new] = symbols_.try_emplace(key);
  if (!is_new) return entry->second;
  const bool is_knob = meaning.kind == Meaning::Kind::kKnob;
  const int64_t least = is_knob || solved_.graph.shape_mode != ShapeMode::kClassic ? 0 : 1;
  const SymbolId symbol = pool_.AddSymbol({least, Range::kNoHigh},
                                          is_knob ? "__knob" + std::to_string(meaning.index) : "");
  meanings_.resize(pool_.symbol_count());
  meanings_[symbol] = meaning;
  return entry->second = pool_.DimOf(symbol);
}

Trace Tracer::Record(NodeId node, const Rule& rule, bool* asked_of_sizes) {
  Recorder recorder(*this, node);
  try {
    rule.Relate(recorder);
  } catch (const std::runtime_error&) {  // A rejection, or a formula that is too long.
    recorder.trace.is_whole = false;
  } catch (const std::domain_error&) {
    recorder.trace.is_whole = false;
  }
  if (asked_of_sizes != nullptr) *asked_of_sizes = recorder.asked_of_sizes;
  return std::move(recorder.trace);
}

const Trace& Tracer::TraceOf(NodeId id) {
  if (const auto own = own_traces_.find(id); own != own_traces_.end()) return own->second;
  const Node& node = solved_.graph.node(id);
  const Rule* const rule = node.operation->rule.get();
  const size_t port_count = node.inputs.size() + node.output_count();
  if (rule == nullptr || port_count > kMostPortsTraced) return shared_traces_[{}];
  if (rule->has_named_sizes) return own_traces_[id] = TraceAs(id, *node.operation);

  std::pair<const Operation*, std::string> key = {node.operation.get(), ""};
  for (int slot = 0; std::cmp_less(slot, port_count); ++slot) {
    const ValueId value = Ports(node).At(slot).value;
    key.second += static_cast<char>(solved_.knowledge.shapes.RankOf(value).value_or(-1));
  }
  if (const auto shared = shared_traces_.find(key); shared != shared_traces_.end())
    return shared->second;
  bool asked_of_sizes = false;
  Trace trace = Record(id, *rule, &asked_of_sizes);
  return (asked_of_sizes ? own_traces_[id] : shared_traces_[key]) = std::move(trace);
}

Trace Tracer::TraceAs(NodeId node, const Operation& operation) {
  if (!operation.rule->has_named_sizes) return Record(node, *operation.rule);
  return Record(node, *operation.rule->With(operation.attributes, pool_));
}

Trace Tracer::TraceKnobs(NodeId node, std::span<const Knob> knobs, bool with_neutral) {
  const Operation& operation = *solved_.graph.node(node).operation;
  Attributes attributes = operation.attributes;
  knob_sizes_.clear();
  for (const Knob& knob : knobs) {
    std::vector<std::string> items;
    for (const int64_t size : knob.sizes) {
      const bool stays = size < knob.least || (size == knob.neutral && !with_neutral);
      items.push_back(stays ? std::to_string(size) : ToString(KnobSymbol(knob_sizes_.size())));
      knob_sizes_.push_back(size);
    }
    if (!items.empty()) SetAttribute(attributes, knob.attribute, knob.TextOf(items));
  }
  try {
    return Record(node, *operation.rule->With(attributes, pool_));
  } catch (const Error&) {
    return {.links = {}, .is_whole = false};  // The operator takes only numbers there.
  }
}

const std::vector<Knob>& Tracer::KnobsOf(NodeId id) {
  const Node& node = solved_.graph.node(id);
  const int rank =
      node.inputs.empty() ? 0 : solved_.knowledge.shapes.RankOf(node.inputs[0]).value_or(0);
  const auto [entry, is_new] = knobs_.try_emplace({node.operation.get(), rank});
  if (is_new && node.operation->rule)
    entry->second = solved_.remedies.KnobsOf(*node.operation, rank);
  return entry->second;
}

std::optional<Site> Tracer::SiteOf(NodeId node, SymbolId symbol) const {
  const auto [kind, index, axis] = MeaningOf(symbol);
  if (kind == Meaning::Kind::kSite) return Site{index, axis};
  if (kind != Meaning::Kind::kPort) return std::nullopt;
  return Site{Ports(solved_.graph.node(node)).At(static_cast<int>(index)).value, axis};
}

std::vector<Site> Tracer::SitesIn(NodeId node, Dim formula) const {
  std::vector<Site> sites;
  for (const SymbolId symbol : SymbolsOf(formula)) {
    if (const std::optional<Site> site = SiteOf(node, symbol)) sites.push_back(*site);
  }
  return sites;
}

const ShapePremise* Tracer::PremiseOf(ValueId value) const {
  const auto& shapes = solved_.premises.shapes;
  const auto found = std::ranges::lower_bound(shapes, value, {}, &ShapePremise::value);
  return found != shapes.end() && found->value == value ? &*found : nullptr;
}

std::optional<Dim> Tracer::Actual(Site site) const {
  const std::span<const Dim> dims = solved_.knowledge.shapes.DimsOf(site.value);
  if (site.axis >= std::ssize(dims)) return std::nullopt;
  return solved_.knowledge.sizes.Resolve(dims[site.axis]);
}

std::optional<Dim> Tracer::Actual(NodeId node, Dim formula) const {
  bool is_known = true;
  const auto actual_of = [&](const Atom* atom) -> Dim {
    std::optional<Dim> actual;
    if (const std::optional<Site> site = SiteOf(node, atom->symbol)) {
      actual = Actual(*site);
    } else if (const Meaning meaning = MeaningOf(atom->symbol);
               meaning.kind == Meaning::Kind::kKnob) {
      actual = knob_sizes_[meaning.index];
    } else if (solved_.knowledge.pool.HasName(pool_.NameOf(atom->symbol))) {
      actual =
          solved_.knowledge.sizes.Resolve(solved_.knowledge.pool.Named(pool_.NameOf(atom->symbol)));
    }
    is_known = is_known && actual;
    return actual.value_or(1);
  };
  try {
    const Dim actual = Substitute(formula, actual_of);
    return is_known ? std::optional(actual) : std::nullopt;
  } catch (const std::domain_error&) {
    return std::nullopt;
  }
}

}  // namespace shapewright
