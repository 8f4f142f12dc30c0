#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include "core/dims/dim.h"
#include "core/graph/graph.h"
#include "core/infer/condition.h"
#include "core/infer/ports.h"

namespace shapewright {

// What to say when a relation between two dims fails. `text` continues "`conv1` ..." and may use
// {0} and {1} for the two dims and {2} for `axis`. Nothing is formatted unless it does fail.
struct Reason {
  const char* text;
  int axis = -1;
  const char* code = "dim-mismatch";
};

// A relation as a message speaks of it. Where it is about ports, {3} in the text is the first.
struct Claim {
  Reason reason;
  Dim a;
  Dim b;
  int slot_a = -1;
  int slot_b = -1;
};

// Where an operator states what is true of its shapes. It never asks which way knowledge flows: a
// dim that is not known yet is a symbol, and the solver works every relation in both directions.
//
// A rule that needs a rank or a comparison to go on asks for it, states what it can without, and
// returns. It is run again when the answer may have changed, so stating a thing twice is harmless.
// A statement that cannot hold throws, which ends the rule and is reported at the node.
class Relations : public Ports {
 public:
  Relations(const Node& node, ShapeMode mode) : Ports(node), mode_(mode) {}
  virtual ~Relations() = default;

  ShapeMode shape_mode() const { return mode_; }

  // Questions. Each gives nullopt while the answer is open.
  virtual std::optional<int> RankOf(Port port) = 0;
  std::optional<Dims> ShapeOf(Port port);
  std::optional<bool> IsEqual(Dim a, Dim b);
  std::optional<bool> IsAtLeast(Dim a, Dim b);

  // States the port's rank. `Ranked` also gives its dims.
  virtual void Rank(Port port, int rank) = 0;
  virtual Dims Ranked(Port port, int rank) = 0;
  // States rank(a) == rank(b) + extra.
  void SameRank(Port a, Port b, int extra = 0);

  // State whole shapes. Every dim of an output is also required to be a valid size.
  virtual void Equal(Port port, const Dims& shape) = 0;
  virtual void Equal(Port a, Port b) = 0;
  // The port has one of these shapes; those of equal rank may differ on one axis only. The first
  // is its default.
  void OneOf(Port port, std::initializer_list<Dims> shapes);
  // The shape to take where nothing else settles the port's. It constrains nothing.
  virtual void Default(Port port, const Dims& shape) = 0;

  // State relations between dims.
  void Equal(Dim a, Dim b, Reason reason);
  void AtLeast(Dim a, Dim b, Reason reason);
  void EqualOrOne(Dim a, Dim b, Reason reason);  // a == b or a == 1
  // States that b divides a, and gives a / b.
  Dim Quotient(Dim a, Dim b, Reason reason);
  // States a == b or a == 1 or b == 1, and gives the size of the result.
  Dim Broadcast(Dim a, Dim b, Reason reason);
  // A size that only other relations can settle.
  virtual Dim Unknown() = 0;
  // The same size, under a name if its formula is long. For sums over any number of inputs.
  virtual Dim Shortened(Dim dim) { return dim; }

  // `axis` counted from the front. A negative one counts from the back; one out of range rejects.
  int Axis(int64_t axis, int rank);
  // The attributes cannot go with these ranks. `message` continues "`conv1` ...".
  [[noreturn]] static void Reject(std::string message, const char* code = "rank-mismatch");

 protected:
  virtual std::optional<bool> Decide(const Condition& condition) = 0;
  virtual void Require(const Clause& clause, const Claim& claim) = 0;

 private:
  ShapeMode mode_;
};

}  // namespace shapewright
