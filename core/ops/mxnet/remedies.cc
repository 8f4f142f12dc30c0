#include "core/ops/mxnet/remedies.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "core/graph/tuple_text.h"
#include "core/ops/mxnet/dialect.h"

namespace shapewright::mxnet {
namespace {

constexpr int64_t kLargestStride = 32;
constexpr int64_t kLargestWindow = 1024;
constexpr int64_t kLargestPadded = 31;  // A larger kernel is meant to span its whole axis.
constexpr size_t kMostAxesReordered = 4;

constexpr auto kBroadcasting = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"elemwise_add", "broadcast_add"},
    {"elemwise_sub", "broadcast_sub"},
    {"elemwise_mul", "broadcast_mul"},
    {"elemwise_div", "broadcast_div"},
    {"_mod", "broadcast_mod"},
    {"_power", "broadcast_power"},
    {"_maximum", "broadcast_maximum"},
    {"_minimum", "broadcast_minimum"},
    {"_hypot", "broadcast_hypot"},
    {"_equal", "broadcast_equal"},
    {"_not_equal", "broadcast_not_equal"},
    {"_greater", "broadcast_greater"},
    {"_greater_equal", "broadcast_greater_equal"},
    {"_lesser", "broadcast_lesser"},
    {"_lesser_equal", "broadcast_lesser_equal"},
});

// Attributes that mean the same on whichever operator has them.
constexpr auto kWidths =
    std::to_array<std::string_view>({"num_filter", "num_hidden", "output_dim", "state_size"});
constexpr auto kRarerSizes =
    std::to_array<std::string_view>({"num_group", "input_dim", "depth", "height", "width"});
constexpr auto kAxes = std::to_array<std::string_view>({"axis", "dim"});
constexpr auto kFlags = std::to_array<std::string_view>(
    {"keepdims", "flatten", "transpose_a", "transpose_b", "squeeze_axis"});

const Ints* SizesOf(const std::vector<Knob>& knobs, std::string_view attribute) {
  const auto found = std::ranges::find(knobs, attribute, &Knob::attribute);
  return found == knobs.end() ? nullptr : &found->sizes;
}

class KnobList {
 public:
  explicit KnobList(const Operation& operation)
      : operation_(operation), info_(FindOperator(operation.op)->info) {}

  std::vector<Knob> Take(int rank) {
    const std::optional<Ints> kernel = Numbers("kernel");
    if (kernel && !kernel->empty() && !IsOn("global_pool")) AddWindow(*kernel);
    for (const std::string_view name : kRarerSizes)
      AddSizes({.attribute = name, .cost = 1.6, .cost_per_doubling = 0.2}, 0, 0);
    for (const std::string_view name : kWidths)
      AddSizes({.attribute = name, .cost = 1.1, .cost_per_doubling = 0.1}, 0, 0);
    AddParticulars(rank);
    for (const std::string_view name : kAxes) AddAxis(name, rank);
    for (const std::string_view name : kFlags) {
      if (TextOf(name)) AddChoice(name, IsOn(name) ? "True" : "False", {"True", "False"}, 1.2);
    }
    for (const auto& [elementwise, broadcasting] : kBroadcasting) {
      if (operation_.op != elementwise) continue;
      AddChoice(Remedies::kOperator, operation_.op, {std::string(broadcasting)}, 0.9);
    }
    return std::move(knobs_);
  }

 private:
  // Nullopt where the operator has no such attribute.
  std::optional<std::string_view> TextOf(std::string_view name) const {
    const auto declared = std::ranges::find(info_.attributes, name, &AttributeInfo::name);
    if (declared == info_.attributes.end()) return std::nullopt;
    const std::string* const given = FindAttribute(operation_.attributes, name);
    return Trim(given != nullptr ? *given : declared->default_value);
  }

  bool IsOn(std::string_view name) const {
    return TextOf(name).value_or("").find_first_of("Tt1") == 0;
  }

  // Nullopt also where it holds a named size, which a fix leaves alone.
  std::optional<Ints> Numbers(std::string_view name) const {
    const std::optional<std::string_view> text = TextOf(name);
    if (!text) return std::nullopt;
    Ints numbers;
    for (const std::string_view item : SplitTuple(*text == "None" ? "" : *text)) {
      const std::optional<int64_t> number = ParseInteger(item);
      if (!number) return std::nullopt;
      numbers.push_back(*number);
    }
    return numbers;
  }

  // With a count, the tuple has that many sizes, and is filled up with `fill`.
  Knob* AddSizes(Knob knob, size_t count, int64_t fill) {
    std::optional<Ints> sizes = Numbers(knob.attribute);
    if (sizes && count > 0) sizes->resize(count, fill);
    if (!sizes || sizes->empty()) return nullptr;
    knob.sizes = *sizes;
    knob.current = knob.TextOf(knob.sizes);
    return &knobs_.emplace_back(std::move(knob));
  }

  void AddChoice(std::string_view name, std::string_view current,
                 const std::vector<std::string>& values, double cost) {
    Knob& knob =
        knobs_.emplace_back(Knob{.attribute = name, .current = std::string(current), .cost = cost});
    for (const std::string& value : values) {
      if (value != current) knob.alternatives.push_back({value, {}});
    }
  }

  // What only one operator has.
  void AddParticulars(int rank) {
    if (operation_.op == "UpSampling")
      AddSizes({.attribute = "scale", .cost = 1.2, .most = kLargestStride}, 0, 0);
    if (operation_.op == "Reshape") AddTarget();
    if (rank > 2 && TextOf("multi_output") && !IsOn("multi_output"))
      AddChoice("multi_output", "False", {"True"}, 0.9);
    if (operation_.op == "Crop")
      AddSizes({.attribute = "offset", .cost = 0.9, .is_tuple = true, .least = 0}, 0, 0);
    if (operation_.op == "slice_axis") AddEnd();
    if (operation_.op == "transpose") AddOrders();
  }

  void AddWindow(const Ints& kernel) {
    const size_t count = kernel.size();
    // Likely a network's last average, whose kernel was written for one image size.
    const bool is_broad_average = TextOf("pool_type") == "avg" && kernel[0] > 3;
    if (is_broad_average) AddChoice("global_pool", "False", {"True"}, 0.9);
    // A pool's window must not lie wholly in the padding.
    const Knob pad = {.attribute = "pad",
                      .cost = is_broad_average ? 2.0 : 1.0,
                      .is_tuple = true,
                      .least = 0,
                      .most = TextOf("pool_type") ? std::ranges::max(kernel) - 1 : kLargestWindow,
                      .neutral = 0};
    if (Knob* const knob = AddSizes(pad, count, 0)) {
      Ints keeping = Numbers("dilate").value_or(Ints());
      keeping.resize(count, 1);
      for (size_t i = 0; i < count; ++i) {
        keeping[i] = kernel[i] > kLargestPadded ? knob->sizes[i] : keeping[i] * (kernel[i] - 1) / 2;
      }
      if (keeping != knob->sizes) knob->alternatives.push_back({knob->TextOf(keeping), keeping});
    }
    AddSizes({.attribute = "stride",
              .cost = 1.1,
              .is_tuple = true,
              .most = kLargestStride,
              .neutral = 1},
             count, 1);
    AddSizes({.attribute = "kernel",
              .cost = 1.1,
              .cost_per_doubling = 0.3,
              .is_tuple = true,
              .most = kLargestWindow},
             count, 1);
    AddSizes(
        {.attribute = "dilate", .cost = 2, .is_tuple = true, .most = kLargestWindow, .neutral = 1},
        count, 1);
    AddSizes({.attribute = "adj",
              .cost = 1.1,
              .is_tuple = true,
              .least = 0,
              .most = kLargestStride,
              .neutral = 0},
             count, 0);
    if (const auto convention = TextOf("pooling_convention")) {
      AddChoice("pooling_convention", *convention, {"valid", "full"}, 0.9);
    }
  }

  void AddTarget() {
    Knob* const knob = AddSizes({.attribute = "shape", .cost = 1.1, .is_tuple = true}, 0, 0);
    if (knob == nullptr) return;
    if (knob->sizes.size() == 2 && knob->sizes[0] == -1) {
      // The features were written out for another image size, and the batch took up the rest.
      knob->alternatives.push_back({"(0, -1)", {0, -1}});
    }
    if (std::ranges::min(knob->sizes) < 0) return;
    // A batch size that was written out: let it follow the data.
    Ints open = knob->sizes;
    open[0] = -1;
    if (knob->sizes[0] > 0) knob->alternatives.push_back({knob->TextOf(open), open});
  }

  void AddEnd() {
    const std::optional<Ints> end = Numbers("end");
    if (end && !end->empty() && end->front() > 0) AddSizes({.attribute = "end", .cost = 1.3}, 0, 0);
  }

  void AddOrders() {
    const Ints current = Numbers("axes").value_or(Ints());
    if (current.empty() || current.size() > kMostAxesReordered) return;
    Knob knob = {.attribute = "axes", .cost = 1.2, .is_tuple = true};
    knob.current = knob.TextOf(current);
    Ints order = current;
    std::ranges::sort(order);
    while (std::ranges::next_permutation(order).found) {
      if (order != current) knob.alternatives.push_back({knob.TextOf(order), order});
    }
    knobs_.push_back(std::move(knob));
  }

  void AddAxis(std::string_view name, int rank) {
    const std::optional<Ints> axes = Numbers(name);
    if (!axes || axes->size() != 1) return;
    const int count = operation_.op == "expand_dims" || operation_.op == "stack" ? rank + 1 : rank;
    const int64_t current = axes->front();
    Knob knob = {.attribute = name, .current = std::to_string(current), .cost = 1.3};
    for (int axis = 0; axis < count; ++axis) {
      if (axis == current || axis - count == current) continue;
      knob.alternatives.push_back({std::to_string(current < 0 ? axis - count : axis), {axis}});
      if (axis == count - 1 && current >= 0) knob.alternatives.push_back({"-1", {axis}});
    }
    knobs_.push_back(std::move(knob));
  }

  const Operation& operation_;
  const OperatorInfo& info_;
  std::vector<Knob> knobs_;
};

double OddnessOfWindow(const std::vector<Knob>& knobs) {
  const Ints* const kernel = SizesOf(knobs, "kernel");
  const Ints* const pad = SizesOf(knobs, "pad");
  const Ints* const stride = SizesOf(knobs, "stride");
  if (kernel == nullptr || pad == nullptr || stride == nullptr) return 0;
  const Ints* const dilate = SizesOf(knobs, "dilate");
  double worst = 0;
  for (size_t i = 0; i < kernel->size(); ++i) {
    const int64_t size = (*kernel)[i];
    const int64_t keeping = (dilate != nullptr ? (*dilate)[i] : 1) * (size - 1) / 2;
    double oddness = 0;
    if ((*pad)[i] > keeping) oddness += 1 + std::log2((*pad)[i] - keeping) / 2;
    if ((*pad)[i] < keeping) oddness += (*pad)[i] == 0 ? 0.15 : 0.5;
    if (size % 2 == 0 && size % (*stride)[i] + ((*stride)[i] == 1 ? 1 : 0) != 0) oddness += 0.6;
    if (size > 7 && size != (*stride)[i]) oddness += 0.4;
    if ((*stride)[i] > 2 && (*stride)[i] != size) oddness += 0.6;
    if ((*stride)[i] > std::max<int64_t>(size, 2)) oddness += 1;  // It skips most of its input.
    if ((*stride)[i] != (*stride)[0]) oddness += 0.5;
    if (dilate != nullptr && (*dilate)[i] != (*dilate)[0]) oddness += 1;
    worst = std::max(worst, oddness);
  }
  return worst;
}

class MxnetRemedies final : public Remedies {
 public:
  std::vector<Knob> KnobsOf(const Operation& operation, int rank) const override {
    if (FindOperator(operation.op) == nullptr) return {};  // A user's own.
    return KnobList(operation).Take(rank);
  }

  std::string_view module_prefix() const override { return "mx.sym."; }

  std::shared_ptr<const Operation> Edit(const Operation& operation, std::string_view attribute,
                                        const std::string& value) const override {
    Attributes attributes = operation.attributes;
    if (attribute != kOperator) SetAttribute(attributes, attribute, value);
    const Registry::Entry* const entry =
        FindOperator(attribute == kOperator ? value : operation.op);
    try {
      auto edited = Instantiate(*entry, std::move(attributes), operation.inputs.size());
      const bool has_same_ports =
          edited->inputs.size() == operation.inputs.size() &&
          edited->output_suffixes.size() == operation.output_suffixes.size();
      return has_same_ports ? edited : nullptr;
    } catch (const Error&) {
      return nullptr;
    }
  }

  double Oddness(const std::vector<Knob>& knobs) const override {
    double oddness = OddnessOfWindow(knobs);
    for (const Knob& knob : knobs) {
      if (knob.is_tuple || knob.sizes.empty()) continue;
      // People pick round widths.
      constexpr int kRoundEnough = 4;
      const int zeros = std::countr_zero(static_cast<uint64_t>(knob.sizes[0]));
      oddness += 0.1 * (kRoundEnough - std::min(zeros, kRoundEnough));
    }
    return oddness;
  }
};

}  // namespace

const Remedies& OperatorRemedies() {
  static const MxnetRemedies remedies;
  return remedies;
}

}  // namespace shapewright::mxnet
