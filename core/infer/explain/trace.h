#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/dims/pool.h"
#include "core/infer/explain/remedies.h"
#include "core/infer/premises.h"
#include "core/infer/rule.h"
#include "core/infer/size_names.h"

// Solving keeps no reasons. They are found afterwards, by running a node's rule on a symbol for
// each of its dims and writing down what it states.
namespace shapewright {

// One dim of one value.
struct Site {
  ValueId value;
  int axis;
  friend auto operator<=>(Site, Site) = default;
};

// One statement of a rule, over the symbols of a Tracer.
struct Link {
  enum class Kind : uint8_t {
    kOutput,     // An output's dim, `claim.a`, is `claim.b`.
    kCondition,  // Anything else that must hold.
    kDefault,    // `claim.a` is `claim.b` unless something says otherwise.
  };

  Kind kind;
  Clause clause;
  Claim claim;

  bool is_equation() const { return clause.size() == 1 && clause[0].range.is_point(); }
};

struct Trace {
  // The link that stands here for `other.links[index]`; null where there is none.
  const Link* CounterpartOf(const Trace& other, size_t index) const;

  std::vector<Link> links;
  bool shapes_its_output = false;  // It does more than hand on the shape of an input.
  bool is_whole = true;            // False where the rule stopped at a rank that does not fit.
};

// A graph that has been solved.
struct Solved {
  const Graph& graph;
  const Premises& premises;
  Knowledge& knowledge;
  SizeNames& names;
  const Remedies& remedies;
};

class Tracer {
 public:
  // What a symbol of a trace stands for.
  struct Meaning {
    enum class Kind : uint8_t { kOther, kPort, kKnob, kSite };
    Kind kind = Kind::kOther;
    uint32_t index = 0;  // A port's slot, a knob's position, or a site's value.
    int axis = 0;
  };

  explicit Tracer(const Solved& solved) : solved_(solved) {}

  const Solved& solved() const { return solved_; }
  DimPool& pool() { return pool_; }

  const Trace& TraceOf(NodeId node);
  // As if the node were `operation`.
  Trace TraceAs(NodeId node, const Operation& operation);
  // With the knobs' sizes as the symbols KnobSymbol(0), (1)... in order. Codes, and neutral sizes
  // unless `with_neutral`, are counted but stay numbers.
  Trace TraceKnobs(NodeId node, std::span<const Knob> knobs, bool with_neutral);
  const std::vector<Knob>& KnobsOf(NodeId node);

  Dim PortSymbol(int slot, int axis) {
    return SymbolFor({Meaning::Kind::kPort, static_cast<uint32_t>(slot), axis});
  }
  Dim KnobSymbol(size_t position) {
    return SymbolFor({Meaning::Kind::kKnob, static_cast<uint32_t>(position), 0});
  }
  Dim SiteSymbol(Site site) { return SymbolFor({Meaning::Kind::kSite, site.value, site.axis}); }
  Meaning MeaningOf(SymbolId symbol) const {
    return symbol < meanings_.size() ? meanings_[symbol] : Meaning();
  }
  // Of a site's symbol, or of a port's in a trace of `node`.
  std::optional<Site> SiteOf(NodeId node, SymbolId symbol) const;
  std::vector<Site> SitesIn(NodeId node, Dim formula) const;

  // What the solver has for it. Nullopt where nothing is known.
  std::optional<Dim> Actual(Site site) const;
  // A formula of the node's, in the solver's terms. Knobs are as in the latest TraceKnobs.
  std::optional<Dim> Actual(NodeId node, Dim formula) const;
  const ShapePremise* PremiseOf(ValueId value) const;

 private:
  Dim SymbolFor(Meaning meaning);
  Trace Record(NodeId node, const Rule& rule, bool* asked_of_sizes = nullptr);

  const Solved& solved_;
  DimPool pool_;
  std::vector<Meaning> meanings_;
  std::unordered_map<uint64_t, Dim> symbols_;                            // By their packed meaning.
  std::map<std::pair<const Operation*, int>, std::vector<Knob>> knobs_;  // With the rank.
  Ints knob_sizes_;
  // Nodes that are configured alike and have the same ranks share a trace.
  std::map<std::pair<const Operation*, std::string>, Trace> shared_traces_;
  std::map<NodeId, Trace> own_traces_;
};

}  // namespace shapewright
